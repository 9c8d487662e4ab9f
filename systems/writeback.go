package systems

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// writeBack copies the moving bodies' poses and velocities, and the step's counts, to its result.
type writeBack struct {
	*sim.State
	// states is the part of the result that runs parallel to the awake bodies' rows.
	states []sim.BodyState
	task   func(worker, block int)
}

const stateBlock = 256

func newWriteBack(s *sim.State) *writeBack {
	w := &writeBack{State: s}
	w.task = func(_, block int) {
		first, end := buffer.Block(len(w.states), stateBlock, block)
		for row := first; row < end; row++ {
			s.Describe(&w.states[row], &s.Bodies.Of[body.Awake], row)
		}
	}
	return w
}

func (s *writeBack) update() {
	out, kinematic := s.Out, s.Bodies.Of[body.Kinematic].Identity
	first := len(out.Bodies)
	end := first + len(s.Bodies.Of[body.Awake].Identity)
	out.Bodies = buffer.Reserve(out.Bodies, end+len(kinematic))[:end]
	s.states = out.Bodies[first:]
	parallel(s.State, buffer.Blocks(len(s.states), stateBlock), s.task)
	for _, identity := range kinematic {
		if s.Bodies.Slots[identity.Slot].Moving {
			s.Report(identity.Slot)
		}
	}

	for kind := range s.Bodies.Of {
		out.Stats.Bodies[kind] = len(s.Bodies.Of[kind].Identity)
	}
	out.Stats.Pairs, out.Stats.Joints = s.Pairs.Len(), len(out.Joints)
	out.Stats.Passes = s.Settings.Substeps * (s.Settings.Iterations + 1)
	out.Stats.Contacts, out.Stats.Shape = len(s.Graph.Edges)-len(out.Joints), s.Graph.Shape
}
