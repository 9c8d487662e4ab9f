package sim

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/handle"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Terms are what a game may change of a contact, for one step.
type Terms struct {
	Disabled              bool
	Friction, Restitution float32
	// SurfaceVelocity is that at which A carries B along, in the world.
	SurfaceVelocity geom.Vec3
}

// Check names the term that is out of range.
func (t *Terms) Check() error {
	return cmp.Or(
		Within("the friction", t.Friction, 0, 1e6), Within("the restitution", t.Restitution, 0, 1),
		CheckVector("the surface velocity", t.SurfaceVelocity, 4*MaxRate),
	)
}

// Edit is the terms of one manifold.
type Edit struct {
	// Pair is its pair's key, and Manifold its place in that. A step's edits come in their order.
	Pair     uint64
	Manifold uint32
	Terms
}

// Code codes an edit.
func (e *Edit) Code(c *wire.Coder) {
	wire.U64(c, &e.Pair)
	wire.U32(c, &e.Manifold)
	c.Flags(&e.Disabled)
	c.Floats(&e.Friction, &e.Restitution)
	c.Vec(&e.SurfaceVelocity)
	c.Fail(e.Check())
}

// Editable is a contact that is offered for editing.
type Editable struct {
	A, B body.ID
	Contact
	Edit
}

// Editing is the game's say in contacts. Nothing in it outlasts a step.
type Editing struct {
	// Editor may be nil. Edits holds what it changed in the latest step.
	Editor func(*Editable)
	Edits  []Edit

	// ruled counts those among the materials that are one-way or editable.
	materials handle.Table[components.Material]
	ruled     int
}

// HasRules reports whether a material is one-way or editable.
func HasRules(m *components.Material) bool {
	return m != nil && (m.Editable || m.OneWay != geom.Vec3{})
}

// Refresh takes in the changes of the catalog.
func (e *Editing) Refresh(c *Catalog) {
	handle.Diff(e.materials, c.Materials, func(_ uint32, was, now handle.Entry[components.Material]) {
		if HasRules(was.Value) {
			e.ruled--
		}
		if HasRules(now.Value) {
			e.ruled++
		}
	})
	e.materials = c.Materials
}

// InUse reports whether any material has rules, as of the last Refresh.
func (e *Editing) InUse() bool { return e.ruled > 0 }

// Faces reports whether a one-way collider holds what lies along a normal of its surface, in its body's axes.
func Faces(oneWay, normal geom.Vec3) bool {
	// This far round an edge a ball is still held, and no rounding makes a wall hold.
	const least = 0.2
	return normal.Dot(oneWay) > least*oneWay.Length()
}
