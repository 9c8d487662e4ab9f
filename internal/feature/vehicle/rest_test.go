package vehicle_test

import (
	"testing"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
)

// sprung is a car that rolls freely, and stands 0.63 m high less the sag of its springs.
func sprung(stiffness, damping float32) components.VehicleDef {
	return withWheels(components.VehicleDef{Wheels: hatchback().Wheels}, func(w *components.Wheel) {
		w.Stiffness, w.Damping, w.Width, w.Tyre.RollingResistance = stiffness, damping, 0, 0
	})
}

func TestTheStiffestSpringsComeToRest(t *testing.T) {
	for _, substeps := range []int{1, 4} {
		for _, stiffness := range []float32{1e6, 1e7, 1e8, 1e10} {
			k := newTrack(t, ap.Config{Substeps: substeps, NoSleep: true}).park(sprung(stiffness, 3000), 0.15, 0)
			k.Run(180)
			k.between("the speed", k.Velocity(k.car).Linear.Length(), 0, 0.002)
			k.between("the error in height", k.Transform(k.car).Position.Y-(0.63-300*9.81/stiffness), -5e-4, 5e-4)
		}
	}
}
