package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// SetLinearVelocity sets a body's Velocity.Linear, as a write to only that does. Unlike
// [Physics.SetVelocity] it leaves the spin to the simulation, which may be a frame ahead of the
// component or have an impulse waiting.
func (p *Physics) SetLinearVelocity(e ecs.Entity, linear geom.Vec3) error {
	return p.edit(e, sim.SetLinear, func(b sim.Body) (sim.Body, error) {
		b.Velocity.Linear = linear
		return b, sim.CheckVelocity(components.Velocity{Linear: linear})
	})
}

// SetAngularVelocity is [Physics.SetLinearVelocity] for Velocity.Angular.
func (p *Physics) SetAngularVelocity(e ecs.Entity, angular geom.Vec3) error {
	return p.edit(e, sim.SetAngular, func(b sim.Body) (sim.Body, error) {
		b.Velocity.Angular = angular
		return b, sim.CheckVelocity(components.Velocity{Angular: angular})
	})
}

// SetLinearVelocity sets a body's linear velocity, and leaves its spin.
func (c *Commands) SetLinearVelocity(id BodyID, linear geom.Vec3) error {
	return c.toBody(id, sim.Command{Op: sim.SetLinear, Body: sim.Body{Velocity: components.Velocity{Linear: linear}}})
}

// SetAngularVelocity sets a body's spin, and leaves its linear velocity.
func (c *Commands) SetAngularVelocity(id BodyID, angular geom.Vec3) error {
	return c.toBody(id, sim.Command{Op: sim.SetAngular, Body: sim.Body{Velocity: components.Velocity{Angular: angular}}})
}

// velocityOp returns the operation that sends only what the game has written of a velocity.
func velocityOp(now, shown components.Velocity) sim.Op {
	switch {
	case now.Angular == shown.Angular:
		return sim.SetLinear
	case now.Linear == shown.Linear:
		return sim.SetAngular
	}
	return sim.SetVelocity
}
