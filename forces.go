package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/mirror"
)

// AddForce pushes a dynamic body at its centre of mass throughout the next step, in N. The forces
// of all the frames before one step add up, and later steps of a frame get none: apply a steady
// force from [Config.Hook], or as an impulse scaled by the frame's time.
func (p *Physics) AddForce(e ecs.Entity, force geom.Vec3) error {
	return toBody(p, e, (*engine.World).AddForce, force)
}

// AddForceAt is AddForce at a point in the world.
func (p *Physics) AddForceAt(e ecs.Entity, force, point geom.Vec3) error {
	return toBody(p, e, func(w *engine.World, id BodyID, at geom.Vec3) error { return w.AddForceAt(id, force, at) }, point)
}

// AddTorque turns a dynamic body throughout the next step, in N·m about world axes.
func (p *Physics) AddTorque(e ecs.Entity, torque geom.Vec3) error {
	return toBody(p, e, (*engine.World).AddTorque, torque)
}

// AddImpulse strikes a dynamic body or a character at its centre of mass at the start of the next
// step, in N·s.
func (p *Physics) AddImpulse(e ecs.Entity, impulse geom.Vec3) error {
	return toBody(p, e, (*engine.World).AddImpulse, impulse)
}

// AddImpulseAt is AddImpulse at a point in the world.
func (p *Physics) AddImpulseAt(e ecs.Entity, impulse, point geom.Vec3) error {
	return toBody(p, e, func(w *engine.World, id BodyID, at geom.Vec3) error { return w.AddImpulseAt(id, impulse, at) }, point)
}

// AddAngularImpulse spins a dynamic body at the start of the next step, in N·m·s about world axes.
func (p *Physics) AddAngularImpulse(e ecs.Entity, impulse geom.Vec3) error {
	return toBody(p, e, (*engine.World).AddAngularImpulse, impulse)
}

// Blast strikes each body near a point where the body is nearest to it, and straight away from it.
type Blast = engine.Blast

// AddBlast strikes the bodies that are near a point at the start of the next step. A component that
// the game has written counts only once [Physics.Changed] or [Physics.Sync] has taken it in.
func (p *Physics) AddBlast(b Blast) error {
	if err := p.enter(); err != nil {
		return err
	}
	return p.engine.AddBlast(b)
}

// MoveKinematic gives a kinematic body the velocity that takes it to the target over the steps of
// the next update that runs any, after which it stops. Unlike a teleport, that carries and pushes
// what it touches. A target further than [Config.MaxSpeed] allows is not reached, and a later
// teleport or velocity cancels it.
func (p *Physics) MoveKinematic(e ecs.Entity, target components.Transform) error {
	return toBody(p, e, (*engine.World).MoveKinematic, target)
}

// Wake wakes a body's island and whatever touches the body.
func (p *Physics) Wake(e ecs.Entity) error {
	id, err := p.ID(e)
	if err != nil {
		return err
	}
	return about(e, mirror.Cause(p.engine.Wake(id)))
}
