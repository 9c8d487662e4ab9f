package engine

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Body is the components of a body, together.
type Body struct {
	Transform components.Transform
	Velocity  components.Velocity
	RigidBody components.RigidBody
	Collider  components.Collider
}

// Spawn makes a body. Queries see it at once.
func (w *World) Spawn(b Body) (BodyID, error) {
	if err := w.view.Gate.Enter(); err != nil {
		return 0, err
	}
	id, err := w.view.Bodies.Spawn(sim.Body(b))
	return BodyID(id), refusal(err)
}

// Remove removes a body at once, and its joints in the next step.
func (w *World) Remove(id BodyID) error {
	r, err := w.record(id)
	if err == nil {
		w.view.Bodies.Remove(r)
	}
	return err
}

// record begins a call about a body.
func (w *World) record(id BodyID) (*view.Record, error) {
	if err := w.view.Gate.Enter(); err != nil {
		return nil, err
	}
	if r := w.view.Bodies.Shown(body.ID(id)); r != nil {
		return r, nil
	}
	return nil, id.blame(ErrNoBody)
}

// Body returns a body as the latest update left it, with what the owner has set since.
func (w *World) Body(id BodyID) (Body, bool) {
	if r := w.view.Bodies.Shown(body.ID(id)); r != nil {
		return Body(w.view.Bodies.Def(r)), true
	}
	return Body{}, false
}

// AppendBodies appends the ID of every body. A game finds its own things by their tags after a
// [World.Load] or a [World.Restore].
func (w *World) AppendBodies(dst []BodyID) []BodyID {
	w.view.Bodies.Records(func(r *view.Record) {
		if !r.Gone {
			dst = append(dst, BodyID(r.ID))
		}
	})
	return dst
}

// SetTag gives a body a number of the game's choosing. It has no effect on the simulation.
func (w *World) SetTag(id BodyID, tag uint64) error {
	r, err := w.record(id)
	if err == nil {
		w.view.Bodies.SetTag(r.ID, tag)
	}
	return err
}

// Tag returns a body's tag, or zero.
func (w *World) Tag(id BodyID) uint64 { return w.view.Bodies.Tag(body.ID(id)) }

// Asleep reports whether a body is dynamic, and its island slept in the latest step.
func (w *World) Asleep(id BodyID) bool {
	r := w.view.Bodies.Shown(body.ID(id))
	return r != nil && r.Asleep && r.RigidBody.Type == components.Dynamic
}

// Write sets whatever differs between b and what [World.Body] returns, so a game can copy its own
// components in whether or not they have changed. The good parts take effect even where another is refused.
func (w *World) Write(id BodyID, b Body) error {
	r, err := w.record(id)
	if err != nil || Body(w.view.Bodies.Def(r)) == b {
		return err
	}
	return id.blame(w.view.Bodies.Write(r, sim.Body(b)))
}

// Teleport moves a body at once. Like the setters below, it counts as a change and wakes the body
// even if the value is the one shown.
func (w *World) Teleport(id BodyID, t components.Transform) error {
	return w.set(id, view.Pose, func(b sim.Body) (sim.Body, error) {
		b.Transform = t
		return b, view.Check(w.view, sim.Teleport, t)
	})
}

// SetRotation turns a body about its origin at once. Use it to make a character face somewhere: with
// a physics thread the position that the game sees is a frame old, so Teleport would pull the body back there.
func (w *World) SetRotation(id BodyID, rotation geom.Quat) error {
	return w.set(id, view.Rotation, func(b sim.Body) (sim.Body, error) {
		b.Transform.Rotation = rotation
		return b, view.Check(w.view, sim.Rotate, rotation)
	})
}

// SetVelocity sets both parts of a body's velocity.
func (w *World) SetVelocity(id BodyID, v components.Velocity) error {
	return w.set(id, view.Linear|view.Angular, func(b sim.Body) (sim.Body, error) {
		b.Velocity = v
		return b, view.Check(w.view, sim.SetVelocity, v)
	})
}

// SetLinearVelocity leaves the spin to the simulation, which may be a frame ahead of what the game
// sees, or have an impulse waiting.
func (w *World) SetLinearVelocity(id BodyID, linear geom.Vec3) error {
	return w.set(id, view.Linear, func(b sim.Body) (sim.Body, error) {
		b.Velocity.Linear = linear
		return b, view.Check(w.view, sim.SetLinear, components.Velocity{Linear: linear})
	})
}

// SetAngularVelocity is [World.SetLinearVelocity] for the spin.
func (w *World) SetAngularVelocity(id BodyID, angular geom.Vec3) error {
	return w.set(id, view.Angular, func(b sim.Body) (sim.Body, error) {
		b.Velocity.Angular = angular
		return b, view.Check(w.view, sim.SetAngular, components.Velocity{Angular: angular})
	})
}

// SetRigidBody changes a body's type, mass, damping or locks.
func (w *World) SetRigidBody(id BodyID, r components.RigidBody) error {
	return w.set(id, view.Properties, func(b sim.Body) (sim.Body, error) {
		b.RigidBody = r
		return b, w.view.Bodies.CheckChange(r, b.Collider, b.Collider)
	})
}

// SetCollider changes a body's shape, material or filter.
func (w *World) SetCollider(id BodyID, c components.Collider) error {
	return w.set(id, view.Properties, func(b sim.Body) (sim.Body, error) {
		err := w.view.Bodies.CheckChange(b.RigidBody, c, b.Collider)
		b.Collider = c
		return b, err
	})
}

func (w *World) set(id BodyID, fields view.Fields, change func(sim.Body) (sim.Body, error)) error {
	r, err := w.recordToEdit(id)
	if err != nil {
		return err
	}
	def, err := change(w.view.Bodies.Def(r))
	if err == nil {
		w.view.Bodies.Set(r, def, fields)
	}
	return id.blame(err)
}

func (w *World) recordToEdit(id BodyID) (*view.Record, error) {
	if err := w.beginEdit(); err != nil {
		return nil, err
	}
	return w.record(id)
}

// beginEdit begins a call whose commands would pile up in a world that takes no step.
func (w *World) beginEdit() error {
	err := w.view.Gate.Enter()
	if err == nil {
		w.makeRoom()
	}
	return err
}
