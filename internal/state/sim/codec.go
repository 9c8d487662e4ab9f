package sim

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// The bounds on what a file may say that a simulation has computed. They are wider than those on
// input, since a body may fly off, and only keep out what no step gives.
const (
	MaxSavedPlace = 1e12 // m
	MaxSavedRate  = 1e9  // m/s, rad/s or rad
	MaxSavedLoad  = 1e30 // a multiplier or a force
)

// Codec codes the values of a world, in the layouts of docs/file-formats.md.
type Codec struct {
	*wire.Coder
	Catalog *Catalog
	// Renaming is nil unless the handles that are read are to change.
	Renaming *Renaming
	// Ops holds the operations by opcode.
	Ops []Operation

	// A false slot must not cost memory. So a save is read with Slots, the counts that it has shown
	// data for, and a recording with Packed, which renumbers slots as they are met. No result
	// depends on slots.
	Slots  map[*IDSpace]int
	Packed map[*IDSpace]map[int32]int32

	// order is scratch for sorting what is written.
	order []radix.Item
}

// ID codes an ID, which may be zero.
func (c *Codec) ID(ids *IDSpace, id *body.ID) {
	wire.U64(c.Coder, id)
	switch {
	case *id == 0:
	case id.Generation() == 0 || id.Generation() > body.MaxGeneration || uint32(*id) >= MaxBodies:
		c.Fail(fmt.Errorf("ID %#x is out of range", uint64(*id)))
	case c.Packed != nil:
		if c.Packed[ids] == nil {
			c.Packed[ids] = map[int32]int32{}
		}
		slots := c.Packed[ids]
		if _, met := slots[id.Slot()]; !met {
			slots[id.Slot()] = int32(len(slots))
		}
		*id = body.MakeID(slots[id.Slot()], id.Generation())
	}
}

// Claim reports whether a thing that was read may have its ID's slot, and fails if not.
func (c *Codec) Claim(ids *IDSpace, id body.ID, taken bool) bool {
	if id == 0 || taken || c.Packed == nil && int(id.Slot()) >= c.Slots[ids] {
		c.Fail(fmt.Errorf("ID %#x has no slot of its own", uint64(id)))
	}
	return c.Err == nil
}

// Sorted returns the items that fill appends to an empty list, by key. They are valid until the next call.
func (c *Codec) Sorted(fill func([]radix.Item) []radix.Item) []radix.Item {
	c.order = fill(c.order[:0])
	radix.Sort(c.order)
	return c.order
}

// Transform codes a place and a rotation.
func (c *Codec) Transform(t *components.Transform) {
	c.VecWithin("Transform.Position", MaxSavedPlace, &t.Position)
	c.rotation(&t.Rotation)
}

func (c *Codec) rotation(q *geom.Quat) {
	c.Quat(q)
	c.Fail(CheckRotation("Transform.Rotation", *q))
}

func (c *Codec) velocity(v *components.Velocity) {
	c.VecWithin("Velocity", MaxSavedRate, &v.Linear, &v.Angular)
}

func (c *Codec) properties(r *components.RigidBody, collider *components.Collider) {
	wire.U8(c.Coder, &r.Type)
	wire.U8(c.Coder, &r.Lock)
	c.Flags(&r.CCD, &r.NoGravity, &collider.Sensor, &r.NoScan)
	c.Floats(&r.GravityScale, &r.Mass, &r.LinearDamping, &r.AngularDamping)
	c.Shape(&collider.Shape)
	c.Material(&collider.Material)
	wire.U32(c.Coder, &collider.Layer)
	wire.U32(c.Coder, &collider.Ignore)
	if c.Reading {
		c.Fail(c.Catalog.CheckProperties(*r, *collider))
	}
}

// Body codes a body's components.
func (c *Codec) Body(b *Body) {
	c.Transform(&b.Transform)
	c.velocity(&b.Velocity)
	c.properties(&b.RigidBody, &b.Collider)
}

// Renaming maps a save's handles to those of the world that it is loaded onto.
type Renaming struct{ Shapes, Materials map[uint32]uint32 }

// Shape codes a handle. Whoever uses it checks it.
func (c *Codec) Shape(id *components.ShapeID) {
	if wire.U32(c.Coder, id); c.Renaming != nil {
		*id = components.ShapeID(c.Renaming.Shapes[uint32(*id)])
	}
}

// Material codes a handle, which must have been issued.
func (c *Codec) Material(id *components.MaterialID) {
	if wire.U32(c.Coder, id); c.Renaming != nil {
		*id = components.MaterialID(c.Renaming.Materials[uint32(*id)])
	}
	if last := c.Catalog.Materials.Last; uint32(*id) > last {
		c.Fail(fmt.Errorf("it has material %d of %d", *id, uint64(last)+1))
	}
}

// Counter codes a number that only ever counts up by one.
func (c *Codec) Counter(n *uint64) {
	if wire.U64(c.Coder, n); *n > 1<<62 {
		c.Fail(fmt.Errorf("a count is %d: want at most 2^62", *n))
	}
}
