package view

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Record is a body as the game last saw or set it.
type Record struct {
	// ID, Tag and Gone are as in an Item.
	ID        body.ID
	Tag       uint64
	Transform components.Transform
	RigidBody components.RigidBody
	Collider  components.Collider

	Gone, Asleep bool
	// dirty is set while the slot is in the dirty list, and inGrid if queries find it in the grid.
	dirty, inGrid bool
}

func (r *Record) item() Item { return Item{r.ID, r.Tag, r.Gone} }

// Motion is the part of a record that a static body seldom needs.
type Motion struct {
	Velocity components.Velocity
	// Previous is the Transform one step before, if MovedAt is the latest step.
	Previous components.Transform
	// MovedAt counts the steps done when the body last moved. The others are the steps at which
	// the owner's latest writes apply; what the simulation says of earlier steps is out of date.
	MovedAt, PoseFrom, RotationFrom, VelocityFrom, PropertiesFrom uint64
}

// Bodies is the table of bodies. The owner changes its records under the lock, and reads them without.
type Bodies struct {
	watch
	// Components, if set, returns the game's own copy of a body's pose and velocity, which a step's
	// results are then written to. Either may be nil. Workers call it, for different bodies at once.
	Components func(tag uint64) (*components.Transform, *components.Velocity)
	// Distributions holds the centres of mass and the inertias that the game has given.
	Distributions *Extras[components.MassDistribution]
	// ShowingOther, if set, is handed the other commands from the queue, in their order among the bodies' own.
	ShowingOther func(*Step, *sim.Command)
	// WritingVelocity, if set, hears what linear velocity was shown, just before the owner's is sent.
	WritingVelocity func(id body.ID, shown geom.Vec3)
	// Scene is what the game's queries run against, between Open and Close.
	Scene

	view    *View
	ids     *pool
	records buffer.Paged[Record]
	motions buffer.Paged[Motion]
	// members holds the attached colliders of the bodies that have any.
	members    map[body.ID][]sim.Member
	publishing publishing
	copying    copying
	// live counts the slots in use.
	live int
	// moved holds the slots that moved before the latest update's end, and moving those since.
	moved, moving slotSet
	// movedBy counts the steps as of moved. If an update takes none, moved stays but is old.
	movedBy    uint64
	movedIsOld bool
}

func (b *Bodies) init(v *View, statics *sim.Statics) {
	b.view, b.ids, b.Observer = v, v.addPool(sim.BodyIDs), noObserver{}
	b.members = map[body.ID][]sim.Member{}
	b.publishing.task = b.publishBlock
	b.copying.captureTask, b.copying.restoreTask = b.captureBlock, b.restoreBlock
	b.Scene.init(b, statics)
}

// Len counts the bodies, Gone or not.
func (b *Bodies) Len() int { return b.live }

// Find returns the record of an ID, even if the body is Gone, or nil.
func (b *Bodies) Find(id body.ID) *Record {
	if r := b.records.Peek(id.Slot()); r != nil && r.ID == id && id != 0 {
		return r
	}
	return nil
}

// Shown is Find for a body that the game sees.
func (b *Bodies) Shown(id body.ID) *Record {
	if r := b.Find(id); r != nil && !r.Gone {
		return r
	}
	return nil
}

// NoScan reports whether the game has spared a body the search for written components.
func (b *Bodies) NoScan(id body.ID) bool { return b.Find(id).RigidBody.NoScan }

// IsSoft reports whether the game sees a body, with a soft shape.
func (b *Bodies) IsSoft(id body.ID) bool {
	r := b.Shown(id)
	return r != nil && b.view.Catalog.Current().Shape(r.Collider.Shape).Soft() != nil
}

// CheckRigid refuses a soft body something that only a rigid one can have.
func (b *Bodies) CheckRigid(id body.ID, what string) error {
	if b.IsSoft(id) {
		return fmt.Errorf("body %#x is soft, and cannot have %s", uint64(id), what)
	}
	return nil
}

// Velocity returns a body's velocity.
func (b *Bodies) Velocity(r *Record) components.Velocity {
	if m := b.motions.Peek(r.ID.Slot()); m != nil {
		return m.Velocity
	}
	return components.Velocity{}
}

// Def returns all of a body's components.
func (b *Bodies) Def(r *Record) sim.Body {
	return sim.Body{Transform: r.Transform, Velocity: b.Velocity(r), RigidBody: r.RigidBody, Collider: r.Collider}
}

// Records visits the records by slot, Gone or not.
func (b *Bodies) Records(visit func(*Record)) {
	b.records.Each(func(r *Record) {
		if r.ID != 0 {
			visit(r)
		}
	})
}

func (b *Bodies) Each(visit func(Item)) { b.Records(func(r *Record) { visit(r.item()) }) }

func (b *Bodies) Tag(id body.ID) uint64 {
	if r := b.Find(id); r != nil {
		return r.Tag
	}
	return 0
}

func (b *Bodies) SetTag(id body.ID, tag uint64) {
	b.view.history.touch(id.Slot())
	b.statics.Lock()
	defer b.statics.Unlock()
	b.Find(id).Tag = tag
}

// Spawn makes a body.
func (b *Bodies) Spawn(def sim.Body) (body.ID, error) {
	id, err := Make(b.view, sim.Spawn, def)
	if err == nil {
		b.show(id, def)
	}
	return id, err
}

// show makes the record of a body that a command spawns.
func (b *Bodies) show(id body.ID, def sim.Body) {
	def.Transform = components.Transform(sim.PoseOf(def.Transform))
	b.statics.Lock()
	defer b.statics.Unlock()
	b.fill(Item{ID: id}, &def)
}

// fill needs the lock.
func (b *Bodies) fill(t Item, def *sim.Body) *Record {
	slot := t.ID.Slot()
	r := b.records.At(slot)
	if r.ID == 0 {
		b.live++
	}
	r.ID, r.Tag, r.Gone, r.Asleep = t.ID, t.Tag, t.Gone, false
	r.Transform, r.RigidBody, r.Collider = def.Transform, def.RigidBody, def.Collider
	if def.RigidBody.Type != components.Static || def.Velocity != (components.Velocity{}) || b.motions.Peek(slot) != nil {
		*b.motions.At(slot) = Motion{Velocity: def.Velocity}
	}
	b.touch(r)
	return r
}

// empty needs the lock.
func (b *Bodies) empty(r *Record) {
	b.touch(r)
	r.ID = 0
	b.live--
}

// Remove removes a body. Its record stays until the simulation has closed its touches.
func (b *Bodies) Remove(r *Record) {
	b.hide(r)
	sim.Remove.Add(&b.view.Pending, r.ID, sim.None{})
	b.Ended(r.item(), ByOwner)
}

func (b *Bodies) hide(r *Record) {
	for _, t := range b.view.Tables {
		t.RemovingBody(r.ID)
	}
	b.statics.Lock()
	defer b.statics.Unlock()
	r.Gone = true
	b.touch(r)
}

// free forgets a body that the simulation has removed.
func (b *Bodies) free(r *Record) {
	was := r.item()
	if !was.Gone {
		b.hide(r)
	}
	b.statics.Lock()
	b.empty(r)
	b.statics.Unlock()
	if b.ids.Release(was.ID); !was.Gone {
		b.Ended(was, ByQueue)
	}
}
