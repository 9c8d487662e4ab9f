package systems

import (
	"github.com/archipelago-physics/archipelago/internal/buffer"
	"github.com/archipelago-physics/archipelago/internal/graph"
	"github.com/archipelago-physics/archipelago/internal/kernel"
	"github.com/archipelago-physics/archipelago/internal/pair"
	"github.com/archipelago-physics/archipelago/internal/sim"
)

// raiseEvents turns the edges' outcomes into events, in the edges' order. It reports whether a joint broke.
func (s *update) raiseEvents() (broke bool) {
	s.Out.Events = buffer.Reserve(s.Out.Events, len(s.Graph.Haste))
	outcomes, owners := s.Graph.Outcomes, s.graph.owners
	for i := 0; i < len(outcomes); i++ {
		switch outcome := outcomes[i]; outcome {
		case 0:
		case graph.Broken:
			s.EndJoint(owners[i], sim.JointBroke)
			broke = true
		default:
			// A pair's manifolds are neighbours, and make one event between them.
			p := &s.Pairs.All[owners[i]]
			rest := int(p.First+int32(p.Count)-s.Graph.Edges[i].Row) - 1
			s.raiseContactEvents(p, outcomes[i:i+1+rest])
			i += rest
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

// reportJoints adds the solved joints' coordinates and mean loads to the result.
func (s *update) reportJoints() {
	t := &s.Graph.Tuning
	toForce := t.PerSubstep * t.PerSubstep / t.Substeps
	s.Out.Joints = buffer.Resize(s.Out.Joints, len(s.Joints.Active))
	for i, slot := range s.Joints.Active {
		row := &s.Joints.Rows[slot]
		s.Out.Joints[i] = sim.JointState{
			ID: s.Joints.All[slot].ID, Coordinate: row.Coordinate,
			Force: row.Force.Scale(toForce), Torque: row.Torque.Scale(toForce),
		}
	}
}
