package gjk_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/gjk"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/convextest"
)

type segment struct{ from, to geom.Vec3 }

func (s *segment) Support(dir geom.Vec3) geom.Vec3 {
	if dir.Dot(s.to) > dir.Dot(s.from) {
		return s.to
	}
	return s.from
}

func Example() {
	rail := &segment{geom.V(-1, 0, 0), geom.V(1, 0, 0)}
	bar := &segment{geom.V(0.5, 3, -1), geom.V(0.5, 3, 1)}

	nearest := gjk.Distance(rail, bar, geom.Vec3{})
	fmt.Printf("%.1f m apart at x = %.1f\n", nearest.Distance, nearest.PointA.X)

	// As capsules of radius 0.25 each, they touch half a metre sooner.
	hit, ok := gjk.Cast(rail, bar, geom.V(0, -1, 0), 10, 0.5)
	fmt.Printf("%v after %.1f m\n", ok, hit.Distance)
	// Output:
	// 3.0 m apart at x = 0.5
	// true after 2.5 m
}

func TestDistanceMatchesBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 4000 {
		a, b := convextest.Random(r, i%2 == 0), convextest.Random(r, i%2 == 0).Moved(geom.V(float32(i%3), 0, 0))
		want := max(0, convextest.Separation(a, b))
		got := gjk.Distance(a, b, convextest.Vec(r).Scale(float32(i%5)))
		if !(math.Abs(float64(got.Distance)-want) < 1e-5) {
			t.Fatalf("%v, %v: distance %v, want %v", a, b, got.Distance, want)
		}
		if miss := got.PointA.AddScaled(got.Normal, got.Distance).Sub(got.PointB).Length(); !(miss < 1e-5) {
			t.Fatalf("%v, %v: the points of %+v are %v off", a, b, got, miss)
		}
		bound, ok := gjk.Within(a, b, geom.Vec3{}, 0.3)
		gap := convextest.Gap(a, b, vec64.From(bound.Normal))
		if ok != (want <= 0.3) || !ok && !(bound.Distance > 0.3 && float64(bound.Distance) < gap+1e-5) {
			t.Fatalf("%v, %v: Within gives %+v, %v at distance %v", a, b, bound, ok, want)
		}
	}
}

func TestCurvedAndTinyAgainstHuge(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		gap := float32(1e-5 + r.Float64()*r.Float64()*0.1)
		offset := convextest.Vec(r).Scale(500)
		floor := convextest.Box(geom.V(offset.X, -0.5, offset.Z), geom.V(5000, 0.5, 5000))
		for _, small := range []gjk.Convex{
			convextest.Box(geom.V(0, 0.005+gap, 0), geom.V(0.005, 0.005, 0.005)),
			&convextest.Ball{Center: geom.V(0, 0.005+gap, 0), Radius: 0.005},
		} {
			got := gjk.Distance(floor, small, convextest.Vec(r))
			if !(geom.Abs(got.Distance-gap) < 1e-6 && got.Normal.Y > 0.99999 && got.PointA.Length() < 0.01) {
				t.Fatalf("%v, %v above the floor: %+v", small, gap, got)
			}
		}
		dir := convextest.Vec(r).Normalize()
		got := gjk.Distance(&convextest.Ball{Radius: 1}, &convextest.Ball{Center: dir.Scale(3 + gap), Radius: 2}, geom.Vec3{})
		if !(geom.Abs(got.Distance-gap) < 1e-5 && got.Normal.Dot(dir) > 0.99999) {
			t.Fatalf("balls %v apart along %v: %+v", gap, dir, got)
		}
	}
}

func TestCastStopsAtTheFirstTouch(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	hits := 0
	for i := range 4000 {
		dir, radius := convextest.Vec(r).Normalize(), float32(i%3)/4
		if i%4 == 0 {
			dir = geom.V(1, 0, 0)
		}
		a, b := convextest.Random(r, i%2 == 0), convextest.Random(r, i%2 == 0).Moved(dir.Scale(-4))
		hit, ok := gjk.Cast(a, b, dir, 6, radius)
		if !ok {
			hit.Distance = 6
		}
		for step := float32(0); step < hit.Distance-0.01; step += 0.2 {
			if d := gjk.Distance(a, b.Moved(dir.Scale(step)), dir).Distance; d < radius-1e-5 || d == 0 {
				t.Fatalf("%v, %v along %v: %+v, %v, but they touch at %v", a, b, dir, hit, ok, step)
			}
		}
		if ok && hit.Distance > 0 {
			hits++
			moved := b.Moved(dir.Scale(hit.Distance))
			distance, gap := convextest.Separation(a, moved), convextest.Gap(a, moved, vec64.From(hit.Normal))
			if !(math.Abs(distance-float64(radius)) < 2e-5 && distance-gap < 2e-3) {
				t.Fatalf("%v, %v along %v: %+v leaves distance %v and gap %v, want %v", a, b, dir, hit, distance, gap, radius)
			}
		}
	}
	if hits < 1000 {
		t.Fatalf("only %d casts hit", hits)
	}
}

func TestNonFiniteShapesTerminate(t *testing.T) {
	box := convextest.Box(geom.Vec3{}, geom.V(1, 1, 1))
	for _, bad := range []float64{math.NaN(), math.Inf(1)} {
		ball := &convextest.Ball{Radius: float32(bad)}
		if _, ok := gjk.Within(box, ball, geom.Vec3{}, 1); ok {
			t.Errorf("a ball of radius %v is near", bad)
		}
		gjk.Cast(box, ball, geom.V(1, 0, 0), 1, 0)
	}
}

func TestNoAllocation(t *testing.T) {
	a, b := convextest.Box(geom.Vec3{}, geom.V(1, 1, 1)), &convextest.Ball{Center: geom.V(3, 2, 1), Radius: 1}
	if n := testing.AllocsPerRun(10, func() {
		gjk.Distance(a, b, geom.Vec3{})
		gjk.Cast(a, b, geom.V(-1, -1, 0), 9, 0)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkDistance(b *testing.B) {
	p, q := convextest.Box(geom.Vec3{}, geom.V(1, 1, 1)), convextest.Box(geom.V(3, 0.5, 0.2), geom.V(1, 1, 1))
	for b.Loop() {
		gjk.Distance(p, q, geom.V(1, 1, 0))
	}
}

func BenchmarkCast(b *testing.B) {
	p, q := convextest.Box(geom.Vec3{}, geom.V(1, 1, 1)), convextest.Box(geom.V(3, 0.5, 0.2), geom.V(1, 1, 1))
	for b.Loop() {
		gjk.Cast(p, q, geom.V(-1, 0.1, 0), 9, 0)
	}
}
