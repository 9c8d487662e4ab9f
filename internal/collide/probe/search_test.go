package probe

import (
	"math"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// hills returns a heightfield of 1 m cells about the origin, which rises and falls by height.
func hills(side int, height float64) *solid.Shape {
	heights := make([][]float32, side+1)
	for z := range heights {
		heights[z] = make([]float32, side+1)
		for x := range heights[z] {
			heights[z][x] = float32(height * math.Sin(0.3*float64(x)) * math.Sin(0.2*float64(z)))
		}
	}
	field := must(solid.NewHeightfield(solid.HeightfieldDef{Heights: heights, CellX: 1, CellZ: 1}))
	return must(solid.NewTransformed(field, at(-float32(side)/2, 0, -float32(side)/2)))
}

// vastQuery is a query whose bounds hold most of a level.
type vastQuery struct {
	name string
	run  func() (Hit, bool)
	// The hit's distance lies between these. They are negative for a miss.
	least, most float32
	// work is the most boxes and pieces that it may look at.
	work int
}

// vastQueries asks about a level within 1 m of y = 0, with shapes of the given radius.
func vastQueries(w *Workspace, level *solid.Shape, r float32) []vastQuery {
	ball, slab := must(solid.NewSphere(r)), must(solid.NewBox(geom.V(r, 2, r)))
	pole := must(solid.NewCapsule(1, r))
	leaning := geom.Pose{Position: geom.V(0, float32(0.71*r)+3, 0), Rotation: geom.AxisAngle(geom.V(1, 0, 1), math.Pi/4)}
	overlap := func(s *solid.Shape, pose geom.Pose) func() (Hit, bool) {
		return func() (Hit, bool) { return w.Overlap(level, s, pose) }
	}
	cast := func(s *solid.Shape, pose geom.Pose, dir geom.Vec3) func() (Hit, bool) {
		return func() (Hit, bool) { return w.Cast(level, s, pose, dir, infinity) }
	}
	ground := still(level)
	sweep := func(s *solid.Shape, pose geom.Pose, move geom.Vec3) func() (Hit, bool) {
		path := sweepFrom(s, pose, move, up)
		return func() (Hit, bool) { return Hit{}, w.Meets(&ground, &path) }
	}
	planes := func() (hit Hit, ok bool) {
		w.EachPlane(level, ball, at(0, r-5, 0), func(_ geom.Vec3, depth float32) { hit.Distance, ok = max(hit.Distance, depth), true })
		return hit, ok
	}
	const few = 3000
	rim := few + int(150*r) // a buried shape that hits nothing must try the pieces that cross its surface
	return []vastQuery{
		{"overlap, buried", overlap(ball, at(0, 0, 0)), 0, 0, 200},
		{"overlap, dipping", overlap(ball, at(0, r-1.5, 0)), 0, 0, 200},
		{"overlap, off the edge", overlap(ball, at(level.LocalBounds().Max.X+0.72*r, 0.72*r, 0)), -1, -1, 200},
		{"closest", func() (Hit, bool) { return w.Closest(level, geom.V(0, r, 0), infinity) }, r - 1, r + 1, few},
		{"ball down", cast(ball, at(0, r+10, 0), up.Neg()), 9, 11, few},
		{"ball aslant", cast(ball, at(0, r+10, 0), geom.V(0.8, -0.6, 0)), 15, 19, few},
		{"pole down", cast(pole, leaning, up.Neg()), 1, 5, few},
		{"buried ball down", cast(ball, at(0, 2, 0), up.Neg()), 0, 0, few},
		{"buried ball up", cast(ball, at(0, 2, 0), up), -1, -1, rim},
		{"sunken ball down", cast(ball, at(0, -r/2, 0), up.Neg()), -1, -1, rim},
		{"buried slab down", cast(slab, at(0, 1.5, 0), up.Neg()), 0, 0, few},
		{"planes", planes, 4, 6, few},
		{"turning slab through", sweep(slab, at(0, 12, 0), up.Scale(-24)), 0, 0, few},
		{"turning slab over", sweep(slab, at(0, 12, 0), geom.V(r, -8, 0)), -1, -1, few},
		{"slab down", cast(slab, at(0, 12, 0), up.Neg()), 9, 10.001, few},
	}
}

func TestVastQueriesStopEarlyAndAllocateNothing(t *testing.T) {
	var w Workspace
	w.Reserve()
	for name, level := range map[string]*solid.Shape{
		"plain": hills(1000, 0), "hills": hills(1000, 1), "mesh": gridFloor(200, 5, geom.Identity()),
	} {
		for _, q := range vastQueries(&w, level, 300) {
			var hit Hit
			var ok bool
			if n := testing.AllocsPerRun(4, func() { hit, ok = q.run() }); n != 0 || w.search.work > q.work {
				t.Errorf("%s, %s: %v allocations, and %d boxes and pieces: want at most %d", name, q.name, n, w.search.work, q.work)
			}
			if ok != (q.least >= 0) || ok && (hit.Distance < q.least || hit.Distance > q.most) {
				t.Errorf("%s, %s: got %+v, %v, want a distance from %v to %v", name, q.name, hit, ok, q.least, q.most)
			}
		}
	}
	if cap(w.targets) > 64 || cap(w.rests) > 2*maxRests {
		t.Errorf("the workspace grew to %d pieces and %d rests", cap(w.targets), cap(w.rests))
	}
}

// The shapes are large beside the cells, so that the guides decide what is searched.
func TestGuidedQueriesAgreeWithAllPairs(t *testing.T) {
	var w Workspace
	field := hills(32, 1)
	levels := []*solid.Shape{field, must(solid.NewScaled(field, geom.V(-0.5, 1.5, 0.8))), gridFloor(32, 0.5, geom.AxisAngle(east, 0.2))}
	for seed := range uint64(90) {
		r := seeded(seed)
		level, s := levels[seed%3], randomSolid(r, 14)
		pose := geom.Pose{Position: geom.V(between(r, -4, 4), 40, between(r, -4, 4)), Rotation: rotation(r)}
		dir := geom.V(between(r, -0.1, 0.1), -1, between(r, -0.1, 0.1)).Normalize()
		hit, ok := w.Cast(level, s, pose, dir, infinity)
		if !ok {
			continue // a compound's pieces may all fall past the level
		}
		after := func(d float32) geom.Pose {
			return geom.Pose{Position: pose.Position.AddScaled(dir, hit.Distance+d), Rotation: pose.Rotation}
		}
		if gap := newOracle(level, s).gap(after(0), 0.01); geom.Abs(gap) > 1e-3 {
			t.Errorf("seed %d: the cast ends at a gap of %v", seed, gap)
		}
		_, before := w.Overlap(level, s, after(-0.01))
		if _, beyond := w.Overlap(level, s, after(0.01)); before || !beyond {
			t.Errorf("seed %d: overlap is %v before the hit, and %v beyond it", seed, before, beyond)
		}
		point := direction(r).Scale(between(r, 0, 30))
		if got, _ := w.Closest(level, point, infinity); geom.Abs(got.Distance-distanceTo(level, point)) > 1e-4 {
			t.Errorf("seed %d: the closest point is %v away, want %v", seed, got.Distance, distanceTo(level, point))
		}
	}
}

func TestMeetsAgreesWithSampling(t *testing.T) {
	var w Workspace
	met := 0
	for seed := range uint64(400) {
		r := seeded(seed)
		a, s := still(randomTarget(r)), randomSolid(r, 0.5)
		from := geom.Pose{Position: direction(r).Scale(4), Rotation: rotation(r)}
		b := sweepFrom(s, from, direction(r).Scale(1.5).Sub(from.Position).Scale(2), direction(r).Scale(3))
		o, least := newOracle(a.Shape, s), float32(0.2)
		for i := range 101 {
			least = o.gap(relative(&a, &b, float32(i)/100), least)
		}
		meets := w.Meets(&a, &b)
		if meets {
			met++
		}
		// A step between samples moves no point by 0.2 m.
		if meets && least > 0.1 || !meets && least < -grazeDepth {
			t.Errorf("seed %d: meets is %v, at a least gap of %v", seed, meets, least)
		}
	}
	if met < 100 || met > 350 {
		t.Errorf("%d of 400 sweeps meet", met)
	}
}

func BenchmarkVastQueries(b *testing.B) {
	var w Workspace
	for _, size := range []struct {
		name   string
		side   int
		radius float32
	}{{"300 on 1000", 1000, 300}, {"1000 on 2000", 2000, 1000}} {
		b.Run(size.name, func(b *testing.B) {
			for _, q := range vastQueries(&w, hills(size.side, 1), size.radius) {
				b.Run(q.name, func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						q.run()
					}
					b.ReportMetric(float64(w.search.work), "tests/op")
				})
			}
		})
	}
}
