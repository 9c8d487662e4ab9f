package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
)

// Wheel is a wheel after a step. [Physics.Entity] gives the entity of its Ground.
type Wheel = engine.Wheel

// SetVehicle gives a dynamic body wheels, or changes them. They start out rolling at its speed.
func (p *Physics) SetVehicle(e ecs.Entity, def components.VehicleDef) error {
	return toBody(p, e, (*engine.World).SetVehicle, def)
}

// RemoveVehicle takes a body's wheels away.
func (p *Physics) RemoveVehicle(e ecs.Entity) error {
	return toBody(p, e, func(w *engine.World, id BodyID, _ struct{}) error { return w.RemoveVehicle(id) }, struct{}{})
}

// Drive sets a vehicle's controls. A change of them wakes it, and the throttle keeps it awake.
func (p *Physics) Drive(e ecs.Entity, c components.Controls) error {
	return toBody(p, e, (*engine.World).Drive, c)
}

// VehicleDef returns a copy of a vehicle's definition.
func (p *Physics) VehicleDef(e ecs.Entity) (components.VehicleDef, bool) {
	return p.engine.VehicleDef(p.idOf(e))
}

// Vehicle returns a vehicle's controls, and its speed, engine and gear after the latest step.
func (p *Physics) Vehicle(e ecs.Entity) (components.VehicleState, bool) {
	return p.engine.Vehicle(p.idOf(e))
}

// AppendWheels appends a vehicle's wheels, in the order of its definition, and nothing for another entity.
func (p *Physics) AppendWheels(dst []Wheel, e ecs.Entity) []Wheel {
	return p.engine.AppendWheels(dst, p.idOf(e))
}

// SetVehicle gives a body wheels, or changes them. They are idle unless it is dynamic.
func (c *Commands) SetVehicle(id BodyID, def components.VehicleDef) error {
	return c.queue().SetVehicle(id, def)
}

// RemoveVehicle takes a body's wheels away, if it has any.
func (c *Commands) RemoveVehicle(id BodyID) error { return c.queue().RemoveVehicle(id) }

// Drive sets a vehicle's controls. It does nothing to another body.
func (c *Commands) Drive(id BodyID, controls components.Controls) error {
	return c.queue().Drive(id, controls)
}

// Vehicle is [Physics.Vehicle] after the last step.
func (t *Tick) Vehicle(id BodyID) (components.VehicleState, bool) { return t.tick.Vehicle(id) }

// AppendWheels is [Physics.AppendWheels] after the last step.
func (t *Tick) AppendWheels(dst []Wheel, id BodyID) []Wheel { return t.tick.AppendWheels(dst, id) }
