package systems

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// raiseEvents turns the contacts' outcomes into events, in the edges' order.
func (s *update) raiseEvents() {
	s.out.Events = buffer.Reserve(s.out.Events, len(s.graph.TravelRatio)/8)
	outcomes := s.graph.Outcomes[:len(s.edges.owners)]
	for i := len(s.links.Active); i < len(outcomes); i++ {
		if outcomes[i] != 0 {
			// A pair's manifolds are neighbours, and make one event between them.
			p := &s.pairs.All[s.edges.owners[i]]
			rest := int(p.First+p.Count-s.graph.Edges[i].Row) - 1
			s.raiseContactEvents(p, outcomes[i:i+1+rest])
			i += rest
		}
	}
}

// raiseContactEvents takes the outcomes of a pair's last manifolds.
func (s *update) raiseContactEvents(p *pair.Pair, outcomes []graph.Outcome) {
	manifolds := s.pairs.ManifoldsOf(p)
	s.pairs.SetTouching(p, anyTouching(manifolds))

	var hardest *kernel.Manifold
	for i, outcome := range outcomes {
		m := &manifolds[len(manifolds)-len(outcomes)+i]
		if outcome&graph.Hit != 0 && (hardest == nil || m.Report.Pushed > hardest.Report.Pushed) {
			hardest = m
		}
	}
	if hardest != nil {
		s.out.Emit(sim.Hit, p.ColliderA, p.ColliderB).Contact = s.pairs.HitOf(p, hardest)
	}
}
