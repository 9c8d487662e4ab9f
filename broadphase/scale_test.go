package broadphase

import (
	"runtime"
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
)

// swarm is a lattice of cubes, of which the first few wander about inside it.
type swarm struct {
	tree           Tree
	centers, paces []geom.Vec3
	side           float32
}

const swarmSpacing, swarmHalf = 0.6, 0.37 // about 15 overlaps each, once they have mixed

func newSwarm(side, wanderers int) *swarm {
	s, r := &swarm{side: float32(float32(side) * swarmSpacing)}, seeded(5)
	for id := range side * side * side {
		s.centers = append(s.centers, geom.V(float32(id%side), float32(id/side%side), float32(id/side/side)).Scale(swarmSpacing))
		s.tree.Set(int32(id), s.box(id))
	}
	for range wanderers {
		s.paces = append(s.paces, within(r, 0.06))
	}
	s.tree.Optimize()
	return s
}

func (s *swarm) box(id int) geom.AABB { return cube(s.centers[id], swarmHalf) }

// step moves every other wanderer, starting from the first or the second.
func (s *swarm) step(round int) {
	for id := round % 2; id < len(s.paces); id += 2 {
		c := s.centers[id].Add(s.paces[id])
		if s.centers[id] = c; c.X < 0 || c.Y < 0 || c.Z < 0 || c.X > s.side || c.Y > s.side || c.Z > s.side {
			s.paces[id] = s.paces[id].Neg()
		}
		s.tree.Set(int32(id), s.box(id))
	}
	s.tree.Optimize()
}

// area is the surface of all nodes, to which the cost of a query is roughly proportional.
func area(tree *Tree) (sum float32) {
	tree.Walk(func(box geom.AABB, _ int) {
		h := box.HalfExtents()
		sum += h.Dot(geom.V(h.Y, h.Z, h.X))
	})
	return sum
}

func TestTreeStaysNearlyAsGoodAsNew(t *testing.T) {
	for _, wanderers := range []int{20, 400, 4096} {
		s := newSwarm(16, wanderers)
		for round := range 600 {
			s.step(round)
		}
		checkTree(t, &s.tree)
		var fresh Tree
		for id := range s.centers {
			fresh.Set(int32(id), s.box(id))
		}
		fresh.Optimize()
		if wear := fresh.nodes[fresh.root].wear; wear != 0 {
			t.Errorf("a tree that was filled at once was not rebuilt: wear %d", wear)
		}
		ratio := area(&s.tree) / area(&fresh)
		if t.Logf("%d wanderers: %.2f times a new tree's area", wanderers, ratio); ratio > 2 {
			t.Fail()
		}
		if allocs := testing.AllocsPerRun(2, func() {
			for round := range 20 {
				s.step(round)
			}
		}); allocs != 0 {
			t.Errorf("%d wanderers: %v allocations", wanderers, allocs)
		}
	}
}

func TestQueriesDoNotAllocate(t *testing.T) {
	var tree Tree
	var grid Grid
	fill(&tree, 2000)
	fill(&grid, 2000)
	dst, visits := make([]int32, 0, 2000), 0
	allocs := testing.AllocsPerRun(5, func() {
		for _, half := range []float32{1, 100} {
			box := cube(geom.Vec3{}, half)
			tree.AppendOverlaps(dst, box)
			grid.AppendOverlaps(dst, box)
			tree.Cast(box, geom.V(1, 0, 0), 9, func(int32) float32 { visits++; return half })
			grid.Cast(box, geom.V(1, 0, 0), 9, func(int32) float32 { visits++; return half })
		}
	})
	if allocs != 0 || visits == 0 {
		t.Errorf("%v allocations in %d visits", allocs, visits)
	}
}

func tiles(side int) *Grid {
	grid := new(Grid)
	for id := range side * side {
		center, half := geom.V(float32(id%side-side/2), 0, float32(id/side-side/2)).Scale(10), geom.V(5, 0.25, 5)
		grid.Set(int32(id), geom.AABB{Min: center.Sub(half), Max: center.Add(half)})
	}
	return grid
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestTilesTakeLittleMemory(t *testing.T) {
	before := liveBytes()
	grid := tiles(400)
	each := (liveBytes() - before) / int64(grid.Len())
	if t.Logf("%d bytes a tile", each); each >= 90 {
		t.Fail()
	}
	runtime.KeepAlive(grid)
}

func TestFloorAmongPebbles(t *testing.T) {
	var grid Grid
	r, o := seeded(2), make(oracle, 3000)
	for id := range o {
		box := cube(within(r, geom.Exp(8.5*r.Float32())).Mul(geom.V(1, 0, 1)), 0.05)
		if id == 0 {
			box = geom.AABB{Min: geom.V(-5000, -1, -5000), Max: geom.V(5000, 0, 5000)}
		}
		grid.Set(int32(id), box)
		o[id] = &box
	}
	for _, box := range o[:100] {
		checkOverlaps(t, &grid, o, box.Expand(r.Float32()))
		checkCast(t, &grid, o, box.Translate(geom.V(-1e6, 0, 0)), geom.V(1, 0, 0), infinity())
	}
}

func TestVersionGrowsWithEachChange(t *testing.T) {
	var grid Grid
	set := func() { grid.Set(1, geom.AABB{}) }
	versions := []uint64{grid.Version()}
	for _, change := range []func(){set, set, func() { grid.Remove(1) }, set, grid.Clear, set} {
		change()
		versions = append(versions, grid.Version())
	}
	if !slices.IsSorted(versions) || len(slices.Compact(slices.Clone(versions))) != len(versions) {
		t.Errorf("versions %v", versions)
	}
}
