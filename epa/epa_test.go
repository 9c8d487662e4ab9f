package epa_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/epa"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/gjk"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/convextest"
)

type cube struct{ center geom.Vec3 }

func (c *cube) Support(dir geom.Vec3) geom.Vec3 {
	half := func(x float32) float32 { return float32(math.Copysign(0.5, float64(x))) }
	return c.center.Add(geom.V(half(dir.X), half(dir.Y), half(dir.Z)))
}

func Example() {
	var w epa.Workspace
	overlap, ok := w.Penetration(&cube{}, &cube{geom.V(0.2, 0.9, 0)}, geom.Vec3{}, 0)
	fmt.Printf("%v: %.2f m deep, normal.Y = %.0f\n", ok, overlap.Depth, overlap.Normal.Y)
	// Output: true: 0.10 m deep, normal.Y = 1
}

func TestPenetrationMatchesBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var w epa.Workspace
	for i := range 6000 {
		a, b := convextest.Random(r, i%2 == 0), convextest.Random(r, i%2 == 0)
		if i%20 < 2 {
			a = convextest.Box(geom.Vec3{}, geom.V(1, 1, 1))
		}
		if i%7 == 0 {
			b = a.Moved(geom.V(float32(i%3), 0, 0))
		}
		want := -convextest.Separation(a, b)
		got, _ := w.Penetration(a, b, convextest.Vec(r).Scale(float32(i%5)), 100)
		along := -convextest.Gap(a, b, vec64.From(got.Normal))
		if !(math.Abs(float64(got.Depth)-want) < 1e-5 && math.Abs(along-want) < 1e-5) {
			t.Fatalf("%v, %v: %+v is %v deep along its normal, want %v", a, b, got, along, want)
		}
		offA := gjk.Distance(a, &convextest.Ball{Center: got.PointA}, geom.Vec3{}).Distance
		offB := gjk.Distance(b, &convextest.Ball{Center: got.PointB}, geom.Vec3{}).Distance
		if miss := got.PointB.AddScaled(got.Normal, got.Depth).Sub(got.PointA).Length(); !(miss+offA+offB < 2e-5) {
			t.Fatalf("%v, %v: the points of %+v are off by %v, %v, %v", a, b, got, miss, offA, offB)
		}
	}
}

func TestCurvedAndTinyAgainstHuge(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	var w epa.Workspace
	for i := range 1000 {
		depth := float32(i%10) * r.Float32() * 0.002
		offset := convextest.Vec(r).Scale(500)
		floor := convextest.Box(geom.V(offset.X, -0.5, offset.Z), geom.V(5000, 0.5, 5000))
		for _, small := range []gjk.Convex{
			convextest.Box(geom.V(0, 0.005-depth, 0), geom.V(0.005, 0.005, 0.005)),
			&convextest.Ball{Center: geom.V(0, 0.005-depth, 0), Radius: 0.005},
		} {
			got, ok := w.Penetration(floor, small, convextest.Vec(r), 0.01)
			if !(ok && geom.Abs(got.Depth-depth) < 1e-6 && got.Normal.Y > 0.99999 && got.PointA.Length() < 0.01) {
				t.Fatalf("%v, %v deep in the floor: %+v", small, depth, got)
			}
		}
		dir, deep := convextest.Vec(r).Normalize(), depth*50
		got, _ := w.Penetration(&convextest.Ball{Radius: 1}, &convextest.Ball{Center: dir.Scale(3 - deep), Radius: 2}, geom.Vec3{}, 1)
		if !(geom.Abs(got.Depth-deep) < 1e-4 && got.Normal.Dot(dir) > 0.9999) {
			t.Fatalf("balls %v deep along %v: %+v", deep, dir, got)
		}
	}
	got, _ := w.Penetration(&convextest.Ball{Radius: 1}, &convextest.Ball{Radius: 2}, geom.Vec3{}, 0)
	if !(geom.Abs(got.Depth-3) < 1e-5 && geom.Abs(got.Normal.Length()-1) < 1e-5) {
		t.Fatalf("concentric balls: %+v", got)
	}
}

func TestNoAllocation(t *testing.T) {
	var w epa.Workspace
	a, b := &cube{}, &convextest.Ball{Center: geom.V(1, 0.7, 0), Radius: 1}
	if n := testing.AllocsPerRun(10, func() { w.Penetration(a, b, geom.Vec3{}, 0) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkPenetration(b *testing.B) {
	var w epa.Workspace
	p, q := &cube{}, &cube{geom.V(0.2, 0.9, 0.1)}
	for b.Loop() {
		w.Penetration(p, q, geom.V(0.2, 0.9, 0.1), 0)
	}
}
