package view

import (
	"cmp"
	"errors"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Fields is a set of the parts of a body that the owner can set by themselves.
type Fields uint8

// The parts. Rotation is that of Pose, without the position.
const (
	Properties Fields = 1 << iota
	Pose
	Rotation
	Linear
	Angular
)

func fieldIf(changed bool, field Fields) Fields {
	if changed {
		return field
	}
	return 0
}

// Write sets whatever differs between a body's record and def. The good parts take effect even
// where another is refused.
func (b *Bodies) Write(r *Record, def sim.Body) error {
	good := b.Def(r)
	position := written(def.Transform.Position, good.Transform.Position)
	badTransform := sim.CheckTransform(components.Transform{Position: position, Rotation: def.Transform.Rotation})
	badVelocity := sim.CheckVelocity(components.Velocity{
		Linear: written(def.Velocity.Linear, good.Velocity.Linear), Angular: written(def.Velocity.Angular, good.Velocity.Angular),
	})
	badProperties := b.view.Catalog.Current().CheckChange(def.RigidBody, def.Collider, good.Collider)

	var fields Fields
	if badTransform == nil {
		fields |= fieldIf(def.Transform.Position != good.Transform.Position, Pose)
		fields |= fieldIf(fields == 0 && sim.UnitRotation(def.Transform.Rotation) != good.Transform.Rotation, Rotation)
		good.Transform = def.Transform
	}
	if badVelocity == nil {
		fields |= fieldIf(def.Velocity.Linear != good.Velocity.Linear, Linear) | fieldIf(def.Velocity.Angular != good.Velocity.Angular, Angular)
		good.Velocity = def.Velocity
	}
	if badProperties == nil {
		fields |= fieldIf(def.RigidBody != good.RigidBody || def.Collider != good.Collider, Properties)
		good.RigidBody, good.Collider = def.RigidBody, def.Collider
	}
	b.Set(r, good, fields)
	return errors.Join(badTransform, badVelocity, badProperties)
}

// CheckChange returns the error that giving a body other properties would have.
func (b *Bodies) CheckChange(r components.RigidBody, collider, had components.Collider) error {
	return cmp.Or(b.view.Catalog.Current().CheckChange(r, collider, had), b.view.Pending.CheckRoom())
}

// written returns a vector if the game has changed it, and else zero. The limits are on input:
// the simulation may take a body beyond them.
func written(now, shown geom.Vec3) geom.Vec3 {
	if now == shown {
		return geom.Vec3{}
	}
	return now
}

// Set sends the simulation some fields of def, which have been checked, and shows them. It does so
// even if the record has those values: an impulse may be waiting, or a step under way.
func (b *Bodies) Set(r *Record, def sim.Body, fields Fields) {
	pending, step := &b.view.Pending, b.view.Submitted
	b.statics.Lock()
	m := b.motions.At(r.ID.Slot())
	if fields&Properties != 0 {
		was, now := r.RigidBody.Type, def.RigidBody.Type
		if was != now && (was == components.Static || now == components.Static || fields&(Linear|Angular) != 0) {
			fields |= Linear | Angular
		}
		if was != now && now == components.Static {
			def.Velocity = components.Velocity{}
		}
		if fields&Linear == 0 && now != components.Static && (def.Collider.Shape != r.Collider.Shape || b.Members(r.ID) != nil) {
			b.recentre(r, b.centerOf(r.ID, r.RigidBody, r.Collider), b.centerOf(r.ID, def.RigidBody, def.Collider))
			def.Velocity.Linear = m.Velocity.Linear
		}
		sim.Configure.Add(pending, r.ID, sim.Properties{RigidBody: def.RigidBody, Collider: def.Collider})
		r.RigidBody, r.Collider, m.PropertiesFrom = def.RigidBody, def.Collider, step
	}
	if fields&Pose != 0 {
		r.Transform, m.PoseFrom, m.MovedAt = components.Transform(sim.PoseOf(def.Transform)), step, 0
		sim.Teleport.Add(pending, r.ID, r.Transform)
	}
	if op := velocityOp(fields); op != nil {
		if fields&Linear != 0 && b.WritingVelocity != nil {
			b.WritingVelocity(r.ID, m.Velocity.Linear)
		}
		op.Add(pending, r.ID, def.Velocity)
		m.Velocity, m.VelocityFrom = def.Velocity, step
	}
	if fields&Rotation != 0 {
		// The position goes on being interpolated.
		rotation := sim.UnitRotation(def.Transform.Rotation)
		sim.Rotate.Add(pending, r.ID, rotation)
		r.Transform.Rotation, m.Previous.Rotation, m.RotationFrom = rotation, rotation, step
	}
	b.touch(r)
	b.statics.Unlock()
	b.Edited(r.item())
}

// Distribute sends the simulation a body's centre of mass and inertia, and shows them.
func (b *Bodies) Distribute(r *Record, d components.MassDistribution) error {
	from := b.centerOf(r.ID, r.RigidBody, r.Collider)
	err := b.Distributions.Set(r.ID, d)
	b.followCenter(r, from)
	return err
}

// followCenter shows the velocity of a body whose centre of mass may have moved.
func (b *Bodies) followCenter(r *Record, from geom.Vec3) {
	if to := b.centerOf(r.ID, r.RigidBody, r.Collider); to != from && r.RigidBody.Type != components.Static {
		b.recentre(r, from, to)
		b.Edited(r.item())
	}
}

func (b *Bodies) centerOf(id body.ID, r components.RigidBody, collider components.Collider) geom.Vec3 {
	d := b.Distributions.Get(id)
	_, unit := b.view.Catalog.Current().Weigh(r, collider, b.Members(id), &d)
	return unit.Center
}

// recentre does to the velocity that is shown what the simulation does to its own.
func (b *Bodies) recentre(r *Record, from, to geom.Vec3) {
	m := b.motions.At(r.ID.Slot())
	m.Velocity.Linear, m.VelocityFrom = sim.Recentred(m.Velocity.Linear, m.Velocity.Angular, r.Transform.Rotation, from, to), b.view.Submitted
}

func velocityOp(fields Fields) *sim.Op[components.Velocity] {
	switch fields & (Linear | Angular) {
	case Linear:
		return sim.SetLinear
	case Angular:
		return sim.SetAngular
	case Linear | Angular:
		return sim.SetVelocity
	}
	return nil
}

func (b *Bodies) shiftOrigin(to geom.Vec3) {
	b.statics.Lock()
	defer b.statics.Unlock()
	b.Records(func(r *Record) {
		if r.Gone {
			return
		}
		sim.ShiftTransform(&r.Transform, to)
		if m := b.motions.Peek(r.ID.Slot()); m != nil {
			sim.ShiftTransform(&m.Previous, to)
		}
		b.touch(r)
		b.Edited(r.item())
	})
}

// SetShape shows another shape and pose for a body, which a command of the owner's gives it.
func (b *Bodies) SetShape(r *Record, shape components.ShapeID, at components.Transform) {
	b.statics.Lock()
	m, step := b.motions.At(r.ID.Slot()), b.view.Submitted
	r.Collider.Shape, r.Transform, m.PropertiesFrom, m.PoseFrom, m.MovedAt = shape, at, step, step, 0
	b.touch(r)
	b.statics.Unlock()
	b.Edited(r.item())
}

// ShowShape shows the shape that a command from the queue gave a body in a step, and the pose
// that place makes of the record's.
func (b *Bodies) ShowShape(step uint64, id body.ID, shape components.ShapeID, place func(*Record) components.Transform) {
	r := b.Shown(id)
	if r == nil {
		return
	}
	if b.Editing(r.item()); r.Gone || step < b.motions.At(id.Slot()).PropertiesFrom {
		return
	}
	b.statics.Lock()
	m := b.motions.At(id.Slot())
	if step >= m.PoseFrom {
		r.Transform = place(r)
	}
	r.Collider.Shape, m.MovedAt = shape, 0
	b.touch(r)
	b.statics.Unlock()
	b.Edited(r.item())
}
