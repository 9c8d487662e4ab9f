package systems

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// writeBack copies the moving bodies' poses and velocities, and the step's counts, to its result.
type writeBack struct {
	settings *sim.Settings
	bodies   *sim.Bodies
	pairs    *sim.Pairs
	graph    *graph.Graph
	out      *sim.Output
	links    *link.Table
	pool     stagePool

	// states is the part of the result that runs parallel to the awake bodies' rows.
	states []sim.BodyState
	task   func(worker, block int)
}

const stateBlock = 256

func newWriteBack(s *sim.State) *writeBack {
	w := &writeBack{
		settings: &s.Settings, bodies: &s.Bodies, pairs: &s.Pairs, links: &s.Links, graph: &s.Graph, out: &s.Out, pool: poolOf(s),
	}
	w.task = func(_, block int) {
		first, end := buffer.Block(len(w.states), stateBlock, block)
		for row := first; row < end; row++ {
			s.Bodies.Describe(&w.states[row], &s.Bodies.Of[body.Awake], row)
		}
	}
	return w
}

func (s *writeBack) update() {
	out, kinematic := s.out, s.bodies.Of[body.Kinematic].Identity
	first := len(out.Bodies)
	end := first + len(s.bodies.Of[body.Awake].Identity)
	out.Bodies = buffer.Reserve(out.Bodies, end+len(kinematic))[:end]
	s.states, out.FirstAwake = out.Bodies[first:], first
	s.pool.each(buffer.Blocks(len(s.states), stateBlock), s.task)
	for _, identity := range kinematic {
		if s.bodies.Slots[identity.Slot].Moving {
			s.out.Report(identity.Slot)
		}
	}

	for kind := range s.bodies.Of {
		out.Stats.Bodies[kind] = len(s.bodies.Of[kind].Identity)
	}
	out.Stats.Pairs, out.Stats.Joints = s.pairs.Len(), len(s.links.Active)
	out.Stats.Passes = s.settings.Substeps * (s.settings.Iterations + 1)
	out.Stats.Contacts, out.Stats.Shape = len(s.graph.Edges)-len(s.links.Active), s.graph.Shape
}
