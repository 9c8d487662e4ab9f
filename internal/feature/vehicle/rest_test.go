package vehicle_test

import (
	"testing"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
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

func TestASlowCarSleepsOnlyOnceItHasSettled(t *testing.T) {
	k := newTrack(t, ap.Config{}).park(sprung(30000, 25000), 0.09, 0)
	k.Run(300)
	k.between("the error in height on stiff dampers", k.Transform(k.car).Position.Y-(0.63-300*9.81/30000), 0, 0.004)
	k.Same("asleep", k.Asleep(k.car), true)

	// The wheels' spin adds a thirtieth to the mass.
	k.OK(k.SetGravity(geom.V(0, -9.81, 0.062)))
	k.Run(300)
	k.between("the speed down a gentle slope", k.state().Speed, 0.29, 0.31)
}
