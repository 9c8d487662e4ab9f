package joint

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/components"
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
	// axes has an entry for each joint that has been given any.
	axes view.Records[components.JointAxes]
}

// NewRecords returns those of an empty view.
func NewRecords(v *view.View) view.Table {
	return &Records{Records: view.NewRecords[Record](v, IDs), axes: view.NewRecords[components.JointAxes](v, nil)}
}

// RecordsOf returns a view's joints.
func RecordsOf(v *view.View) *Records { return sim.Find[*Records](v.Tables) }

// CheckEnds refuses a joint that names a body, or a gear that names a joint, for which exists is false.
func (spec *Spec) CheckEnds(exists func(*sim.IDSpace, body.ID) bool) error {
	if spec.Def.Type == components.Gear {
		if spec.A != 0 || spec.B != 0 {
			return errors.New("Joint.Type is Gear, which couples joints and not bodies: use AddGear or SetGear")
		}
		for i, id := range spec.Joints {
			if !exists(IDs, id) {
				return fmt.Errorf("the gear's %s joint is %#x: %w", ordinals[i], uint64(id), IDs.Missing)
			}
		}
		return nil
	}
	switch {
	case !exists(sim.BodyIDs, spec.B):
		return fmt.Errorf("Joint.B is %#x: %w", uint64(spec.B), sim.BodyIDs.Missing)
	case spec.A != 0 && !exists(sim.BodyIDs, spec.A):
		return fmt.Errorf("Joint.A is %#x: %w", uint64(spec.A), sim.BodyIDs.Missing)
	}
	return nil
}

var ordinals = [2]string{"first", "second"}

func (r *Records) shows(ids *sim.IDSpace, id body.ID) bool {
	if ids == IDs {
		return r.Shown(id) != nil
	}
	return r.View.Bodies.Shown(id) != nil
}

// check refuses a joint whose ends or curve the game cannot use. was is nil for a new one.
func (r *Records) check(spec *Spec, was *view.Entry[Record]) error {
	const what = "a joint: pin its vertices instead"
	err := spec.CheckEnds(r.shows)
	if _, holds := classOf(&spec.Def); holds {
		err = cmp.Or(err, r.View.Bodies.CheckRigid(spec.A, what), r.View.Bodies.CheckRigid(spec.B, what))
	}
	if err != nil {
		return err
	}
	for i, id := range spec.Joints {
		if e := r.Shown(id); e != nil && (e == was || !Meshes(e.Value.Def.Type)) {
			return fmt.Errorf("the gear's %s joint is the gear itself, or of the type %v: want a hinge or a slider", ordinals[i], e.Value.Def.Type)
		}
	}
	if was != nil && was.Value.Def.Curve == spec.Def.Curve {
		return nil
	}
	return spec.CheckCurveUsable(r.View)
}

// CheckCurveUsable refuses a curve whose handle has been given up.
func (spec *Spec) CheckCurveUsable(v *view.View) error {
	if curve := spec.Def.Curve; curve != 0 && v.Catalog.Current().Shapes.At(uint32(curve)).Removed {
		return fmt.Errorf("Joint.Curve is %d, which was given up with RemoveShape", curve)
	}
	return nil
}

// EachShape visits the paths' curves.
func (r *Records) EachShape(visit func(components.ShapeID)) {
	r.Entries(func(e *view.Entry[Record]) { visit(e.Value.Def.Curve) })
}

// free forgets a joint that the simulation no longer has.
func (r *Records) free(id body.ID, how view.Ending) {
	r.axes.Free(id, how)
	r.Free(id, how)
}

// Make makes a joint.
func (r *Records) Make(spec Spec) (body.ID, error) {
	if err := r.check(&spec, nil); err != nil {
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
	if err := r.check(&spec, e); err != nil {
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
	for c := range s.Queued {
		switch {
		case c.Op == Add:
			r.add(c.ID, *Add.Value(&s.Commands, c))
			r.Made(c.ID)
		case c.Op == SetAxes && r.Shown(c.ID) != nil:
			r.showAxes(s, c)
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
	r.free(e.Joint, view.BySimulation)
}

// Confirm frees the joints that were removed, and those that came too late for their bodies.
func (r *Records) Confirm(s *view.Step) {
	for i := range s.Commands.Commands {
		switch c := &s.Commands.Commands[i]; {
		case c.Op == Remove && !c.Refused:
			r.free(c.ID, view.ByQueue)
		case c.Op == Add && c.Refused:
			spec := Add.Value(&s.Commands, c)
			r.View.Raise(s.Number, &sim.Event{Kind: sim.JointLost, A: spec.A, B: spec.B, Joint: c.ID})
		}
	}
}

// ShiftOrigin moves the frames that are fixed to the world.
func (r *Records) ShiftOrigin(to geom.Vec3) {
	r.Entries(func(e *view.Entry[Record]) {
		if !e.Gone && e.Value.isPlaced() {
			e.Value.shift(to)
			r.Edited(e.Item)
		}
	})
}

// Capture copies the records, with their states.
func (r *Records) Capture(to *sim.Parts) {
	r.Entries(func(e *view.Entry[Record]) { e.Value.saved = *r.State(e.ID) })
	r.Records.Capture(to)
	r.axes.Capture(to)
}

// Restore undoes Capture.
func (r *Records) Restore(from *sim.Parts) {
	r.Records.Restore(from)
	r.axes.Restore(from)
	r.Entries(func(e *view.Entry[Record]) { *r.State(e.ID) = e.Value.saved })
}

// Code codes the records' section.
func (r *Records) Code(c *sim.Codec, s *view.Saved) {
	r.CodeEntries(c, s, "joint", func(c *sim.Codec, j *Record) {
		j.code(c)
		c.Within("the coordinate", math.MaxFloat32, &j.saved.Coordinate)
		c.VecWithin("the load", math.MaxFloat32, &j.saved.Force, &j.saved.Torque)
	})
	r.codeAxes(c, s)
}

// Audit checks the saved records against the saved links.
func (r *Records) Audit(a *view.Audit) {
	a.Account(IDs, func(yield func(body.ID) bool) {
		for _, l := range a.State.Links.All {
			yield(l.ID)
		}
	}, r.SavedItems(a))
	r.auditAxes(a)
}
