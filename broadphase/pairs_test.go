package broadphase

import (
	"fmt"
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
)

func TestCurveVisitsEachCellFromANeighbour(t *testing.T) {
	const side = cellsASide
	cells, strides := make([]*geom.Vec3, side*side*side), newStrides()
	for i := range uint32(len(cells)) {
		x, y, z := i%side, i/side%side, i/side/side
		cells[strides.place(x, y, z)] = &geom.Vec3{X: float32(x), Y: float32(y), Z: float32(z)}
	}
	for i, cell := range cells[1:] {
		if cell == nil || cell.Sub(*cells[i]).LengthSq() != 1 {
			t.Fatalf("place %d is %v, after %v", i+1, cell, cells[i])
		}
	}
}

func allPairs(tree *Tree, partners *[GroupCount]Groups) (pairs [][2]int32) {
	for part := range tree.Parts() {
		tree.EachPair(part, partners, func(a, b int32) { pairs = append(pairs, [2]int32{min(a, b), max(a, b)}) })
	}
	slices.SortFunc(pairs, func(a, b [2]int32) int { return slices.Compare(a[:], b[:]) })
	return pairs
}

func TestPairsAndGroupsMatchBruteForce(t *testing.T) {
	partners := [GroupCount]Groups{0b011, 0b001, 0b100}
	var tree Tree
	for round := range 12 * len(populations) {
		r, draw := seeded(uint64(round)), populations[round%len(populations)].draw
		entries, groups := make([]Entry, []int{0, 1, 7, 60, 300, 700}[round/len(populations)%6]), map[int32]Group{}
		change := func(e *Entry) {
			e.Box, groups[e.ID] = draw(r), Group(r.IntN(4))
			e.Group = groups[e.ID]
		}
		for i := range entries {
			entries[i].ID = int32(3 * i)
			change(&entries[i])
		}
		tree.Load(entries)
		for pass := range 2 * len(entries) * r.IntN(2) * r.IntN(6) {
			e := &entries[pass%len(entries)]
			change(e)
			tree.SetGroup(e.ID, e.Group)
			tree.Set(e.ID, e.Box)
		}
		tree.Optimize()

		var want [][2]int32
		for i, a := range entries {
			unwanted := func(id int32) bool { return partners[groups[a.ID]]&groups[id].Only() == 0 }
			var near []int32
			for j, b := range entries {
				if a.Box.Overlaps(b.Box) && !unwanted(b.ID) {
					if near = append(near, b.ID); j > i {
						want = append(want, [2]int32{a.ID, b.ID})
					}
				}
			}
			got := slices.DeleteFunc(tree.AppendOverlapsAmong(nil, a.Box, partners[groups[a.ID]]), unwanted)
			if slices.Sort(got); !slices.Equal(got, near) {
				t.Fatalf("round %d: id %d overlaps %v, want %v", round, a.ID, got, near)
			}
		}
		got := slices.DeleteFunc(allPairs(&tree, &partners), func(p [2]int32) bool { return partners[groups[p[0]]]&groups[p[1]].Only() == 0 })
		if !slices.Equal(got, want) || tree.Len() != len(entries) {
			t.Fatalf("round %d: %d pairs of %d boxes, want %d of %d", round, len(got), tree.Len(), len(want), len(entries))
		}

		var visited []int32
		from, dir := draw(r), within(r, 1).Normalize()
		tree.Cast(from, dir, 10, func(id int32) float32 { visited = append(visited, id); return 10 })
		listed := tree.AppendCastAmong(nil, from, dir, 10, AllGroups)
		if !slices.Equal(slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(visited))) {
			t.Fatalf("round %d: a cast lists %v, and visits %v", round, listed, visited)
		}
	}
}

func TestUnwantedCrowdIsNotVisited(t *testing.T) {
	const crowd, wanted = 5000, 2500
	var tree Tree
	var grid Grid
	box := cube(geom.Vec3{}, 1)
	for id := range int32(crowd) {
		group := Group(1 + bit(id == wanted))
		tree.SetGroup(id, group)
		tree.Set(id, box)
		grid.SetInGroup(id, box, group)
	}
	tree.Optimize()
	among := Group(2).Only()
	for name, got := range map[string][]int32{
		"tree": tree.AppendOverlapsAmong(nil, box, among), "grid": grid.AppendOverlapsAmong(nil, box, among),
		"cast": tree.AppendCastAmong(nil, box, geom.V(1, 0, 0), 1, among),
	} {
		if !slices.Contains(got, wanted) || len(got) > cellCapacity+2*width {
			t.Errorf("the %s gives %d ids", name, len(got))
		}
	}
	if pairs := allPairs(&tree, &[GroupCount]Groups{1: 0b100, 2: 0b010}); len(pairs) < crowd-1 || len(pairs) > width*crowd {
		t.Errorf("%d pairs were visited", len(pairs))
	}
}

func scattered(count int) []Entry {
	r, entries := seeded(1), make([]Entry, count)
	for i := range entries {
		entries[i] = Entry{Box: cube(within(r, 50), 1), ID: int32(i)}
	}
	return entries
}

func TestLoadIsNotSpoiltByFarBoxes(t *testing.T) {
	entries := scattered(4000)
	entries[0].Box, entries[1].Box, entries[2].Box = cube(geom.V(0, -1e7, 0), 1), cube(geom.V(1e12, 0, 0), 1), cube(geom.Vec3{}, infinity())
	var tree Tree
	tree.Load(entries)
	leavesMet, probe := 0, cube(geom.Vec3{}, 1)
	tree.Walk(func(box geom.AABB, depth int) { leavesMet += bit(depth == 3 && box.Overlaps(probe)) })
	if leavesMet == 0 || leavesMet > 12 {
		t.Errorf("a small box meets %d of 500 leaves", leavesMet)
	}
}

func BenchmarkTreeLoadAndPairs(b *testing.B) {
	var tree Tree
	entries, partners := scattered(5000), [GroupCount]Groups{1}
	for _, pairs := range []bool{false, true} {
		b.Run(fmt.Sprint("pairs=", pairs), func(b *testing.B) {
			for b.Loop() {
				tree.Load(entries)
				for part := range tree.Parts() * bit(pairs) {
					tree.EachPair(part, &partners, func(_, _ int32) {})
				}
			}
			reportEach(b, len(entries), "ns/box")
		})
	}
}
