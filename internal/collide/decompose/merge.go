package decompose

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

// union is two pieces that might become one. Its cost is a length, which rises as more is found out:
// first from the gap between them, then from their hull, and last from its excess, which is dear.
type union struct {
	a, b     int
	cost     float64
	joined   *piece
	measured bool
}

// merge joins the cheapest pair for as long as there are too many pieces, or the tolerance allows.
func (m *model) merge(pieces []*piece, limit int) []*piece {
	pieces = slices.Clone(pieces)
	queue := buffer.Heap[union]{Before: func(a, b union) bool { return a.cost < b.cost }}
	offer := func(b int) {
		for a, p := range pieces[:b] {
			if p != nil {
				gap := p.bounds.Min.Max(pieces[b].bounds.Min).Sub(p.bounds.Max.Min(pieces[b].bounds.Max)).Max(geom.Vec3{})
				queue.Push(union{a: a, b: b, cost: float64(gap.Length() / 2)})
			}
		}
	}
	for b := range pieces {
		offer(b)
	}
	for count := len(pieces); queue.Len() > 0; {
		u := queue.Pop()
		a, b := pieces[u.a], pieces[u.b]
		switch {
		case a == nil || b == nil:
		case count <= limit && u.cost > m.tolerance:
			return slices.DeleteFunc(pieces, func(p *piece) bool { return p == nil })
		case u.joined == nil:
			// What earlier hulls left out stays out, so only the rest of the allowance is left.
			lost := max(a.Shortfall, b.Shortfall)
			u.joined = m.enclose(slices.Concat(a.Vertices, b.Vertices), max(m.epsilon, float64((2*m.shortfall-lost)/2)))
			u.joined.Shortfall += lost
			// Volume that is gained within other pieces has no excess, but it would be weighed twice.
			u.cost = max(u.cost, 4*(u.joined.volume-a.volume-b.volume)/u.joined.area)
			queue.Push(u)
		case !u.measured:
			u.joined.excess = m.excess(u.joined)
			u.cost, u.measured = max(u.cost, u.joined.excess), true
			queue.Push(u)
		default:
			pieces[u.a], pieces[u.b] = nil, nil
			pieces, count = append(pieces, u.joined), count-1
			offer(len(pieces) - 1)
		}
	}
	return slices.DeleteFunc(pieces, func(p *piece) bool { return p == nil })
}
