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

func (s *soak) callForMass(e ecs.Entity) {
	switch d, p := s.dice, s.p; d.IntN(4) {
	case 0:
		s.allow(errors.Join(p.AddBlast(d.blast()), p.AddAngularImpulse(e, d.vector(30))))
	default:
		s.allow(p.SetMassDistribution(e, d.distribution()))
	}
}

func queueForMass(d soakDice, c *ap.Commands, id ap.BodyID) error {
	switch d.IntN(4) {
	case 0:
		return errors.Join(c.AddBlast(d.blast()), c.AddAngularImpulse(id, d.vector(30)))
	default:
		return c.SetMassDistribution(id, d.distribution())
	}
}
