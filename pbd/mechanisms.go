package pbd

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// mechanismEdges is about how many edges take as long as a mechanism.
const mechanismEdges = 16

// packMechanisms gives each group those of its bodies, in the graph's order.
func (p *plan) packMechanisms(g *graph.Graph) {
	groupOf := func(m graph.Mechanism) *group { return &p.groups[p.places[g.Bodies.Slots[m.Body()].Row].group] }
	for _, m := range g.Mechanisms {
		groupOf(m).mechanismCount++
	}
	p.mechanisms = buffer.Reserve(p.mechanisms[:0], cap(g.Mechanisms))[:len(g.Mechanisms)]
	rest := p.mechanisms
	for i := range p.groups {
		group := &p.groups[i]
		group.mechanisms, rest = rest[:0], rest[group.mechanismCount:]
	}
	for _, m := range g.Mechanisms {
		group := groupOf(m)
		group.mechanisms = append(group.mechanisms, m)
	}
}

// eachMechanism takes them one after another, since two may share a body.
func (r *run) eachMechanism(pass func(graph.Mechanism)) {
	for _, m := range r.group.mechanisms {
		pass(m)
	}
}

// Rows returns those of a body in the run's group.
func (r *run) Rows(slot int32) graph.Rows {
	i := r.plan.places[r.graph.Bodies.Slots[slot].Row].index
	return graph.Rows{Motion: &r.motions[i], Inverse: &r.responses[i].Inverse}
}

// Substep returns the length of the group's, in s.
func (r *run) Substep() float32 { return r.tuning.Substep }
