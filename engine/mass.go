package engine

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/mass"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// MassProperties returns the mass, centre of mass and inertia of what [World.Body] returns.
func (w *World) MassProperties(id BodyID) (components.MassProperties, bool) {
	b, ok := w.Body(id)
	return massProperties(w.view.Catalog.Current(), sim.Body(b), w.view.Bodies.Members(body.ID(id)), w.MassDistribution(id), ok)
}

// MassProperties returns the mass, centre of mass and inertia of what [Tick.Body] returns.
func (t *Tick) MassProperties(id BodyID) (components.MassProperties, bool) {
	b, ok := t.Body(id)
	bodies, slot := &t.state.Bodies, body.ID(id).Slot()
	return massProperties(&t.state.Catalog, sim.Body(b), bodies.Members(slot), bodies.Distributions.Get(slot), ok)
}

func massProperties(c *sim.Catalog, b sim.Body, members []sim.Member, d components.MassDistribution, found bool) (components.MassProperties, bool) {
	if !found {
		return components.MassProperties{}, false
	}
	return c.MassProperties(&b, members, &d), true
}

// VelocityAt returns the velocity of the point of a body that is at a point in the world, or zero
// if there is no such body.
func (w *World) VelocityAt(id BodyID, point geom.Vec3) geom.Vec3 {
	b, _ := w.Body(id)
	m, _ := w.MassProperties(id)
	return b.velocityAt(point.Sub(m.WorldCenter))
}

// VelocityAt is [World.VelocityAt] after the last step.
func (t *Tick) VelocityAt(id BodyID, point geom.Vec3) geom.Vec3 {
	b, _ := t.Body(id)
	m, _ := t.MassProperties(id)
	return b.velocityAt(point.Sub(m.WorldCenter))
}

func (b *Body) velocityAt(arm geom.Vec3) geom.Vec3 {
	if b.RigidBody.Type == components.Static {
		return geom.Vec3{}
	}
	return b.Velocity.Linear.Add(b.Velocity.Angular.Cross(arm))
}

// SetMassDistribution replaces a body's centre of mass, its inertia or both, until it is set again.
// The shape stays where it is and its matter keeps its velocity, so Velocity.Linear changes if the body spins.
func (w *World) SetMassDistribution(id BodyID, d components.MassDistribution) error {
	r, err := w.recordToEdit(id)
	if err != nil {
		return err
	}
	if err := w.view.Bodies.CheckRigid(r.ID, "a MassDistribution"); err != nil && d != (components.MassDistribution{}) {
		return refusal(err)
	}
	return id.blame(w.view.Bodies.Distribute(r, d))
}

// MassDistribution returns what a body was last given, or the zero value.
func (w *World) MassDistribution(id BodyID) components.MassDistribution {
	return w.view.Bodies.Distributions.Get(body.ID(id))
}

// SetMassDistribution replaces a body's centre of mass, its inertia or both.
func (c *Commands) SetMassDistribution(id BodyID, d components.MassDistribution) error {
	return give(c, mass.Set, id, d)
}
