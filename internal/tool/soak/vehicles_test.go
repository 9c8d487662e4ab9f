package soak

import (
	"errors"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func (d soakDice) vehicle() components.VehicleDef {
	def := components.Car(geom.V(0.5, -0.3, 0.6), 0.2, 500)
	switch d.IntN(4) {
	case 0:
		def.Tracked, def.Differentials = true, nil
	case 1:
		def = components.VehicleDef{Wheels: def.Wheels[1:3], Torque: 100, MaxLean: 0.6}
	}
	return def
}

func (d soakDice) controls() components.Controls {
	return components.Controls{Throttle: pick(d, []float32{0, 0, -1, 0.5}), Steer: d.Float32(), Brake: pick(d, []float32{0, 1})}
}

func (s *soak) callForVehicle(e ecs.Entity) {
	d, p := s.dice, s.p
	id, err := p.ID(e)
	if err != nil {
		return
	}
	_, isVehicle := p.Vehicle(e)
	switch c := p.Commands(0); {
	case isVehicle && d.oneIn(4):
		s.allow(p.RemoveVehicle(e))
	case isVehicle && d.oneIn(2):
		s.allow(p.Drive(e, d.controls()))
	case d.oneIn(2):
		s.allow(queueForVehicle(d, c, id))
	case (*components.RigidBody)(s.world.Get(e, s.ids.rigid)).Type == components.Dynamic:
		s.allow(p.SetVehicle(e, d.vehicle()))
	}
}

func queueForVehicle(d soakDice, c *ap.Commands, id ap.BodyID) error {
	if d.oneIn(2) {
		return c.RemoveVehicle(id)
	}
	return errors.Join(c.SetVehicle(id, d.vehicle()), c.Drive(id, d.controls()))
}
