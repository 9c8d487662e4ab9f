package systems

import (
	"math/bits"
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
)

const edgeBlock = 1024

// listEdges lists the active joints, and then the active pairs' manifolds.
func (s *constraintGraph) listEdges() {
	blocks := buffer.Blocks(len(s.pairs.Active), edgeBlock)
	s.firstEdge = buffer.Reserve(s.firstEdge[:0], cap(s.pairs.All)/edgeBlock+1)[:blocks]
	s.bearing = buffer.Reserve(s.bearing[:0], cap(s.pairs.All)/pairBlock+1)[:buffer.Blocks(len(s.pairs.Active), pairBlock)]
	s.pool.each(blocks, s.countTask)
	total := len(s.links.Active)
	for block, count := range s.firstEdge {
		s.firstEdge[block], total = total, total+count
	}
	room := max(total, len(s.links.Active)+likelyContacts(s.pairs, s.bodies))
	s.graph.Edges, s.owners = buffer.Reserve(s.graph.Edges[:0], room)[:total], buffer.Reserve(s.owners[:0], room)[:total]
	s.pool.each(blocks, s.writeTask)
	for i, slot := range s.links.Active {
		j := &s.links.All[slot]
		s.graph.Edges[i], s.owners[i] = graph.Edge{A: j.A, B: j.B, Row: slot, Class: j.Class}, slot
	}
}

func (s *constraintGraph) entries(block int) []pair.Entry {
	first, end := buffer.Block(len(s.pairs.Active), edgeBlock, block)
	return s.pairs.Active[first:end]
}

// countEdges notes which of a block's entries have edges. Only a pair that is about to leave the list
// can have manifolds and no awake body.
func (s *constraintGraph) countEdges(_, block int) {
	count, word := 0, block*edgeBlock/pairBlock
	for entries := range slices.Chunk(s.entries(block), pairBlock) {
		var bearing uint64
		for i := range entries {
			n := entries[i].Count
			bearing, count = bearing|uint64(uint32(-n)>>31)<<(i%pairBlock), count+int(n)
		}
		for rest := bearing; rest != 0 && s.pairs.MayBeIdle; rest &= rest - 1 {
			if e := &entries[bits.TrailingZeros64(rest)]; !s.bodies.IsAwake(e.B) {
				bearing, count = bearing&^(rest&-rest), count-int(e.Count)
			}
		}
		s.bearing[word] = bearing
		word++
	}
	s.firstEdge[block] = count
}

func (s *constraintGraph) writeEdges(_, block int) {
	at, edges, owners, classes := s.firstEdge[block], s.graph.Edges, s.owners, s.pairs.Classes
	first, end := buffer.Block(len(s.bearing), edgeBlock/pairBlock, block)
	for word := first; word < end; word++ {
		for rest := s.bearing[word]; rest != 0; rest &= rest - 1 {
			e := &s.pairs.Active[word*pairBlock+bits.TrailingZeros64(rest)]
			for row := e.First; row < e.First+e.Count; row++ {
				to := &edges[at]
				to.A, to.B, to.Row, to.Class, owners[at] = e.A, e.B, row, classes[row], e.Pair
				at++
			}
		}
	}
}

// listExtras appends the contacts that belong to no pair. Their rows borrow the room behind the pairs'.
func (s *constraintGraph) listExtras() {
	g, rows := s.graph, len(s.pairs.Manifolds)
	s.pairs.ReserveRows(rows + cap(g.Extras))
	g.Manifolds, g.Edges = s.pairs.Manifolds, buffer.Reserve(g.Edges, len(g.Edges)+cap(g.Extras))
	for i := range g.Extras {
		e := &g.Extras[i]
		g.Edges = append(g.Edges, graph.Edge{A: e.A, B: e.B, Row: int32(rows + i), Class: pair.ClassOf(&e.Manifold)})
		g.Manifolds = append(g.Manifolds, e.Manifold)
	}
}
