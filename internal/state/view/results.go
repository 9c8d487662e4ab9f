package view

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Step is what went into the simulation and what came out.
type Step struct {
	// Number counts the steps before it.
	Number   uint64
	Commands sim.Batch
	Result   sim.Result
	// Ahead is set if the commands were only applied. The features' parts of the result are then stale.
	Ahead bool
}

// Queued yields the commands that came through the queue and were not refused.
func (s *Step) Queued(yield func(*sim.Command) bool) {
	for i := range s.Commands.Commands {
		if c := &s.Commands.Commands[i]; c.Queued && !c.Refused && !yield(c) {
			return
		}
	}
}

// Take brings a step into the view, and empties its commands.
func (v *View) Take(s *Step) {
	defer v.Publishing.Begin().End()
	v.taking = true
	v.history.note(&s.Commands)
	// New things come first and removals last, so that every event has its tags.
	v.Bodies.showCommands(s)
	v.Bodies.showResults(s)
	for _, t := range v.Tables {
		t.Show(s)
	}
	v.raiseAll(s)
	for _, t := range v.Tables {
		t.Confirm(s)
	}
	for _, c := range s.Commands.Commands {
		if c.Op == sim.Remove && !c.Refused {
			v.Bodies.free(v.Bodies.Find(c.ID))
		}
	}
	if s.Commands.LoadsLevel() {
		s.Result.Events, v.Events.burst = nil, true
	}
	v.collector.stale = v.collector.stale || len(s.Commands.Commands) > 0
	v.Collect(false)
	s.Commands.Reset()
	v.taking = false
}

// showCommands shows the commands that came through the queue. The owner's have shown from the start.
func (b *Bodies) showCommands(s *Step) {
	for c := range s.Queued {
		switch c.Op {
		case sim.Spawn:
			b.show(c.ID, *sim.Spawn.Value(&s.Commands, c))
			b.noteMoved(b.Find(c.ID))
			b.Made(c.ID)
		case sim.Teleport, sim.Rotate, sim.Configure:
			b.showEdit(s, c)
		default:
			if b.ShowingOther != nil {
				b.ShowingOther(s, c)
			}
		}
	}
}

func (b *Bodies) showEdit(s *Step, c *sim.Command) {
	r := b.Shown(c.ID)
	if r == nil {
		return
	}
	if b.Editing(r.item()); r.Gone {
		return
	}
	b.statics.Lock()
	switch m := b.motions.At(r.ID.Slot()); {
	case c.Op == sim.Teleport && s.Number >= m.PoseFrom:
		r.show(s.Number, components.Transform(sim.PoseOf(*sim.Teleport.Value(&s.Commands, c))), m)
		m.MovedAt = 0
	case c.Op == sim.Rotate && s.Number >= max(m.PoseFrom, m.RotationFrom):
		r.Transform.Rotation = sim.UnitRotation(*sim.Rotate.Value(&s.Commands, c))
	case c.Op == sim.Configure && s.Number >= m.PropertiesFrom:
		p := sim.Configure.Value(&s.Commands, c)
		if r.RigidBody, r.Collider = p.RigidBody, p.Collider; r.RigidBody.Type == components.Static {
			m.Velocity = components.Velocity{}
		}
	}
	b.touch(r)
	b.statics.Unlock()
	b.noteMoved(r)
	b.Edited(r.item())
}
