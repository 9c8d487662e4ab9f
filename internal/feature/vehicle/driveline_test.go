package vehicle_test

import (
	"math"
	"testing"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

func TestTopSpeedsMatchTheRatios(t *testing.T) {
	def := hatchback()
	def.Engine.Manual, def.Engine.Gears, def.Engine.Reverse = true, []float32{14, 9, 6, 4.5}, 15
	k := newTrack(t, ap.Config{}).park(def, 0, 0)
	for i, ratio := range def.Engine.Gears {
		k.drive(controls{Throttle: 1, Gear: int32(i + 1)}, 600)
		want := 6000 * math.Pi / 30 / ratio * 0.33
		k.Near("the speed", k.state().Speed, want, 0.005*want)
		k.Near("the engine", k.state().RPM, 6000, 10)
	}
	k.drive(controls{Brake: 1, Gear: 4}, 600)
	k.Near("the engine, at a stop in top gear,", k.state().RPM, 1000, 60)
	k.drive(controls{Throttle: 1, Gear: 1, Clutch: 1}, 60)
	k.drive(controls{Throttle: 1}, 60)
	k.Near("the speed with the clutch open, and in neutral,", k.state().Speed, 0, 0.01)
	k.drive(controls{Throttle: 1, Gear: -1}, 600)
	k.Near("the speed in reverse", k.state().Speed, -6000*math.Pi/30/15*0.33, 0.1)
	k.Refused(k.Drive(k.car, controls{Gear: 5}), "Gear is 5")
}

func TestAnEngineDrivesTheMassOfAllThatItTurns(t *testing.T) {
	def := withWheels(hatchback(), func(w *components.Wheel) { w.Tyre.RollingResistance = 0 })
	def.Engine = components.Engine{Torque: 200, Curve: []float32{1, 0.5}, Inertia: 0.3, Gears: []float32{6}}
	k := newTrack(t, ap.Config{}).park(def, 0, 12)
	k.drive(controls{Throttle: 1}, 90)
	const lever = 6 / 0.33
	for range 30 {
		before := k.state()
		k.Run(1)
		want := 200 * (1 - before.RPM/12000) * lever / (1200 + 40 + 0.3*lever*lever)
		k.Near("the acceleration", (k.state().Speed-before.Speed)*60, want, 0.02*want)
	}
}

func TestAnAutomaticShiftsUpAndDownAndReverses(t *testing.T) {
	k := newTrack(t, ap.Config{}).park(hatchback(), 0, 0)
	gears := []int32{1}
	follow := func(c controls, steps int) {
		for range steps {
			if k.drive(c, 1); k.state().Gear != gears[len(gears)-1] {
				gears = append(gears, k.state().Gear)
			}
			k.between("the engine", k.state().RPM, 900, 6100)
		}
	}
	follow(controls{Throttle: 1}, 600)
	k.between("the speed after 10 s", k.state().Speed, 27, 40)
	follow(controls{Throttle: 1}, 900)
	follow(controls{Throttle: -1}, 900)
	k.between("the speed in reverse", k.state().Speed, -20, -10)
	k.Same("the way of the heading", k.axis(0, 0, 1).Z > 0.99, true)
	want := []int32{1, 2, 3, 4, 5, 4, 3, 2, 1, -1}
	k.Same("the number of gears", len(gears), len(want))
	for i := range min(len(gears), len(want)) {
		k.Same("a gear", gears[i], want[i])
	}
}

func TestALockedDifferentialPullsOffIce(t *testing.T) {
	var speeds []float32
	for _, lock := range []float32{0, 1e4} {
		def := hatchback()
		def.Differentials[0].Strength = lock
		k := newTrack(t, ap.Config{}).park(def, 0.01, 0)
		ice := k.block(components.Static, geom.V(50, 0, 0), geom.V(50, 0.01, 50), 0)
		k.block(components.Static, geom.V(-50, 0, 0), geom.V(50, 0.01, 50), 0)
		c := *rig.ComponentOf[components.Collider](k.Arena, ice)
		c.Material = rig.Sure(k.AddMaterial(components.Material{Friction: 0.001}))
		k.OK(k.SetCollider(ice, c))
		k.drive(controls{Throttle: 0.6}, 90)
		speeds = append(speeds, k.state().Speed)
		if w := k.wheels(); lock > 0 {
			k.Near("the spin on ice", w[1].Spin, w[0].Spin, 0.05*w[0].Spin)
		}
	}
	if speeds[0] > speeds[1]/4 || speeds[1] < 2 {
		t.Errorf("it reaches %v m/s when open, and %v when locked", speeds[0], speeds[1])
	}
}
