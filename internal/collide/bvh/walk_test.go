package bvh

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
)

// touches is the oracle for a box that moves by t·dir, up to t = 1. It is exact for whole numbers.
func touches(box geom.AABB, dir geom.Vec3, other geom.AABB) bool {
	first, last := 0.0, 1.0
	for axis := range 3 {
		near := float64(other.Min.At(axis)) - float64(box.Max.At(axis))
		far := float64(other.Max.At(axis)) - float64(box.Min.At(axis))
		if d := float64(dir.At(axis)); d != 0 {
			first, last = max(first, min(near/d, far/d)), min(last, max(near/d, far/d))
		} else if near > 0 || far < 0 {
			return false
		}
	}
	return first <= last
}

func TestWalksAgreeWithAScan(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 0))
	// Whole coordinates make boxes that only just touch.
	whole := func(n int) geom.Vec3 { return geom.V(float32(r.IntN(n)), float32(r.IntN(n)), float32(r.IntN(n))) }
	for round := range 200 {
		squash := []geom.Vec3{geom.V(1, 1, 1), geom.V(1, 0, 1), geom.V(8192, 1, 1.0/128)}[round%3]
		items := make([]Item, 1+r.IntN(1+round*5))
		for i := range items {
			low := whole(20).Mul(squash)
			items[i].Bounds = geom.AABB{Min: low, Max: low.Add(whole(3).Mul(squash))}
		}
		tree := Build(items)
		for query := range 40 {
			low := whole(24).Sub(geom.V(2, 2, 2)).Mul(squash)
			box := geom.AABB{Min: low, Max: low.Add(whole(6).Mul(squash))}
			dir := whole(9).Sub(geom.V(4, 4, 4)).Mul(squash).Scale(float32(query % 2))
			var path Path
			path.Start(&box, dir, 1)
			var got, want []int
			tree.Walk(&path, func(i int) float32 {
				got = append(got, i)
				return 1
			})
			for i := range items {
				meets := touches(box, dir, items[i].Bounds)
				if meets {
					want = append(want, i)
				}
				if path.Meets(&items[i].Bounds) != meets {
					t.Fatalf("round %d: %v moving by %v meets %v: %v", round, box, dir, items[i].Bounds, !meets)
				}
			}
			if query%2 == 1 {
				slices.Sort(got)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("round %d: %v moving by %v visits %v, want %v", round, box, dir, got, want)
			}
		}
	}
}

// tiles returns a square of unit cubes, side by side.
func tiles(side int) (items []Item) {
	for i := range side * side {
		low := geom.V(float32(i%side), 0, float32(i/side))
		items = append(items, Item{Bounds: geom.AABB{Min: low, Max: low.Add(geom.V(1, 1, 1))}})
	}
	return items
}

func TestWalksGoFromNearToFar(t *testing.T) {
	items := tiles(200)
	tree := Build(items)
	var path Path
	for _, dir := range []float32{-1, 1} {
		start := geom.V(100-200*dir, 0.5, 77.5)
		path.Start(&geom.AABB{Min: start, Max: start}, geom.V(dir, 0, 0), 1000)
		visits := 0
		tree.Walk(&path, func(i int) float32 {
			visits++
			return geom.Abs(items[i].Bounds.Center().X - start.X)
		})
		if path.Limit() != 100.5 || visits > 2 {
			t.Errorf("a ray ends at %v after %d visits", path.Limit(), visits)
		}
	}

	goal, work := geom.V(31.5, 0.5, 170.5), 0
	distance := func(box geom.AABB) float32 {
		work++
		return goal.Max(box.Min).Min(box.Max).Sub(goal).Length()
	}
	everything := geom.AABB{}.Expand(1e38)
	path.Start(&everything, geom.Vec3{}, 1000)
	tree.WalkGuided(&path, &Guide{Rank: distance, Small: 1e38}, func(i int) float32 { return distance(items[i].Bounds) })
	if path.Limit() != 0 || work > 100 {
		t.Errorf("a guided search ends at %v after %d boxes", path.Limit(), work)
	}
}

func (t *Tree) depth(at int32) (deepest int) {
	for _, child := range t.nodes[at].children {
		if child > 0 {
			deepest = max(deepest, t.depth(child))
		}
	}
	return deepest + 1
}

func TestTreesAreFullAndShallow(t *testing.T) {
	growing, size := make([]Item, 20_000), float32(1e-6)
	for i := range growing {
		size *= 1.0015
		growing[i].Bounds = geom.AABB{Min: geom.V(size, 0, 0), Max: geom.V(size, 1, 1)}
	}
	for name, items := range map[string][]Item{"tiles": tiles(150), "coincident": make([]Item, 20_000), "growing": growing} {
		tree := Build(items)
		if len(tree.nodes) > len(items)/5 || tree.depth(0) > 16 {
			t.Errorf("%s: %d items take %d nodes, %d deep", name, len(items), len(tree.nodes), tree.depth(0))
		}
	}
}
