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
	s.Out.Events = buffer.Reserve(s.Out.Events, len(s.Graph.TravelRatio)/8)
	outcomes := s.Graph.Outcomes
	for i := len(s.Out.Joints); i < len(outcomes); i++ {
		if outcomes[i] != 0 {
			// A pair's manifolds are neighbours, and make one event between them.
			p := &s.Pairs.All[s.graph.owners[i]]
			rest := int(p.First+int32(p.Count)-s.Graph.Edges[i].Row) - 1
			s.raiseContactEvents(p, outcomes[i:i+1+rest])
			i += rest
		}
	}
}

// breakJoints removes the joints whose load was too much, and reports whether there were any.
func (s *update) breakJoints() (broke bool) {
	for i, outcome := range s.Graph.Outcomes[:len(s.Out.Joints)] {
		if outcome == graph.Broken {
			s.EndJoint(s.graph.owners[i], sim.JointBroke)
			broke = true
		}
	}
	return broke
}

// raiseContactEvents takes the outcomes of a pair's last manifolds.
func (s *update) raiseContactEvents(p *pair.Pair, outcomes []graph.Outcome) {
	manifolds := s.Pairs.ManifoldsOf(p)
	touching := false
	for i := range manifolds {
		touching = touching || manifolds[i].Report.Touching != 0
	}
	s.SetTouching(p, touching)

	var hardest *kernel.Manifold
	for i, outcome := range outcomes {
		m := &manifolds[len(manifolds)-len(outcomes)+i]
		if outcome&graph.Hit != 0 && (hardest == nil || m.Report.Pushed > hardest.Report.Pushed) {
			hardest = m
		}
	}
	if hardest != nil {
		s.Emit(sim.Hit, p.A, p.B).Contact = s.ContactOf(p, hardest)
	}
}
