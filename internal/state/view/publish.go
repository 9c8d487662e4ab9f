package view

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

const publishBlock = 256

// publishing is the memory for sharing out the awake bodies of a step's result.
type publishing struct {
	step   *Step
	states []sim.BodyState
	// unlisted has a bit for each state whose body is yet to be entered in a list.
	unlisted []uint64
	task     func(worker, block int)
}

// showResults writes poses and velocities, except over what the owner has written since the step began.
func (b *Bodies) showResults(s *Step) {
	b.statics.Lock()
	defer b.statics.Unlock()
	b.settle()
	// Any body may be among the others too, so only the awake ones can be shared out.
	all, first := s.Result.Bodies, s.Result.FirstAwake
	end := first + s.Result.Stats.Bodies[body.Awake]
	b.showStates(s, all[:first])
	p := &b.publishing
	p.step, p.states, p.unlisted = s, all[first:end], buffer.Resize(p.unlisted, buffer.Blocks(end-first, 64))
	b.view.SharePublishing(buffer.Blocks(len(p.states), publishBlock), p.task)
	for word, unlisted := range p.unlisted {
		for ; unlisted != 0; unlisted &= unlisted - 1 {
			b.list(b.records.At(p.states[64*word+bits.TrailingZeros64(unlisted)].ID.Slot()))
		}
	}
	p.step, p.states = nil, nil
	b.showStates(s, all[end:])
}

func (b *Bodies) showStates(s *Step, states []sim.BodyState) {
	for i := range states {
		slot := states[i].ID.Slot()
		if r := b.records.At(slot); !r.Gone {
			b.showState(s.Number, &states[i], r, b.motions.At(slot))
			b.list(r)
		}
	}
}

func (b *Bodies) list(r *Record) {
	b.touch(r)
	b.noteMoved(r)
}

// publishBlock adds no page: a body got its record and its motion when it was shown as dynamic.
func (b *Bodies) publishBlock(_, block int) {
	p := &b.publishing
	first, end := buffer.Block(len(p.states), publishBlock, block)
	clear(p.unlisted[first/64 : buffer.Blocks(end, 64)])
	for i := first; i < end; i++ {
		state := &p.states[i]
		if r := b.records.Peek(state.ID.Slot()); !r.Gone {
			b.showState(p.step.Number, state, r, b.motions.Peek(state.ID.Slot()))
			if !r.dirty || !b.observed {
				p.unlisted[i/64] |= 1 << (i % 64)
			}
		}
	}
}

func (b *Bodies) showState(step uint64, state *sim.BodyState, r *Record, m *Motion) {
	var transform *components.Transform
	var velocity *components.Velocity
	if b.Components != nil {
		transform, velocity = b.Components(r.Tag)
	}
	// A component that differs from its record holds a write that has not been taken in yet.
	if step >= m.PoseFrom && (transform == nil || *transform == r.Transform) {
		if m.MovedAt != step+1 {
			m.Previous, m.MovedAt = r.Transform, step+1
		}
		if r.show(step, state.Transform, m); transform != nil {
			*transform = r.Transform
		}
	}
	if step >= m.VelocityFrom && (velocity == nil || *velocity == m.Velocity) {
		if m.Velocity = state.Velocity; velocity != nil {
			*velocity = state.Velocity
		}
	}
	r.Asleep = state.Asleep
}

// show takes a step's pose, but keeps a rotation that the owner has set since.
func (r *Record) show(step uint64, t components.Transform, m *Motion) {
	if r.Transform.Position = t.Position; step >= m.RotationFrom {
		r.Transform.Rotation = t.Rotation
	}
}
