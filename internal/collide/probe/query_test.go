package probe

import (
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

func TestOverlapAgreesWithAllPairs(t *testing.T) {
	var w Workspace
	for seed := range uint64(2000) {
		r := seeded(seed)
		target, s := randomTarget(r), randomSolid(r, 0.5)
		pose := geom.Pose{Position: direction(r).Scale(between(r, 0, 2)), Rotation: rotation(r)}
		gap := newOracle(target, s).gap(pose, 1)
		if _, ok := w.Overlap(target, s, pose); ok != (gap < 0) && geom.Abs(gap) > 1e-5 {
			t.Errorf("seed %d: overlap is %v at a gap of %v", seed, ok, gap)
		}
	}
}

func TestClosestAgreesWithAllPieces(t *testing.T) {
	var w Workspace
	for seed := range uint64(2000) {
		r := seeded(seed)
		target, point := randomTarget(r), direction(r).Scale(geom.Exp(between(r, -2, 4)))
		want := max(distanceTo(target, point), 0)
		tolerance := 1e-5 * (1 + want)
		hit, ok := w.Closest(target, point, infinity)
		if !ok || geom.Abs(hit.Distance-want) > tolerance || !isUnit(hit.Normal) ||
			hit.Point.AddScaled(hit.Normal, hit.Distance).Sub(point).Length() > 200*tolerance {
			t.Errorf("seed %d: got %+v, %v, want a distance of %v", seed, hit, ok, want)
		}
		if _, ok := w.Closest(target, point, want+tolerance); !ok {
			t.Errorf("seed %d: nothing just within reach", seed)
		}
		if _, ok := w.Closest(target, point, want-tolerance); ok {
			t.Errorf("seed %d: a hit out of reach", seed)
		}
	}
}

func TestCastAgreesWithSampling(t *testing.T) {
	var w Workspace
	hits := 0
	for seed := range uint64(800) {
		r := seeded(seed)
		target, s := randomTarget(r), randomSolid(r, 0.4)
		pose := geom.Pose{Position: direction(r).Scale(4), Rotation: rotation(r)}
		dir := direction(r).Sub(pose.Position).Normalize()
		o := newOracle(target, s)
		gapAt := func(d float32) float32 {
			return o.gap(geom.Pose{Position: pose.Position.AddScaled(dir, d), Rotation: pose.Rotation}, 0.01)
		}
		hit, ok := w.Cast(target, s, pose, dir, infinity)
		free := float32(8)
		if ok {
			hits, free = hits+1, hit.Distance
			if gap := gapAt(free); geom.Abs(gap) > 1e-4 || !isUnit(hit.Normal) || hit.Normal.Dot(dir) >= 0 ||
				geom.Abs(distanceTo(target, hit.Point)) > 1e-3 {
				t.Errorf("seed %d: %+v is at a gap of %v", seed, hit, gap)
			}
			if _, ok := w.Cast(target, s, pose, dir, free-1e-3); ok {
				t.Errorf("seed %d: a shorter cast hits too", seed)
			}
		}
		for i := range 50 {
			if d := free * float32(i) / 50; gapAt(d) < -1e-4 {
				t.Errorf("seed %d: overlap at %v, before %v", seed, d, free)
				break
			}
		}
	}
	if hits < 400 {
		t.Errorf("only %d casts hit", hits)
	}
}

// eachFloor visits level and sloping floors, of triangles and of boxes.
func eachFloor(visit func(floor *solid.Shape, tilt geom.Quat)) {
	for _, tilt := range []geom.Quat{geom.Identity(), geom.AxisAngle(geom.V(1, 2, 3), 0.7)} {
		visit(gridFloor(24, 0.5, tilt), tilt)
		visit(tiledFloor(tilt), tilt)
	}
}

func TestCastSlidesOverSeams(t *testing.T) {
	var w Workspace
	eachFloor(func(floor *solid.Shape, tilt geom.Quat) {
		for seed := range uint64(600) {
			r := seeded(seed)
			s, q := randomSolid(r, 0.4), geom.Identity()
			if r.IntN(2) == 0 {
				q = rotation(r)
			}
			gap := []float32{0, 0.0005, -0.0005, -0.004, -0.02}[r.IntN(5)]
			x := []float32{0, between(r, -1, 1)}[r.IntN(2)]
			pose, normal := standing(s, q, tilt, x, x/3, gap), tilt.Rotate(up)
			along := tilt.Mul(geom.AxisAngle(up, []float32{0, between(r, 0, 7)}[r.IntN(2)])).Rotate(east)
			for _, dir := range []geom.Vec3{along, along.AddScaled(normal, 0.01).Normalize(), normal} {
				if hit, ok := w.Cast(floor, s, pose, dir, 4); ok {
					t.Errorf("seed %d: kind %d, gap %v, along %v: hit %+v", seed, s.Kind(), gap, dir, hit)
				}
			}
			hit, ok := w.Cast(floor, s, pose, along.Sub(normal).Normalize(), 4)
			if !ok || geom.Abs(hit.Distance-max(gap, 0)*1.4142) > 1e-5 || hit.Normal.Dot(normal) < 0.9999 {
				t.Errorf("seed %d: kind %d, gap %v, into the floor: %+v, %v", seed, s.Kind(), gap, hit, ok)
			}
		}
	})
}

func TestSlidingCastMeetsAKerb(t *testing.T) {
	var w Workspace
	kerb := solid.Child{Shape: must(solid.NewBox(geom.V(0.5, 0.01, 5))), Position: geom.V(3, 0, 0)}
	level := must(solid.NewCompound([]solid.Child{{Shape: gridFloor(12, 1, geom.Identity())}, kerb}))
	hit, ok := w.Cast(level, must(solid.NewBox(splat(0.5))), at(0, 0.498, 0), east, 10)
	if !ok || geom.Abs(hit.Distance-2) > 1e-5 || hit.Normal != east.Neg() || hit.Part != 1 {
		t.Errorf("got %+v, %v", hit, ok)
	}
}

func TestOneSidedTrianglesPassFromBehind(t *testing.T) {
	var w Workspace
	floor := gridFloor(8, 1, geom.Identity())
	a := still(floor)
	for kind := range convexKinds {
		s, dir := randomConvex(seeded(1), kind, 0.3), geom.V(0.6, 0.8, 0)
		if hit, ok := w.Cast(floor, s, at(0, -2, 0), dir, 10); ok {
			t.Errorf("kind %d: the cast hit %+v", kind, hit)
		}
		b := sweepFrom(s, at(0, -2, 0), dir.Scale(5), geom.V(1, 2, 3))
		if _, hit, ok := w.TimeOfImpact(&a, &b, 1); ok {
			t.Errorf("kind %d: the sweep hit %+v", kind, hit)
		}
	}
}

func TestTinyBodyOnAHugeFloor(t *testing.T) {
	var w Workspace
	slope := geom.AxisAngle(geom.V(1, 0, 2), 0.5)
	slab := must(solid.NewTransformed(must(solid.NewBox(geom.V(5000, 1, 5000))), at(0, -1, 0)))
	for i, c := range []struct {
		floor  *solid.Shape
		tilt   geom.Quat
		spread float32
	}{{slab, geom.Identity(), 4000}, {gridFloor(1, 1e4, geom.Identity()), geom.Identity(), 4000}, {gridFloor(1, 1e4, slope), slope, 2}} {
		for seed := range uint64(300) {
			r := seeded(seed)
			s, q, normal := randomConvex(r, int(seed), 0.005), rotation(r), c.tilt.Rotate(up)
			x, z := between(r, -c.spread, c.spread), between(r, -c.spread, c.spread)
			pose := func(gap float32) geom.Pose { return standing(s, q, c.tilt, x, z, gap) }
			if hit, ok := w.Cast(c.floor, s, pose(1), normal.Neg(), 2); !ok || geom.Abs(hit.Distance-1) > 2e-5 || hit.Normal.Dot(normal) < 0.99999 {
				t.Errorf("floor %d, seed %d: cast %+v, %v", i, seed, hit, ok)
			}
			if hit, ok := w.Cast(c.floor, s, pose(0), c.tilt.Rotate(east), 100); ok {
				t.Errorf("floor %d, seed %d: slide %+v", i, seed, hit)
			}
			for _, gap := range []float32{-5e-5, 5e-5} {
				if _, ok := w.Overlap(c.floor, s, pose(gap)); ok != (gap < 0) {
					t.Errorf("floor %d, seed %d: overlap is %v at %v", i, seed, ok, gap)
				}
			}
			if hit, _ := w.Closest(c.floor, c.tilt.Rotate(geom.V(x, 0.01, z)), 1); geom.Abs(hit.Distance-0.01) > 1e-5 {
				t.Errorf("floor %d, seed %d: closest %+v", i, seed, hit)
			}
			a, b := still(c.floor), sweepFrom(s, pose(1), normal.Scale(-6), direction(r))
			if _, hit, ok := w.TimeOfImpact(&a, &b, 1); !ok || hit.Distance < 0.001 || hit.Distance > 0.004 {
				t.Errorf("floor %d, seed %d: impact %+v, %v", i, seed, hit, ok)
			}
		}
	}
}

func TestNonFiniteInputFindsNothing(t *testing.T) {
	var w Workspace
	floor, ball := gridFloor(4, 1, geom.Identity()), must(solid.NewSphere(1))
	for _, bad := range []float32{infinity, infinity - infinity} {
		v := geom.V(0, bad, 0)
		a, b := still(floor), sweepFrom(ball, at(0, 2, 0), v, v)
		_, overlaps := w.Overlap(floor, ball, at(0, bad, 0))
		_, casts := w.Cast(floor, ball, at(0, 2, 0), v, 1)
		_, near := w.Closest(floor, v, infinity)
		if _, _, hits := w.TimeOfImpact(&a, &b, 1); overlaps || casts || near || hits {
			t.Errorf("%v: got %v, %v, %v, %v", bad, overlaps, casts, near, hits)
		}
	}
}

func TestWarmQueriesDoNotAllocate(t *testing.T) {
	var w Workspace
	for seed := range uint64(30) {
		r := seeded(seed)
		target, s := randomTarget(r), randomSolid(r, 0.5)
		a, b := still(target), sweepFrom(s, at(-3, 0, 0), east.Scale(6), up)
		if n := testing.AllocsPerRun(2, func() {
			w.Overlap(target, s, at(1, 0, 0))
			w.Closest(target, up, 10)
			w.Cast(target, s, at(-1, 0, 0), east, 10)
			a, b := a, b
			w.TimeOfImpact(&a, &b, 1)
		}); n != 0 {
			t.Errorf("seed %d: %v allocations", seed, n)
		}
	}
}
