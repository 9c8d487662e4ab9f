package engine

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// AddForce pushes a dynamic body at its centre of mass throughout the next step, in N. The forces
// of all the frames before one step add up, and later steps of a frame get none: apply a steady
// force from [Config.Hook], or as an impulse scaled by the frame's time.
func (w *World) AddForce(id BodyID, force geom.Vec3) error { return send(w, sim.Force, id, force) }

// AddForceAt is AddForce at a point in the world.
func (w *World) AddForceAt(id BodyID, force, point geom.Vec3) error {
	return send(w, sim.ForceAt, id, sim.LoadAt{Load: force, Point: point})
}

// AddTorque turns a dynamic body throughout the next step, in N·m about world axes.
func (w *World) AddTorque(id BodyID, torque geom.Vec3) error { return send(w, sim.Torque, id, torque) }

// AddImpulse strikes a dynamic body or a character at its centre of mass at the start of the next
// step, in N·s.
func (w *World) AddImpulse(id BodyID, impulse geom.Vec3) error {
	return send(w, sim.Impulse, id, impulse)
}

// AddImpulseAt is AddImpulse at a point in the world.
func (w *World) AddImpulseAt(id BodyID, impulse, point geom.Vec3) error {
	return send(w, sim.ImpulseAt, id, sim.LoadAt{Load: impulse, Point: point})
}

// AddAngularImpulse spins a dynamic body at the start of the next step, in N·m·s about world axes.
func (w *World) AddAngularImpulse(id BodyID, impulse geom.Vec3) error {
	return send(w, sim.AngularImpulse, id, impulse)
}

// MoveKinematic gives a kinematic body the velocity that takes it to the target over the steps of
// the next update that runs any, after which it stops. Unlike a teleport, that carries and pushes
// what it touches. A target further than [Config.MaxSpeed] allows is not reached, and a later
// teleport or velocity cancels it.
func (w *World) MoveKinematic(id BodyID, target components.Transform) error {
	r, err := w.record(id)
	if err == nil && r.RigidBody.Type != components.Kinematic {
		return id.blame(fmt.Errorf("RigidBody.Type is %v: only a kinematic body takes a target", r.RigidBody.Type))
	}
	return send(w, sim.Target, id, sim.Goal{Transform: target, Steps: 1})
}

// Wake wakes a body's island and whatever touches the body.
func (w *World) Wake(id BodyID) error { return send(w, sim.Wake, id, sim.None{}) }

// send gives a body a command that changes nothing that the game sees until the step.
func send[T any](w *World, op *sim.Op[T], id BodyID, value T) error {
	r, err := w.recordToEdit(id)
	if err != nil {
		return err
	}
	return id.blame(view.Send(w.view, op, r.ID, value))
}
