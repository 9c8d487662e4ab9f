package broadphase

import (
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

func scalarBounds(n *node) geom.AABB {
	var all node
	all.vacate(0)
	for lane := range width {
		box := n.box(lane)
		all.grow(0, &box)
	}
	return all.box(0)
}

// scalarCast returns the distances between which a sweep overlaps a box.
func scalarCast(s *sweep, box geom.AABB) (enter, exit float32) {
	exit = s.Limit
	for axis := range 3 {
		near, far := box.Min.At(axis)-s.Max.At(axis), box.Max.At(axis)-s.Min.At(axis)
		if !(s.NearScale.At(axis) > 0) {
			near, far = far, near
		}
		raise(&enter, near*s.NearScale.At(axis))
		lower(&exit, far*s.FarScale.At(axis))
	}
	return enter, exit
}

func scalarCost(lane, box geom.AABB) (cost float32) {
	for axis := range 3 {
		var below, above float32
		raise(&below, lane.Min.At(axis)-box.Min.At(axis))
		raise(&above, box.Max.At(axis)-lane.Max.At(axis))
		cost += below + above + float32((lane.Max.At(axis)-lane.Min.At(axis))/16)
	}
	return cost
}

func TestKernelsMatchScalarCode(t *testing.T) {
	r := seeded(3)
	for round := range 3000 {
		draw := populations[round%len(populations)].draw
		n := &node{nodeState: nodeState{groups: 1, used: laneSet(r.Uint32()), stale: laneSet(r.Uint32() & r.Uint32())}}
		for lane := range width {
			box := draw(r)
			n.setBox(lane, &box)
			n.entries[lane] = r.Int32()
		}
		box := draw(r)
		var s sweep
		s.start(&box, within(r, 1).Mul(geom.V(float32(r.IntN(2)), 1, float32(r.IntN(2)))).Normalize(), 20*r.Float32())
		var hits kernel.CastHits
		var costs kernel.BoxCosts
		kernel.CastBoxes(&n.boxes, &s.BoxCast, &hits)
		kernel.GrowBoxes(&n.boxes, (*kernel.Box)(&box), &costs)

		var want []int32
		for lane := range width {
			if n.used.has(lane) && (n.stale.has(lane) || n.box(lane).Overlaps(box)) {
				want = append(want, n.entries[lane])
			}
			if enter, exit := scalarCast(&s, n.box(lane)); hits.Distance[lane] != enter || laneSet(hits.Met).has(lane) != (enter <= exit) {
				t.Fatalf("round %d, lane %d: the cast gives %+v, want %v to %v", round, lane, hits, enter, exit)
			}
			if got, cost := costs.Cost[lane], scalarCost(n.box(lane), box); got != cost && (got == got || cost == cost) {
				t.Fatalf("round %d, lane %d: the cost is %v, want %v", round, lane, got, cost)
			}
		}
		var out found
		if got := out[:overlapping([]node{*n}, []int32{0}, &box, AllGroups, &out)]; !slices.Equal(got, want) {
			t.Fatalf("round %d: overlapping gives %v, want %v", round, got, want)
		}
		var bounds geom.AABB
		if unite(n, &bounds); bounds != scalarBounds(n) {
			t.Fatalf("round %d: unite gives %v, want %v", round, bounds, scalarBounds(n))
		}
	}
}
