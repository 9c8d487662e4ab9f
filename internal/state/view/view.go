// Package view is the game's side of the bodies: the last good value of each one's components,
// which tells a write from a result, and the structure that the game's queries run against.
//
// Static bodies are found through the simulation's own grid wherever it agrees with the view.
// The rest are in a tree that is brought up to date by the first query after a change, so a game
// that never queries pays nothing for it.
package view

import (
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/collide/query"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Record is a body as the game last saw or set it.
type Record struct {
	// ID is zero for an empty slot.
	ID        body.ID
	Entity    ecs.Entity
	Transform components.Transform
	Rigid     components.RigidBody
	Collider  components.Collider
	// Block is the scan's block that the entity was last seen in.
	Block int32
	// Gone is set from the body's removal until the simulation has confirmed it.
	Gone, Asleep bool
	// dirty is set while the slot is in View.dirty, and inGrid if queries find it in the grid.
	dirty, inGrid bool
}

// Motion is the part of a record that a static body seldom needs.
type Motion struct {
	Velocity components.Velocity
	// Previous is the Transform one step before, if MovedAt is the latest step.
	Previous components.Transform
	// MovedAt counts the steps done when the body last moved. The others are the steps at which
	// the game's latest writes apply; what the simulation says of earlier steps is out of date.
	MovedAt, PoseFrom, RotationFrom, VelocityFrom, PropertiesFrom uint64
}

// View holds the records. Only the game's goroutine changes them, under the lock; it may read
// them without.
type View struct {
	// Statics is the simulation's. Its lock guards the view too.
	*sim.Statics
	Catalog sim.Catalog
	Records buffer.Paged[Record]
	Motions buffer.Paged[Motion]
	Scene   query.Scene

	tree  broadphase.Tree
	dirty []int32
}

// New returns an empty view.
func New(statics *sim.Statics) *View {
	v := &View{Statics: statics, Catalog: sim.NewCatalog()}
	v.Scene.Tree, v.Scene.Grid, v.Scene.Source = &v.tree, &statics.Grid, v
	return v
}

// Find returns the record of an ID, even if the body is Gone, or nil.
func (v *View) Find(id body.ID) *Record {
	if r := v.Records.Peek(id.Slot()); r != nil && r.ID == id && id != 0 {
		return r
	}
	return nil
}

// Velocity returns a body's velocity.
func (v *View) Velocity(r *Record) components.Velocity {
	if m := v.Motions.Peek(r.ID.Slot()); m != nil {
		return m.Velocity
	}
	return components.Velocity{}
}

// Add fills a slot. The caller holds the lock.
func (v *View) Add(id body.ID, entity ecs.Entity, def *sim.Body) *Record {
	r := v.Records.At(id.Slot())
	r.ID, r.Entity, r.Gone, r.Asleep = id, entity, false, false
	r.Transform, r.Rigid, r.Collider = def.Transform, def.Rigid, def.Collider
	if def.Rigid.Type != components.Static || def.Velocity != v.Velocity(r) || v.Motions.Peek(id.Slot()) != nil {
		*v.Motions.At(id.Slot()) = Motion{Velocity: def.Velocity}
	}
	v.Touch(r)
	return r
}

// Touch notes that a record has changed. The caller holds the lock.
func (v *View) Touch(r *Record) {
	if !r.dirty {
		r.dirty = true
		v.dirty = append(v.dirty, r.ID.Slot())
	}
}

// Settle takes note of the simulation's edits to the grid. The caller holds the lock.
func (v *View) Settle() {
	for _, slot := range v.Edited {
		// A body that is not in the view yet will be touched when it is added.
		if r := v.Records.Peek(slot); r != nil && r.ID != 0 {
			v.Touch(r)
		}
	}
	const level = 4096
	if len(v.Edited) < level {
		v.Edited = v.Edited[:0]
		return
	}
	// A level was loaded. Placing it now spares the first query, and lets the lists go.
	v.Edited, v.dirty = nil, slices.Clone(slices.DeleteFunc(v.dirty, func(slot int32) bool {
		r := v.Records.At(slot)
		if r.Rigid.Type == components.Static {
			v.place(slot, r)
		}
		return !r.dirty
	}))
}

// Open makes the Scene current and takes the read lock, which the caller releases.
func (v *View) Open() {
	for v.RLock(); len(v.dirty)+len(v.Edited) > 0; v.RLock() {
		v.RUnlock()
		v.Lock()
		v.Settle()
		for _, slot := range v.dirty {
			v.place(slot, v.Records.At(slot))
		}
		v.dirty = v.dirty[:0]
		v.tree.Optimize()
		v.Unlock()
	}
}

// place decides where queries find a body.
func (v *View) place(slot int32, r *Record) {
	r.dirty, r.inGrid = false, false
	if r.ID == 0 || r.Gone {
		v.tree.Remove(slot)
		return
	}
	box := v.Catalog.Shapes[r.Collider.Shape].Bounds(sim.PoseOf(r.Transform))
	if r.Rigid.Type == components.Static {
		far := box.Min.Abs().Max(box.Max.Abs())
		rounding := float32(2e-7 * max(far.X, far.Y, far.Z))
		if held, ok := v.Grid.Box(slot); ok && held.Expand(rounding).Contains(box) {
			r.inGrid = true
			v.tree.Remove(slot)
			return
		}
	}
	if held, ok := v.tree.Box(slot); !ok || !held.Contains(box) {
		v.tree.Set(slot, box.Expand(sim.MaxPadding))
	}
}

// Body makes the view a query.Source.
func (v *View) Body(slot int32, fromGrid bool) (query.Body, bool) {
	r := v.Records.Peek(slot)
	if r == nil || r.ID == 0 || r.Gone || r.inGrid != fromGrid {
		return query.Body{}, false
	}
	return query.Body{
		ID: r.ID, Entity: r.Entity, Order: uint32(slot), Type: r.Rigid.Type,
		Collider: &r.Collider, Shape: v.Catalog.Shapes[r.Collider.Shape], Pose: sim.PoseOf(r.Transform),
	}, true
}

// Shift moves the origin of a record. The caller holds the lock.
func (v *View) Shift(r *Record, to geom.Vec3) {
	r.Transform.Position = r.Transform.Position.Sub(to)
	if m := v.Motions.Peek(r.ID.Slot()); m != nil {
		m.Previous.Position = m.Previous.Position.Sub(to)
	}
	v.Touch(r)
}
