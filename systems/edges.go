package systems

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
)

const edgeBlock = 1024

// listEdges lists the active joints, and then the active pairs' manifolds.
func (s *constraintGraph) listEdges() {
	blocks := buffer.Blocks(len(s.pairs.Active), edgeBlock)
	s.firstEdge = buffer.Reserve(s.firstEdge[:0], cap(s.pairs.All)/edgeBlock+1)[:blocks]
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

// edgesOf counts a pair's edges. Only a pair that is about to leave the list can have manifolds
// and no awake body.
func (s *constraintGraph) edgesOf(e *pair.Entry) int {
	if s.pairs.MayBeIdle && !s.bodies.IsAwake(e.B) {
		return 0
	}
	return int(e.Count)
}

func (s *constraintGraph) countEdges(_, block int) {
	count, entries := 0, s.entries(block)
	for i := range entries {
		count += s.edgesOf(&entries[i])
	}
	s.firstEdge[block] = count
}

func (s *constraintGraph) writeEdges(_, block int) {
	at, entries := s.firstEdge[block], s.entries(block)
	for i := range entries {
		e := &entries[i]
		for m := range s.edgesOf(e) {
			row := e.First + int32(m)
			s.graph.Edges[at], s.owners[at] = graph.Edge{A: e.A, B: e.B, Row: row, Class: s.pairs.Classes[row]}, e.Pair
			at++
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
