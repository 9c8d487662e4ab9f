package probe

import (
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

func BenchmarkQueries(b *testing.B) {
	var w Workspace
	floor, capsule := gridFloor(200, 1, geom.Identity()), must(solid.NewCapsule(0.3, 0.6))
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"overlap", func() { w.Overlap(floor, capsule, at(0.2, 0.89, 0.1)) }},
		{"closest", func() { w.Closest(floor, geom.V(0.2, 3, 0.1), infinity) }},
		{"cast down", func() { w.Cast(floor, capsule, at(0.2, 5, 0.1), up.Neg(), 10) }},
		{"cast along", func() { w.Cast(floor, capsule, at(0.2, 0.9, 0.1), east, 1) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run()
			}
		})
	}
}

func BenchmarkTimeOfImpact(b *testing.B) {
	var w Workspace
	floor, walls := still(gridFloor(200, 1, geom.Identity())), still(room(20, false))
	ball, box := must(solid.NewSphere(0.1)), must(solid.NewBox(splat(0.1)))
	tumble, dive := geom.V(1, 2, 3), geom.V(1, -5, 0)
	for _, c := range []struct {
		name string
		a, b Sweep
	}{
		{"outside the bounds", floor, sweepFrom(box, at(0, 5, 0), east, tumble)},
		{"nothing near", walls, sweepFrom(box, at(0, 5, 0), east, tumble)},
		{"ball hits", floor, sweepFrom(ball, at(0.2, 2, 0.3), dive, tumble)},
		{"tumbling box hits", floor, sweepFrom(box, at(0.2, 2, 0.3), dive, tumble)},
		{"ball rolls", floor, sweepFrom(ball, at(0.2, 0.099, 0.3), east.Scale(1.7), geom.V(0, 0, -17))},
		{"box slides", floor, sweepFrom(box, at(0.2, 0.099, 0.3), east.Scale(1.7), geom.Vec3{})},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				w.TimeOfImpact(&c.a, &c.b, 1)
			}
		})
	}
}
