package view

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Extras is the game's side of a sim.Extras: a whole Table for a value that one command sets.
type Extras[T comparable] struct {
	Records[T]
	op *sim.Op[T]
}

// NewExtras returns an empty table of what a command sets.
func NewExtras[T comparable](v *View, op *sim.Op[T]) *Extras[T] {
	return &Extras[T]{NewRecords[T](v, nil), op}
}

// ExtrasOf returns a view's table of a type of value.
func ExtrasOf[T comparable](v *View) *Extras[T] { return sim.Find[*Extras[T]](v.Tables) }

// Get returns a body's value, or zero.
func (x *Extras[T]) Get(id body.ID) (value T) {
	if e := x.Find(id); e != nil {
		value = e.Value
	}
	return value
}

// Set sends the simulation the value of a body that the game sees, and shows it.
func (x *Extras[T]) Set(id body.ID, value T) error {
	err := Send(x.View, x.op, id, value)
	if err == nil {
		// A zero value keeps its entry too, so that an older command of the queue does not show over it.
		x.Add(id, value).From = x.View.Submitted
	}
	return err
}

// Show takes in the values that came through the queue.
func (x *Extras[T]) Show(s *Step) {
	for c := range s.Queued {
		if c.Op != x.op || x.View.Bodies.Shown(c.ID) == nil {
			continue
		}
		if e := x.Find(c.ID); e == nil || s.Number >= e.From {
			x.Add(c.ID, *x.op.Value(&s.Commands, c))
		}
	}
}

// RemovingBody forgets the body's value.
func (x *Extras[T]) RemovingBody(id body.ID) { x.Free(id, ByOwner) }

// ShiftOrigin restates the values as it does the command's.
func (x *Extras[T]) ShiftOrigin(to geom.Vec3) {
	if x.op.Shift != nil {
		x.Entries(func(e *Entry[T]) { x.op.Shift(&e.Value, to) })
	}
}

// Code codes the records' section.
func (x *Extras[T]) Code(c *sim.Codec, s *Saved) { x.CodeEntries(c, s, "body", x.op.Code) }

// Audit checks that each saved record has a body.
func (x *Extras[T]) Audit(a *Audit) {
	for t := range x.SavedItems(a) {
		if t.Gone || !a.ShowsBody(t.ID) {
			a.Fail("body %#x has a record of a setting, but is gone", uint64(t.ID))
		}
	}
}
