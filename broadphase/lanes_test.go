package broadphase

import (
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
)

func TestKernelsMatchTheirPortableTwins(t *testing.T) {
	r := seeded(3)
	same := func(a, b float32) bool { return a == b || a != a && b != b }
	for round := range 3000 {
		draw := populations[round%len(populations)].draw
		nodes := make([]node, 3)
		for i := range nodes {
			nodes[i].used = laneSet(r.Uint32())
			nodes[i].stale = laneSet(r.Uint32() & r.Uint32())
			for lane := range width {
				box := draw(r)
				nodes[i].setBox(lane, &box)
				nodes[i].entries[lane] = r.Int32()
			}
		}
		n, box := &nodes[1], draw(r)

		var got, want found
		indices := []int32{2, 0, 1}[:r.IntN(4)]
		if !slices.Equal(got[:overlapping(nodes, indices, &box, &got)], want[:overlappingPortable(nodes, indices, &box, &want)]) {
			t.Fatalf("round %d: overlapping differs", round)
		}
		var gotBounds, wantBounds geom.AABB
		unite(n, &gotBounds)
		if unitePortable(n, &wantBounds); gotBounds != wantBounds {
			t.Fatalf("round %d: unite gives %v, want %v", round, gotBounds, wantBounds)
		}
		var s sweep
		var a, b [width]float32
		s.start(&box, within(r, 1).Mul(geom.V(float32(r.IntN(2)), 1, float32(r.IntN(2)))).Normalize(), 20*r.Float32())
		if swept(n, &s, &a) != sweptPortable(n, &s, &b) || a != b {
			t.Fatalf("round %d: swept gives %v, want %v", round, a, b)
		}
		growthCosts(n, &box, &a)
		if growthCostsPortable(n, &box, &b); !slices.EqualFunc(a[:], b[:], same) {
			t.Fatalf("round %d: growthCosts gives %v, want %v", round, a, b)
		}
	}
}
