package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
)

// MassProperties returns a body's mass, centre of mass and inertia.
func (p *Physics) MassProperties(e ecs.Entity) (components.MassProperties, error) {
	return ofBody(p, e, func(w *engine.World, id BodyID) components.MassProperties {
		m, _ := w.MassProperties(id)
		return m
	})
}

// VelocityAt returns the velocity of the point of a body that is at a point in the world.
func (p *Physics) VelocityAt(e ecs.Entity, point geom.Vec3) (geom.Vec3, error) {
	return ofBody(p, e, func(w *engine.World, id BodyID) geom.Vec3 { return w.VelocityAt(id, point) })
}

// SetMassDistribution replaces a body's centre of mass, its inertia or both, until it is set again.
// The shape stays where it is and its matter keeps its velocity, so Velocity.Linear changes if the body spins.
func (p *Physics) SetMassDistribution(e ecs.Entity, d components.MassDistribution) error {
	return toBody(p, e, (*engine.World).SetMassDistribution, d)
}

// MassDistribution returns what a body was last given, or the zero value.
func (p *Physics) MassDistribution(e ecs.Entity) (components.MassDistribution, error) {
	return ofBody(p, e, (*engine.World).MassDistribution)
}

// SetMassDistribution replaces a body's centre of mass, its inertia or both.
func (c *Commands) SetMassDistribution(id BodyID, d components.MassDistribution) error {
	return c.queue().SetMassDistribution(id, d)
}

// MassProperties returns the mass, centre of mass and inertia of what [Tick.Body] returns.
func (t *Tick) MassProperties(id BodyID) (components.MassProperties, bool) {
	return t.tick.MassProperties(id)
}

// VelocityAt is [Physics.VelocityAt] after the last step. It is zero if there is no such body.
func (t *Tick) VelocityAt(id BodyID, point geom.Vec3) geom.Vec3 { return t.tick.VelocityAt(id, point) }
