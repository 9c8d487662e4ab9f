package soft

import (
	"errors"
	"fmt"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/pointset"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// ErrMissing is the error for a body that is not soft.
var ErrMissing = errors.New("no such soft body")

// Record is a soft body as the game last saw it. Its lists are its own: a snapshot has copies.
type Record struct {
	softshape.Form
	// Before holds the points one step earlier, if MovedAt is the latest step.
	Before  []geom.Vec3
	MovedAt uint64
	bounds  geom.AABB
	shape   components.ShapeID
}

// Records are the soft bodies as the game sees them. They go by their bodies' IDs. One has none, and
// the form of its shape, until its first step.
type Records struct {
	view.Records[Record]
	// standIns go by slot. Queries read them under the view's lock.
	standIns []*standIn
}

// standIn is a record's memory, and its shape for queries.
type standIn struct {
	id     body.ID
	record Record
	shape  solid.Shape
}

// NewRecords returns those of an empty view.
func NewRecords(v *view.View) view.Table {
	r := &Records{Records: view.NewRecords[Record](v, nil)}
	v.Bodies.SoftForm = func(id body.ID, shape *solid.Shape) *solid.Shape {
		if s := r.standInOf(id, shape.Soft()); s != nil {
			return &s.shape
		}
		return shape.AtRest()
	}
	return r
}

// RecordsOf returns a view's soft bodies.
func RecordsOf(v *view.View) *Records { return sim.Find[*Records](v.Tables) }

func (r *Records) standInOf(id body.ID, m *softshape.Model) *standIn {
	if slot := int(id.Slot()); slot < len(r.standIns) && r.standIns[slot] != nil && r.standIns[slot].id == id && r.standIns[slot].record.Model == m {
		return r.standIns[slot]
	}
	return nil
}

// Get returns a body's record, or false if the game sees no such soft body.
func (r *Records) Get(id body.ID) (Record, bool) {
	b := r.View.Bodies.Shown(id)
	if b == nil {
		return Record{}, false
	}
	shape := r.View.Catalog.Current().Shape(b.Collider.Shape)
	if shape.Soft() == nil {
		return Record{}, false
	}
	record := Record{Form: *shape.AtRest().Form()}
	if s := r.standInOf(id, shape.Soft()); s != nil {
		record = s.record
	}
	if record.MovedAt != r.View.Taken || record.MovedAt == 0 {
		record.Before = record.Points
	}
	return record, true
}

// show copies a record into its slot's memory. Without Before, what was shown takes that place.
func (r *Records) show(id body.ID, from *Record) (shown Record) {
	r.View.Bodies.Reshape(id, func() {
		r.standIns = buffer.Extend(r.standIns, int(id.Slot())+1)
		s := r.standInOf(id, from.Model)
		if s == nil {
			s = &standIn{id: id}
			s.record.Points, s.record.Before = slices.Clone(from.Rest), slices.Clone(from.Rest)
			r.standIns[id.Slot()] = s
		}
		own := &s.record
		if own.Points, own.Before = own.Before, own.Points; from.Before != nil {
			copy(own.Before, from.Before)
		}
		copy(own.Points, from.Points)
		own.Model, own.Torn, own.MovedAt, own.bounds, own.shape = from.Model, append(own.Torn[:0], from.Torn...), from.MovedAt, from.bounds, from.shape
		s.shape.SetForm(&own.Form, own.bounds)
		shown = *own
	})
	return shown
}

func (r *Records) hide(id body.ID) {
	if slot := int(id.Slot()); slot < len(r.standIns) && r.standIns[slot] != nil {
		r.View.Bodies.Reshape(id, func() { r.standIns[slot] = nil })
	}
}

// RemovingBody forgets the body's record.
func (r *Records) RemovingBody(id body.ID) {
	r.hide(id)
	r.Free(id, view.ByOwner)
}

// Show takes in a step's forms.
func (r *Records) Show(s *view.Step) {
	if s.Ahead {
		return
	}
	rest := *sim.PartOf[result](&s.Result.Parts)
	for _, it := range rest.reports {
		from := Record{Form: softshape.Form{Model: it.model, Points: cut(&rest.points, len(it.model.Rest)), Torn: cut(&rest.torn, it.torn)}, MovedAt: s.Number + 1, bounds: it.bounds}
		if b := r.View.Bodies.Shown(it.id); b != nil {
			from.shape = b.Collider.Shape
			r.Add(it.id, r.show(it.id, &from))
		}
	}
}

// savedForms is the memory for the lists in a snapshot's records.
type savedForms struct {
	points []geom.Vec3
	torn   softshape.Bits
}

// Capture copies the records.
func (r *Records) Capture(to *sim.Parts) {
	r.Records.Capture(to)
	all := sim.PartOf[savedForms](to)
	all.points, all.torn = all.points[:0], all.torn[:0]
	for _, e := range r.Captured(to) {
		all.points, all.torn = append(append(all.points, e.Value.Points...), e.Value.Before...), append(all.torn, e.Value.Torn...)
	}
	rest := *all
	for i := range r.Captured(to) {
		v := &r.Captured(to)[i].Value
		v.Points, v.Before, v.Torn = cut(&rest.points, len(v.Points)), cut(&rest.points, len(v.Before)), cut(&rest.torn, len(v.Torn))
	}
}

// Restore copies them back.
func (r *Records) Restore(from *sim.Parts) {
	r.Records.Restore(from)
	for _, s := range r.standIns {
		if s == nil {
			continue
		}
		if e := r.Find(s.id); e == nil || e.Value.Model == nil {
			r.hide(s.id)
		}
	}
	r.Entries(func(e *view.Entry[Record]) {
		if e.Value.Model != nil {
			e.Value = r.show(e.ID, &e.Value)
		}
	})
}

// Code codes the records' section. That of a body whose shape has been replaced is left empty.
func (r *Records) Code(c *sim.Codec, s *view.Saved) {
	r.CodeEntries(c, s, "soft body", func(c *sim.Codec, v *Record) {
		present := v.Model != nil && c.Catalog.Shape(v.shape) != nil && c.Catalog.Shape(v.shape).Soft() == v.Model
		if c.Flags(&present); !present {
			return
		}
		var points, before []geom.Vec3
		var torn []int32
		if !c.Reading {
			points, before, torn = toFile(v.Model, v.Points), toFile(v.Model, v.Before), tornParts(v.Model, v.Torn)
		}
		c.Shape(&v.shape)
		c.Counter(&v.MovedAt)
		for _, list := range [...]*[]geom.Vec3{&points, &before} {
			wire.List(c.Coder, "point", list, func(c *wire.Coder, p *geom.Vec3) { c.VecWithin("the point", sim.MaxSavedPlace, p) })
		}
		if wire.List(c.Coder, "torn face", &torn, wire.U32); c.Reading && c.Err == nil {
			c.Fail(v.adopt(c.Catalog.Shape(v.shape), points, before, torn))
		}
	})
}

func (v *Record) adopt(shape *solid.Shape, points, before []geom.Vec3, torn []int32) error {
	if shape == nil || shape.Soft() == nil {
		return fmt.Errorf("shape %d is not soft", v.shape)
	}
	m := shape.Soft()
	v.Model, v.Points, v.Before = m, make([]geom.Vec3, len(m.Rest)), make([]geom.Vec3, len(m.Rest))
	v.Torn = tearBits(m, len(m.Faces))
	err := errors.Join(fromFile(m, v.Points, points), fromFile(m, v.Before, before), tearParts(m, v.Torn, torn))
	v.bounds = pointset.Bounds(v.Points).Expand(m.Radius)
	return err
}

// Audit checks that each saved record has a body.
func (r *Records) Audit(a *view.Audit) {
	for t := range r.SavedItems(a) {
		if t.Gone || !a.ShowsBody(t.ID) {
			a.Fail("body %#x has a soft body's record, but is gone", uint64(t.ID))
		}
	}
}
