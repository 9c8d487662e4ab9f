package broadphase

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
)

// index is what Tree and Grid share.
type index interface {
	Set(id int32, box geom.AABB)
	Remove(id int32)
	Box(id int32) (geom.AABB, bool)
	Len() int
	Clear()
	AppendOverlaps(dst []int32, box geom.AABB) []int32
	Cast(from geom.AABB, dir geom.Vec3, maxDistance float32, visit func(int32) float32)
	Walk(visit func(box geom.AABB, depth int))
}

func forBoth(t *testing.T, test func(t *testing.T, x index)) {
	t.Run("tree", func(t *testing.T) { test(t, new(Tree)) })
	t.Run("grid", func(t *testing.T) { test(t, new(Grid)) })
}

func optimize(x index) {
	if tree, ok := x.(*Tree); ok {
		tree.Optimize()
	}
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

func within(r *rand.Rand, half float32) geom.Vec3 {
	return geom.V(r.Float32()-0.5, r.Float32()-0.5, r.Float32()-0.5).Scale(2 * half)
}

func cube(center geom.Vec3, half float32) geom.AABB {
	return geom.AABB{Min: center, Max: center}.Expand(half)
}

func oddNumber(r *rand.Rand) float32 {
	inf := infinity()
	odd := []float32{0, -1 / inf, 1, -1, 2, 1e-30, -1e-30, 1e-44, 1e30, -1e30, math.MaxFloat32, -math.MaxFloat32, inf, -inf, inf - inf}
	return odd[r.IntN(len(odd))]
}

func oddBox(r *rand.Rand) geom.AABB {
	return geom.AABB{Min: geom.V(oddNumber(r), oddNumber(r), oddNumber(r)), Max: geom.V(oddNumber(r), oddNumber(r), oddNumber(r))}
}

var populations = []struct {
	name string
	draw func(r *rand.Rand) geom.AABB
}{
	{"small", func(r *rand.Rand) geom.AABB { return cube(within(r, 6), 0.3) }},
	{"same", func(*rand.Rand) geom.AABB { return cube(geom.V(1, 2, 3), 1) }},
	{"touching", func(r *rand.Rand) geom.AABB {
		corner := geom.V(float32(r.IntN(12)-6), float32(r.IntN(12)-6), float32(r.IntN(12)-6))
		return geom.AABB{Min: corner, Max: corner.Add(geom.V(float32(r.IntN(3)), 1, 1))}
	}},
	{"every size", func(r *rand.Rand) geom.AABB {
		corner := within(r, geom.Exp(8*r.Float32()))
		return geom.AABB{Min: corner, Max: corner.Add(within(r, geom.Exp(16*r.Float32()-7)).Abs())}
	}},
	{"far", func(r *rand.Rand) geom.AABB { return cube(within(r, 2000).Add(geom.V(1e9, -1e9, 0)), 200*r.Float32()) }},
	{"odd", func(r *rand.Rand) geom.AABB {
		if r.IntN(3) == 0 {
			return oddBox(r)
		}
		return cube(within(r, 3), r.Float32())
	}},
}

// oracle is the brute-force twin: a box or nil for each id.
type oracle []*geom.AABB

func (o oracle) overlaps(box geom.AABB) (ids []int32) {
	for id, b := range o {
		if b != nil && b.Overlaps(box) {
			ids = append(ids, int32(id))
		}
	}
	return ids
}

// span returns the distances between which a sweep touches a box, in double precision.
func span(from geom.AABB, dir geom.Vec3, box geom.AABB) (enter, exit float64) {
	exit = math.Inf(1)
	for axis := range 3 {
		lo := float64(box.Min.At(axis)) - float64(from.Max.At(axis))
		hi := float64(box.Max.At(axis)) - float64(from.Min.At(axis))
		if d := float64(dir.At(axis)); d != 0 {
			enter, exit = max(enter, min(lo/d, hi/d)), min(exit, max(lo/d, hi/d))
		} else if lo > 0 || hi < 0 {
			return 1, 0
		}
	}
	return enter, exit
}

func ordinary(b geom.AABB) bool { return b.Overlaps(b) && cube(geom.Vec3{}, 1e20).Contains(b) }

func sameBox(a, b geom.AABB) bool {
	same := func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) }
	for axis := range 3 {
		if !same(a.Min.At(axis), b.Min.At(axis)) || !same(a.Max.At(axis), b.Max.At(axis)) {
			return false
		}
	}
	return true
}

func checkContents(t *testing.T, x index, o oracle) {
	t.Helper()
	count := 0
	for id, want := range o {
		got, ok := x.Box(int32(id))
		if ok != (want != nil) || ok && !sameBox(got, *want) {
			t.Fatalf("Box(%d) = %v, %v; want %v", id, got, ok, want)
		}
		count += bit(ok)
	}
	if x.Len() != count {
		t.Fatalf("Len() = %d, want %d", x.Len(), count)
	}
}

func checkOverlaps(t *testing.T, x index, o oracle, box geom.AABB) {
	t.Helper()
	got := x.AppendOverlaps([]int32{-7}, box)
	slices.Sort(got)
	if want := o.overlaps(box); got[0] != -7 || !slices.Equal(got[1:], want) {
		t.Fatalf("overlaps of %v:\n got %v\nwant %v", box, got[1:], want)
	}
}

func checkCast(t *testing.T, x index, o oracle, from geom.AABB, dir geom.Vec3, limit float32) {
	t.Helper()
	visits := make([]int, len(o))
	x.Cast(from, dir, limit, func(id int32) float32 { visits[id]++; return limit })
	nearest := math.Inf(1)
	for id, box := range o {
		if visits[id] > bit(box != nil) {
			t.Fatalf("id %d with box %v was visited %d times", id, box, visits[id])
		}
		if box == nil || !ordinary(*box) || !ordinary(from) {
			continue
		}
		enter, exit := span(from, dir, *box)
		exit = min(exit, float64(limit))
		if enter <= exit {
			nearest = min(nearest, enter)
		}
		if enter <= exit && visits[id] == 0 || enter > exit*1.0001+1e-20 && visits[id] == 1 {
			t.Fatalf("cast of %v along %v for %v: %d visits to %v, met from %v to %v", from, dir, limit, visits[id], *box, enter, exit)
		}
	}
	got := math.Inf(1)
	x.Cast(from, dir, limit, func(id int32) float32 {
		if enter, exit := span(from, dir, *o[id]); ordinary(*o[id]) && ordinary(from) && enter <= min(exit, float64(limit)) {
			got = min(got, enter)
		}
		return float32(got)
	})
	if got != nearest {
		t.Fatalf("cast of %v along %v: nearest at %v, want %v", from, dir, got, nearest)
	}
}

func checkQueries(t *testing.T, x index, o oracle, r *rand.Rand, draw func(*rand.Rand) geom.AABB) {
	t.Helper()
	for range 4 {
		checkOverlaps(t, x, o, draw(r))
	}
	checkOverlaps(t, x, o, draw(r).Expand(geom.Exp(6*r.Float32())))
	checkOverlaps(t, x, o, oddBox(r))
	from := draw(r)
	if r.IntN(2) == 0 {
		from.Max = from.Min
	}
	dir := within(r, 1).Mul(geom.V(float32(r.IntN(2)), float32(r.IntN(2)), 1)).Normalize()
	checkCast(t, x, o, from, dir, []float32{0, 3, 500, math.MaxFloat32, infinity()}[r.IntN(5)])
}

func TestRandomChangesMatchBruteForce(t *testing.T) {
	for seed, p := range populations {
		t.Run(p.name, func(t *testing.T) {
			forBoth(t, func(t *testing.T, x index) {
				r, o := seeded(uint64(seed)), make(oracle, 2500)
				for round := range 150 {
					removals := []int{1, 1, 9}[round/25%3] // in ten
					for range []int{1, 20, 100, 100, 1500}[r.IntN(5)] {
						id, box := r.IntN(len(o)), p.draw(r)
						if r.IntN(10) < removals {
							x.Remove(int32(id))
							o[id] = nil
							continue
						}
						if o[id] != nil && r.IntN(4) > 0 && p.name != "same" && p.name != "touching" {
							box = o[id].Translate(within(r, 0.3))
						}
						x.Set(int32(id), box)
						o[id] = &box
					}
					if r.IntN(4) > 0 {
						optimize(x)
					}
					if round == 110 {
						x.Clear()
						clear(o)
					}
					checkStructure(t, x)
					checkContents(t, x, o)
					checkQueries(t, x, o, r, p.draw)
				}
				checkOverlaps(t, x, o, cube(geom.Vec3{}, infinity()))
				for id := range o {
					x.Remove(int32(id))
				}
				x.Walk(func(box geom.AABB, _ int) { t.Errorf("%v is left after removing everything", box) })
			})
		})
	}
}

func fill(x index, count int) oracle {
	r, o := seeded(9), make(oracle, count)
	for id := range o {
		box := cube(within(r, 8), 0.4)
		x.Set(int32(id), box)
		o[id] = &box
	}
	optimize(x)
	return o
}

func TestEmptyAndBadInput(t *testing.T) {
	forBoth(t, func(t *testing.T, x index) {
		all, nan := cube(geom.Vec3{}, infinity()), float32(math.NaN())
		never := func(id int32) float32 { t.Errorf("visited %d", id); return 1 }
		x.Set(-1, all)
		x.Remove(-1)
		x.Remove(5)
		optimize(x)
		x.Cast(all, geom.V(1, 0, 0), 1, never)
		if _, ok := x.Box(-1); ok || x.Len() != 0 || len(x.AppendOverlaps(nil, all)) != 0 {
			t.Error("it is not empty")
		}
		fill(x, 100)
		x.Cast(all, geom.V(1, 0, 0), -1, never)
		x.Cast(all, geom.V(1, 0, 0), nan, never)
		x.Cast(all, geom.V(nan, 0, 0), 1, never)
		x.Cast(cube(geom.V(0, nan, 0), 1), geom.V(1, 0, 0), 1, never)
	})
}

func TestCastStopsAndGoesNearToFar(t *testing.T) {
	forBoth(t, func(t *testing.T, x index) {
		for _, id := range seeded(1).Perm(1000) {
			x.Set(int32(id), cube(geom.V(float32(id), 0, 0), 0.4))
		}
		optimize(x)
		var visited []int32
		x.Cast(cube(geom.V(2000, 0, 0), 0), geom.V(-1, 0, 0), infinity(), func(id int32) float32 {
			visited = append(visited, id)
			return -1
		})
		if !slices.Equal(visited, []int32{999}) {
			t.Errorf("visited %v, want only the nearest", visited)
		}
	})
}

func TestWalkCoversEveryBox(t *testing.T) {
	forBoth(t, func(t *testing.T, x index) {
		o := fill(x, 500)
		var drawn []geom.AABB
		x.Walk(func(box geom.AABB, _ int) { drawn = append(drawn, box) })
		for id, box := range o {
			if !slices.ContainsFunc(drawn, func(b geom.AABB) bool { return b.Contains(*box) }) {
				t.Errorf("id %d is in nothing that was drawn", id)
			}
		}
	})
}

func TestConcurrentQueries(t *testing.T) {
	forBoth(t, func(t *testing.T, x index) {
		o := fill(x, 500)
		var group sync.WaitGroup
		for seed := range uint64(4) {
			group.Go(func() {
				r := seeded(seed)
				for range 50 {
					box := cube(within(r, 8), 4*r.Float32())
					got, swept := x.AppendOverlaps(nil, box), 0
					x.Cast(box, geom.V(0, 1, 0), 0, func(int32) float32 { swept++; return 0 })
					if slices.Sort(got); !slices.Equal(got, o.overlaps(box)) || swept != len(got) {
						t.Errorf("wrong result for %v", box)
					}
				}
			})
		}
		group.Wait()
	})
}
