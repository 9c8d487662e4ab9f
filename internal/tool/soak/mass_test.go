package soak

import (
	"errors"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func (d soakDice) distribution() components.MassDistribution {
	return components.MassDistribution{Center: d.vector(pick(d, []float32{0, 0.2, 1})), Inertia: pick(d, []geom.Vec3{{}, {X: 20, Y: 30, Z: 40}})}
}

func (d soakDice) blast() ap.Blast {
	return ap.Blast{Center: d.point(), Radius: 2, Impulse: 500, MaxSpeed: 3, Shielded: d.oneIn(2)}
}

func (d soakDice) fluid() components.Fluid {
	return pick(d, []components.Fluid{{}, {Density: 1000, Drag: 3}, {Density: 2000, Drag: 1, Flow: d.vector(1)}})
}

func (d soakDice) surface() components.FluidSurface {
	return components.FluidSurface{Point: d.point(), Normal: d.vector(0.2).Add(geom.V(0, 1, 0)), Fluid: d.fluid()}
}

func (s *soak) callForMass(e ecs.Entity) {
	switch d, p := s.dice, s.p; d.IntN(5) {
	case 0:
		s.allow(errors.Join(p.AddBlast(d.blast()), p.AddAngularImpulse(e, d.vector(30))))
	case 1:
		s.allow(p.SetFluidSurface(e, d.surface()))
	case 2:
		pool := components.RigidBody{Type: pick(d, []components.BodyType{components.Static, components.Kinematic})}
		s.allow(errors.Join(p.SetRigidBody(e, pool), p.SetCollider(e, components.Collider{Shape: pick(d, s.shapes), Sensor: true}), p.SetFluid(e, d.fluid())))
	default:
		s.allow(p.SetMassDistribution(e, d.distribution()))
	}
}

func queueForMass(d soakDice, c *ap.Commands, id ap.BodyID) error {
	switch d.IntN(5) {
	case 0:
		return errors.Join(c.AddBlast(d.blast()), c.AddAngularImpulse(id, d.vector(30)))
	case 1:
		return errors.Join(c.SetFluid(id, d.fluid()), c.SetFluidSurface(id, d.surface()))
	default:
		return c.SetMassDistribution(id, d.distribution())
	}
}
