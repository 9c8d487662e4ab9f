package systems

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
)

const edgeBlock = 1024

// listEdges lists the active joints, and then the active pairs' manifolds.
func (s *constraintGraph) listEdges() {
	blocks := buffer.Blocks(len(s.Pairs.Active), edgeBlock)
	s.firstEdge = buffer.Reserve(s.firstEdge[:0], cap(s.Pairs.All)/edgeBlock+1)[:blocks]
	parallel(s.State, blocks, s.countTask)
	total := len(s.Joints.Active)
	for block, count := range s.firstEdge {
		s.firstEdge[block], total = total, total+count
	}
	// Room for the pairs that may come to touch: a stack's worth, or half of them.
	likely := max(min(s.Pairs.Len(), pairsPerBody*len(s.Bodies.Of[body.Awake].Identity)), cap(s.Pairs.All)/2)
	room := max(total, len(s.Joints.Active)+likely)
	s.Graph.Edges, s.owners = buffer.Reserve(s.Graph.Edges[:0], room)[:total], buffer.Reserve(s.owners[:0], room)[:total]
	parallel(s.State, blocks, s.writeTask)
	for i, slot := range s.Joints.Active {
		j := &s.Joints.All[slot]
		class, _ := j.Class()
		s.Graph.Edges[i], s.owners[i] = graph.Edge{A: j.A, B: j.B, Row: slot, Class: class}, slot
	}
}

func (s *constraintGraph) entries(block int) []pair.Entry {
	first, end := buffer.Block(len(s.Pairs.Active), edgeBlock, block)
	return s.Pairs.Active[first:end]
}

// edgesOf counts a pair's edges. Only a pair that is about to leave the list can have manifolds
// and no awake body.
func (s *constraintGraph) edgesOf(e *pair.Entry) int {
	if s.MayBeIdle && !s.isAwake(e.B) {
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
			s.Graph.Edges[at], s.owners[at] = graph.Edge{A: e.A, B: e.B, Row: e.First + int32(m), Class: e.Classes.At(m)}, e.Pair
			at++
		}
	}
}
