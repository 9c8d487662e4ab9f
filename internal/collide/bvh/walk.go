package bvh

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// Visitor is handed an item, and returns the limit that still matters, or Stop.
type Visitor func(item int) float32

// Guide stands in for the path's own test where a subtree is small beside the moving box, which
// then says little about what is inside it.
type Guide struct {
	// Rank returns a bound from below on the rank of anything in a box. A rank is what the limit
	// counts: t for a moving box, and less than 0 if that is to come before the start.
	Rank func(box geom.AABB) float32
	// Small is the longest side of a box that is worth ranking.
	Small float32
	// Items says that an item holds enough to be worth ranking too.
	Items bool
}

// Walk visits the items whose boxes a path meets, and lowers its limit as the visitor says. A still
// box visits them in rising order. A moving one visits the children of each node from near to far.
func (t *Tree) Walk(p *Path, visit Visitor) {
	if p.moving {
		t.ranked(0, p, nil, visit)
	} else {
		t.overlapping(0, p, visit)
	}
}

// WalkGuided is Walk with the children of each node in order of rank, and without those that rank
// beyond the limit.
func (t *Tree) WalkGuided(p *Path, guide *Guide, visit Visitor) { t.ranked(0, p, guide, visit) }

func (t *Tree) overlapping(at int32, p *Path, visit Visitor) {
	n := &t.nodes[at]
	var hits kernel.BoxHits
	kernel.OverlapBoxes(&n.boxes, &p.box, &hits)
	for met := hits.Met; met != 0 && p.limit != Stop; met &= met - 1 {
		if child := n.children[firstLane(met)]; child < 0 {
			p.Shorten(visit(int(^child)))
		} else if child > 0 {
			t.overlapping(child, p, visit)
		}
	}
}

func (t *Tree) ranked(at int32, p *Path, guide *Guide, visit Visitor) {
	n := &t.nodes[at]
	var hits kernel.CastHits
	if p.moving {
		kernel.CastBoxes(&n.boxes, &p.cast, &hits)
	} else {
		var still kernel.BoxHits
		kernel.OverlapBoxes(&n.boxes, &p.box, &still)
		hits.Met = still.Met
	}
	var guided uint8
	if guide != nil {
		guided = guide.rank(n, &hits)
	}
	for met := hits.Met; met != 0 && p.limit != Stop; {
		lane := nearest(&hits.Distance, met)
		met &^= 1 << lane
		child, rank := n.children[lane], hits.Distance[lane]
		switch {
		case rank > p.cast.Limit || rank > p.limit && guided>>lane&1 != 0:
		case child < 0:
			p.Shorten(visit(int(^child)))
		case child > 0:
			t.ranked(child, p, guide, visit)
		}
	}
}

// rank replaces the distances of a node's small children, and returns their lanes.
func (g *Guide) rank(n *node, hits *kernel.CastHits) (guided uint8) {
	low, high := &n.boxes.Min, &n.boxes.Max
	for met := hits.Met; met != 0; met &= met - 1 {
		lane := firstLane(met)
		if child := n.children[lane]; (child > 0 || child < 0 && g.Items) &&
			high.X[lane]-low.X[lane] < g.Small && high.Y[lane]-low.Y[lane] < g.Small && high.Z[lane]-low.Z[lane] < g.Small {
			hits.Distance[lane] = g.Rank(n.box(lane))
			guided |= 1 << lane
		}
	}
	return guided
}

func firstLane(lanes uint8) int { return bits.TrailingZeros8(lanes) % width }

// nearest returns the first of the lanes that have the least rank.
func nearest(ranks *kernel.Lanes, lanes uint8) int {
	best := firstLane(lanes)
	for lanes &= lanes - 1; lanes != 0; lanes &= lanes - 1 {
		if lane := firstLane(lanes); ranks[lane] < ranks[best] {
			best = lane
		}
	}
	return best
}
