package engine

import (
	"cmp"
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/vehicle"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Wheel is a wheel after a step, and the body that it stands on.
type Wheel struct {
	components.WheelState
	Ground BodyID
}

// SetVehicle gives a dynamic body wheels, or changes them. They start out rolling at its speed.
// The vehicle is idle for as long as the body is changed to another type.
func (w *World) SetVehicle(id BodyID, def components.VehicleDef) error {
	r, err := w.recordToEdit(id)
	if err != nil {
		return err
	}
	if r.RigidBody.Type != components.Dynamic {
		return id.blame(fmt.Errorf("it is %v, and a vehicle needs a dynamic body", r.RigidBody.Type))
	}
	m, err := vehicle.NewModel(def)
	if err = cmp.Or(err, w.view.Bodies.CheckRigid(r.ID, "wheels")); err == nil {
		err = w.vehicles.Set(r.ID, m)
	}
	return id.blame(err)
}

// RemoveVehicle takes a body's wheels away.
func (w *World) RemoveVehicle(id BodyID) error {
	if _, err := w.vehicleToEdit(id); err != nil {
		return err
	}
	return id.blame(w.vehicles.Set(body.ID(id), nil))
}

// Drive sets a vehicle's controls. A change of them wakes it, and the throttle keeps it awake.
func (w *World) Drive(id BodyID, c components.Controls) error {
	v, err := w.vehicleToEdit(id)
	if err != nil {
		return err
	}
	return id.blame(w.vehicles.Drive(body.ID(id), v, c))
}

func (w *World) vehicleToEdit(id BodyID) (*vehicle.Record, error) {
	_, err := w.recordToEdit(id)
	v := w.vehicles.Get(body.ID(id))
	if err == nil && v == nil {
		err = id.blame(ErrNoVehicle)
	}
	return v, err
}

// VehicleDef returns a copy of a vehicle's definition.
func (w *World) VehicleDef(id BodyID) (components.VehicleDef, bool) {
	if v := w.vehicles.Get(body.ID(id)); v != nil {
		return vehicle.Clone(v.Model.Given), true
	}
	return components.VehicleDef{}, false
}

// Vehicle returns a vehicle's controls, and its speed, engine and gear after the latest step.
func (w *World) Vehicle(id BodyID) (components.VehicleState, bool) {
	if v := w.vehicles.Get(body.ID(id)); v != nil {
		b, _ := w.Body(id)
		return b.vehicleState(v.Controls, v.Dash), true
	}
	return components.VehicleState{}, false
}

// AppendWheels appends a vehicle's wheels, in the order of its definition, and nothing for another body.
func (w *World) AppendWheels(dst []Wheel, id BodyID) []Wheel {
	if v := w.vehicles.Get(body.ID(id)); v != nil {
		b, _ := w.Body(id)
		for i := range v.Wheels {
			dst = append(dst, publicWheel(&v.Wheels[i], &v.Model.Wheels[i], geom.Pose(b.Transform)))
		}
	}
	return dst
}

func (b *Body) vehicleState(c components.Controls, d vehicle.Dash) components.VehicleState {
	return components.VehicleState{Controls: c, Speed: b.Transform.Rotation.Unrotate(b.Velocity.Linear).Z, RPM: d.RPM, Gear: d.Gear}
}

func publicWheel(r *vehicle.Reading, def *components.Wheel, frame geom.Pose) (w Wheel) {
	w.Local, w.Compression, w.Steer, w.Spin = components.Transform(r.Local(def)), r.Compression, r.Steer, r.Spin
	if w.Grounded = r.Load > 0; w.Grounded {
		w.Ground, w.Load, w.SlipRatio, w.SlipAngle = BodyID(r.Ground), r.Load, r.SlipRatio, r.SlipAngle
		w.Point, w.Normal, w.Material = frame.Apply(r.Point), r.Normal, r.Material
	}
	return w
}

// SetVehicle gives a body wheels, or changes them. They are idle unless it is dynamic.
func (c *Commands) SetVehicle(id BodyID, def components.VehicleDef) error {
	m, err := vehicle.NewModel(def)
	if err != nil {
		return id.blame(err)
	}
	return give(c, vehicle.Set, id, m)
}

// RemoveVehicle takes a body's wheels away, if it has any.
func (c *Commands) RemoveVehicle(id BodyID) error { return give(c, vehicle.Remove, id, sim.None{}) }

// Drive sets a vehicle's controls. It does nothing to another body.
func (c *Commands) Drive(id BodyID, controls components.Controls) error {
	return give(c, vehicle.Drive, id, controls)
}

func (t *Tick) vehicle(id BodyID) (*vehicle.Vehicle, Body) {
	b, ok := t.Body(id)
	if !ok {
		return nil, b
	}
	return vehicle.Of(t.state).At(body.ID(id).Slot()), b
}

// Vehicle is [World.Vehicle] after the last step.
func (t *Tick) Vehicle(id BodyID) (components.VehicleState, bool) {
	if v, b := t.vehicle(id); v != nil {
		return b.vehicleState(v.Controls, v.Dash), true
	}
	return components.VehicleState{}, false
}

// AppendWheels is [World.AppendWheels] after the last step.
func (t *Tick) AppendWheels(dst []Wheel, id BodyID) []Wheel {
	if v, b := t.vehicle(id); v != nil {
		for i := range v.Wheels {
			dst = append(dst, publicWheel(&v.Wheels[i].Reading, &v.Model.Wheels[i], geom.Pose(b.Transform)))
		}
	}
	return dst
}
