package joint

import (
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Record is a joint as the game last saw or set it.
type Record struct {
	Spec
	// saved is up to date only in a snapshot.
	saved State
}

// State is what a joint did in the latest step in which it was awake.
type State struct {
	Coordinate    float32
	Force, Torque geom.Vec3
}

// Records are the joints as the game sees them.
type Records struct {
	view.Records[Record]
	// states is a column of its own, by slot, since every step writes all of it.
	states buffer.Paged[State]
	// showing holds the states that the workers are copying.
	showing  []graph.JointState
	showTask func(worker, block int)
}

// NewRecords returns those of an empty view.
func NewRecords(v *view.View) view.Table {
	return &Records{Records: view.NewRecords[Record](v, IDs)}
}

// RecordsOf returns a view's joints.
func RecordsOf(v *view.View) *Records { return sim.Find[*Records](v.Tables) }

// CheckBodies refuses a joint that names a body for which exists is false.
func (spec *Spec) CheckBodies(exists func(body.ID) bool) error {
	switch {
	case !exists(spec.B):
		return fmt.Errorf("Joint.B is %#x: %w", uint64(spec.B), sim.BodyIDs.Missing)
	case spec.A != 0 && !exists(spec.A):
		return fmt.Errorf("Joint.A is %#x: %w", uint64(spec.A), sim.BodyIDs.Missing)
	}
	return nil
}

func (r *Records) showsBody(id body.ID) bool { return r.View.Bodies.Shown(id) != nil }

// Make makes a joint.
func (r *Records) Make(spec Spec) (body.ID, error) {
	if err := spec.CheckBodies(r.showsBody); err != nil {
		return 0, err
	}
	id, err := view.Make(r.View, Add, spec)
	if err == nil {
		r.add(id, spec)
	}
	return id, err
}

func (r *Records) add(id body.ID, spec Spec) {
	r.Add(id, Record{Spec: spec})
	*r.State(id) = State{}
}

// State returns that of a joint which exists.
func (r *Records) State(id body.ID) *State { return r.states.At(id.Slot()) }

// Set changes one.
func (r *Records) Set(e *view.Entry[Record], spec Spec) error {
	if err := spec.CheckBodies(r.showsBody); err != nil {
		return err
	}
	if err := view.Send(r.View, Set, e.ID, spec); err != nil {
		return err
	}
	e.Value.Spec, e.From = spec, r.View.Submitted
	r.Edited(e.Item)
	return nil
}

// Remove removes one. Its entry stays until the simulation has confirmed that.
func (r *Records) Remove(e *view.Entry[Record]) {
	Remove.Add(&r.View.Pending, e.ID, sim.None{})
	r.Hide(e, view.ByOwner)
}

// Show takes in the joints that came through the queue, and every joint's load.
func (r *Records) Show(s *view.Step) {
	for i := range s.Commands.Commands {
		switch c := &s.Commands.Commands[i]; {
		case !c.Queued || c.Refused:
		case c.Op == Add:
			r.add(c.ID, *Add.Value(&s.Commands, c))
			r.Made(c.ID)
		case c.Op == Set && r.Shown(c.ID) != nil:
			e := r.Shown(c.ID)
			if r.Editing(e.Item); !e.Gone && s.Number >= e.From {
				e.Value.Spec = *Set.Value(&s.Commands, c)
				r.Edited(e.Item)
			}
		}
	}
	if !s.Ahead {
		r.showStates(sim.PartOf[result](&s.Result.Parts).states)
	}
}

func (r *Records) showStates(states []graph.JointState) {
	const block = 1024
	if len(states) == 0 {
		return
	}
	if r.showTask == nil {
		r.showTask = func(_, index int) {
			first, end := buffer.Block(len(r.showing), block, index)
			for _, state := range r.showing[first:end] {
				*r.states.Peek(state.Slot) = State{state.Coordinate, state.Force, state.Torque}
			}
		}
	}
	r.states.Cover(r.Slots())
	r.showing = states
	r.View.SharePublishing(buffer.Blocks(len(states), block), r.showTask)
	r.showing = nil
}

// Explain tags the event that ends a joint, and frees the joint.
func (r *Records) Explain(e *view.Event) {
	e.JointTag = r.Tag(e.Joint)
	r.Free(e.Joint, view.BySimulation)
}

// Confirm frees the joints that were removed, and those that came too late for their bodies.
func (r *Records) Confirm(s *view.Step) {
	for i := range s.Commands.Commands {
		switch c := &s.Commands.Commands[i]; {
		case c.Op == Remove && !c.Refused:
			r.Free(c.ID, view.ByQueue)
		case c.Op == Add && c.Refused:
			spec := Add.Value(&s.Commands, c)
			r.View.Raise(s.Number, &sim.Event{Kind: sim.JointLost, A: spec.A, B: spec.B, Joint: c.ID})
		}
	}
}

// ShiftOrigin moves the frames that are fixed to the world.
func (r *Records) ShiftOrigin(to geom.Vec3) {
	r.Entries(func(e *view.Entry[Record]) {
		if !e.Gone && e.Value.A == 0 {
			e.Value.shift(to)
			r.Edited(e.Item)
		}
	})
}

// Capture copies the records, with their states.
func (r *Records) Capture(to *sim.Parts) {
	r.Entries(func(e *view.Entry[Record]) { e.Value.saved = *r.State(e.ID) })
	r.Records.Capture(to)
}

// Restore undoes Capture.
func (r *Records) Restore(from *sim.Parts) {
	r.Records.Restore(from)
	r.Entries(func(e *view.Entry[Record]) { *r.State(e.ID) = e.Value.saved })
}

// Code codes the records' section.
func (r *Records) Code(c *sim.Codec, s *view.Saved) {
	r.CodeEntries(c, s, "joint", func(c *sim.Codec, j *Record) {
		j.code(c)
		c.Within("the coordinate", math.MaxFloat32, &j.saved.Coordinate)
		c.VecWithin("the load", math.MaxFloat32, &j.saved.Force, &j.saved.Torque)
	})
}

// Audit checks the saved records against the saved links.
func (r *Records) Audit(a *view.Audit) {
	a.Account(IDs, func(yield func(body.ID) bool) {
		for _, l := range a.State.Links.All {
			yield(l.ID)
		}
	}, r.SavedItems(a))
}
