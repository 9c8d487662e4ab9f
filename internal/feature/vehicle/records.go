package vehicle

import (
	"errors"
	"fmt"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// ErrMissing is the error for a body that is no vehicle.
var ErrMissing = errors.New("no such vehicle")

// Record is a vehicle as the game last saw or set it. Entry.From is for the Model.
type Record struct {
	// Model is nil once the vehicle has been removed.
	Model    *Model
	Controls components.Controls
	Dash
	// Wheels are the record's own: a snapshot has copies.
	Wheels       []Reading
	controlsFrom uint64
}

// Records are the vehicles as the game sees them. They go by their bodies' IDs.
type Records struct {
	view.Records[Record]
	// spare is the memory for wheels that a restore hands round.
	spare [][]Reading
}

// NewRecords returns those of an empty view.
func NewRecords(v *view.View) view.Table { return &Records{Records: view.NewRecords[Record](v, nil)} }

// RecordsOf returns a view's vehicles.
func RecordsOf(v *view.View) *Records { return sim.Find[*Records](v.Tables) }

// Get returns a body's vehicle, or nil.
func (r *Records) Get(id body.ID) *Record {
	if e := r.Find(id); e != nil && e.Value.Model != nil {
		return &e.Value
	}
	return nil
}

// Set makes a body a vehicle, changes one, or with nil removes one.
func (r *Records) Set(id body.ID, m *Model) (err error) {
	if m == nil {
		err = view.Send(r.View, Remove, id, sim.None{})
	} else {
		err = view.Send(r.View, Set, id, m)
	}
	if err == nil {
		r.show(id, m).From = r.View.Submitted
	}
	return err
}

func (r *Records) show(id body.ID, m *Model) *view.Entry[Record] {
	e := r.Find(id)
	if e == nil {
		e = r.Add(id, Record{})
	}
	if e.Value.Model = m; m == nil {
		e.Value = Record{}
	} else if len(e.Value.Wheels) != len(m.Wheels) {
		e.Value.Wheels = make([]Reading, len(m.Wheels))
	}
	return e
}

// Drive sets the controls of a vehicle.
func (r *Records) Drive(id body.ID, v *Record, c components.Controls) error {
	err := v.Model.CheckGear(c.Gear)
	if err == nil {
		err = view.Send(r.View, Drive, id, c)
	}
	if err == nil {
		v.Controls, v.controlsFrom = c, r.View.Submitted
	}
	return err
}

// RemovingBody forgets the body's vehicle.
func (r *Records) RemovingBody(id body.ID) { r.Free(id, view.ByOwner) }

// Show takes in the commands that came through the queue, and the readings.
func (r *Records) Show(s *view.Step) {
	for c := range s.Queued {
		r.showCommand(s, c)
	}
	if s.Ahead {
		return
	}
	result := sim.PartOf[result](&s.Result.Parts)
	wheels := result.wheels
	for _, report := range result.reports {
		if v := r.Get(report.id); v != nil && len(v.Wheels) == report.wheels {
			v.Dash = report.dash
			copy(v.Wheels, wheels)
		}
		wheels = wheels[report.wheels:]
	}
}

func (r *Records) showCommand(s *view.Step, c *sim.Command) {
	switch c.Op {
	case Drive:
		if v := r.Get(c.ID); v != nil && s.Number >= v.controlsFrom {
			v.Controls = *Drive.Value(&s.Commands, c)
		}
	case Set, Remove:
		if e := r.Find(c.ID); r.View.Bodies.Shown(c.ID) == nil || e != nil && s.Number < e.From {
			return
		}
		var m *Model
		if c.Op == Set {
			m = *Set.Value(&s.Commands, c)
		}
		r.show(c.ID, m)
	}
}

// savedWheels is the memory for the wheels in a snapshot's records.
type savedWheels []Reading

// Capture copies the records.
func (r *Records) Capture(to *sim.Parts) {
	r.Records.Capture(to)
	all, count := sim.PartOf[savedWheels](to), 0
	for _, e := range r.Captured(to) {
		count += len(e.Value.Wheels)
	}
	*all = buffer.Reserve((*all)[:0], count)
	for i := range r.Captured(to) {
		v, first := &r.Captured(to)[i].Value, len(*all)
		*all = append(*all, v.Wheels...)
		v.Wheels = (*all)[first:]
	}
}

// Restore copies them back.
func (r *Records) Restore(from *sim.Parts) {
	r.Entries(func(e *view.Entry[Record]) { r.spare = append(r.spare, e.Value.Wheels) })
	slices.Reverse(r.spare)
	r.Records.Restore(from)
	r.Entries(func(e *view.Entry[Record]) {
		var own []Reading
		if last := len(r.spare) - 1; last >= 0 {
			own, r.spare = r.spare[last], r.spare[:last]
		}
		e.Value.Wheels, e.Value.controlsFrom = append(own[:0], e.Value.Wheels...), 0
	})
	r.spare = r.spare[:0]
}

// Code codes the records' section.
func (r *Records) Code(c *sim.Codec, s *view.Saved) {
	r.CodeEntries(c, s, "vehicle", func(c *sim.Codec, v *Record) {
		present := v.Model != nil
		if c.Flags(&present); !present {
			return
		}
		codeModel(c, &v.Model)
		codeControls(c, &v.Controls)
		v.code(c)
		wire.List(c.Coder, "wheel", &v.Wheels, func(_ *wire.Coder, w *Reading) { w.code(c) })
		if c.Err == nil && len(v.Wheels) != len(v.Model.Wheels) {
			c.Fail(fmt.Errorf("it has readings for %d of %d wheels", len(v.Wheels), len(v.Model.Wheels)))
		}
	})
}

// Audit checks that each saved record has a body.
func (r *Records) Audit(a *view.Audit) {
	for t := range r.SavedItems(a) {
		if t.Gone || !a.ShowsBody(t.ID) {
			a.Fail("body %#x has a vehicle's record, but is gone", uint64(t.ID))
		}
	}
}

// Local returns where a wheel is, in its body's axes.
func (r *Reading) Local(def *components.Wheel) geom.Pose {
	turn := geom.AxisAngle(geom.V(0, 1, 0), r.Steer).Mul(geom.AxisAngle(geom.V(1, 0, 0), r.Angle))
	return geom.Pose{Position: def.Position.Add(geom.V(0, r.Compression, 0)), Rotation: turn}
}
