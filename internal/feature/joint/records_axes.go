package joint

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Axes returns those of a joint.
func (r *Records) Axes(id body.ID) (axes components.JointAxes) {
	if e := r.axes.Find(id); e != nil {
		axes = e.Value
	}
	return axes
}

// SetAxes changes them.
func (r *Records) SetAxes(e *view.Entry[Record], axes *components.JointAxes) error {
	if err := CheckAxesFor(e.Value.Def.Type, axes); err != nil {
		return err
	}
	if err := view.Send(r.View, SetAxes, e.ID, *axes); err != nil {
		return err
	}
	r.axes.Add(e.ID, *axes).From = r.View.Submitted
	r.Edited(e.Item)
	return nil
}

// showAxes takes in axes that came through the queue.
func (r *Records) showAxes(s *view.Step, c *sim.Command) {
	e := r.Shown(c.ID)
	r.Editing(e.Item)
	if own := r.axes.Find(c.ID); !e.Gone && (own == nil || s.Number >= own.From) {
		r.axes.Add(c.ID, *SetAxes.Value(&s.Commands, c))
		r.Edited(e.Item)
	}
}

// codeAxes codes the end of the records' section, which is left out if no joint has axes.
func (r *Records) codeAxes(c *sim.Codec, s *view.Saved) {
	some := c.Reading && len(c.Data) > 0
	r.axes.Each(func(view.Item) { some = some || !c.Reading })
	if some {
		r.axes.CodeEntries(c, s, "joint with axes", codeAxes)
	}
}

func (r *Records) auditAxes(a *view.Audit) {
	joints := r.SavedEntries(a)
	for t := range r.axes.SavedItems(a) {
		for len(joints) > 0 && joints[0].ID.Slot() < t.ID.Slot() {
			joints = joints[1:]
		}
		if len(joints) == 0 || joints[0].ID != t.ID {
			a.Fail("joint %#x has axes, but is gone", uint64(t.ID))
		}
	}
}
