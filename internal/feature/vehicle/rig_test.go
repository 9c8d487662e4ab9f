package vehicle_test

import (
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

type controls = components.Controls

// track is a world with a vehicle.
type track struct {
	*rig.Arena
	ground, car ecs.Entity
}

func newTrack(t *testing.T, config ap.Config) *track {
	k := &track{Arena: rig.NewArena(t, config)}
	k.ground = k.block(components.Static, geom.V(0, -1, 0), geom.V(5000, 1, 5000), 0)
	return k
}

func (k *track) block(kind components.BodyType, at, half geom.Vec3, mass float32) ecs.Entity {
	b := rig.BodyAt(kind, rig.Sure(k.AddShape(rig.Sure(shape.Box(half)))), at.X, at.Y, at.Z)
	b.RigidBody.Mass = mass
	return rig.Sure(k.Spawn(b))
}

func hatchback() components.VehicleDef { return components.Car(geom.V(0.8, -0.3, 1.3), 0.33, 1200) }

// park adds a car whose springs are about as its weight leaves them, on ground at a height.
func (k *track) park(def components.VehicleDef, height, speed float32) *track {
	k.car = k.block(components.Dynamic, geom.V(0, height+0.54, 0), geom.V(0.85, 0.25, 1.9), 1200)
	k.OK(k.SetVehicle(k.car, def))
	k.OK(k.SetLinearVelocity(k.car, geom.V(0, 0, speed)))
	return k
}

func (k *track) drive(c controls, steps int) {
	k.T.Helper()
	k.OK(k.Drive(k.car, c))
	k.Run(steps)
}

func (k *track) state() components.VehicleState {
	state, _ := k.Vehicle(k.car)
	return state
}

func (k *track) wheels() []ap.Wheel { return k.AppendWheels(nil, k.car) }

func (k *track) axis(x, y, z float32) geom.Vec3 {
	return k.Transform(k.car).Rotation.Rotate(geom.V(x, y, z))
}

func (k *track) between(what string, got, least, most float32) {
	if k.T.Helper(); !(got >= least && got <= most) {
		k.T.Errorf("%s is %v, want %v to %v", what, got, least, most)
	}
}

// withWheels changes every wheel.
func withWheels(def components.VehicleDef, change func(*components.Wheel)) components.VehicleDef {
	for i := range def.Wheels {
		change(&def.Wheels[i])
	}
	return def
}

// byRayAndCylinder runs a test with each kind of cast.
func byRayAndCylinder(t *testing.T, test func(t *testing.T, def components.VehicleDef)) {
	t.Run("cylinder", func(t *testing.T) { test(t, hatchback()) })
	t.Run("ray", func(t *testing.T) { test(t, withWheels(hatchback(), func(w *components.Wheel) { w.Width = 0 })) })
}
