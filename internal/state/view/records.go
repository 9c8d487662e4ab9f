package view

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Entry is one thing as the game last saw or set it.
type Entry[T any] struct {
	Item
	// From is the step at which the owner's latest write applies. What the queue says in earlier
	// steps is out of date.
	From  uint64
	Value T
}

// Records is the part of a [Table] that is the same for every feature. A snapshot copies T plainly.
type Records[T any] struct {
	watch
	View *View
	// ids is nil if the things go by their bodies' IDs.
	ids     *pool
	entries buffer.Paged[Entry[T]]
}

// NewRecords returns an empty table. Its things have IDs of their own unless space is nil.
func NewRecords[T any](v *View, space *sim.IDSpace) Records[T] {
	r := Records[T]{watch: watch{Observer: noObserver{}}, View: v}
	if space != nil {
		r.ids = v.addPool(space)
	}
	return r
}

// Find returns the entry of an ID, even if it is Gone, or nil.
func (r *Records[T]) Find(id body.ID) *Entry[T] {
	if e := r.entries.Peek(id.Slot()); e != nil && e.ID == id && id != 0 {
		return e
	}
	return nil
}

// Shown is Find for a thing that the game sees.
func (r *Records[T]) Shown(id body.ID) *Entry[T] {
	if e := r.Find(id); e != nil && !e.Gone {
		return e
	}
	return nil
}

// Slots returns a number above every slot that is in use.
func (r *Records[T]) Slots() int32 { return r.entries.Len() }

// At returns a slot's entry.
func (r *Records[T]) At(slot int32) *Entry[T] { return r.entries.At(slot) }

// Add fills an ID's slot.
func (r *Records[T]) Add(id body.ID, value T) *Entry[T] {
	e := r.entries.At(id.Slot())
	*e = Entry[T]{Item: Item{ID: id}, Value: value}
	return e
}

// Hide takes a thing out of the game's sight, and keeps its slot.
func (r *Records[T]) Hide(e *Entry[T], how Ending) {
	if !e.Gone {
		e.Gone = true
		r.Ended(e.Item, how)
	}
}

// Free forgets a thing that the simulation no longer has. It need not have an entry.
func (r *Records[T]) Free(id body.ID, how Ending) {
	if r.ids != nil {
		r.ids.Release(id)
	}
	if e := r.Find(id); e != nil {
		was := e.Item
		if e.ID = 0; !was.Gone {
			r.Ended(was, how)
		}
	}
}

// Entries visits the entries by slot, Gone or not.
func (r *Records[T]) Entries(visit func(*Entry[T])) {
	r.entries.Each(func(e *Entry[T]) {
		if e.ID != 0 {
			visit(e)
		}
	})
}

func (r *Records[T]) Each(visit func(Item)) { r.Entries(func(e *Entry[T]) { visit(e.Item) }) }

func (r *Records[T]) Tag(id body.ID) uint64 {
	if e := r.Find(id); e != nil {
		return e.Tag
	}
	return 0
}

func (r *Records[T]) SetTag(id body.ID, tag uint64) { r.Find(id).Tag = tag }

// A feature replaces those of these that concern it.

func (r *Records[T]) Confirm(*Step)         {}
func (r *Records[T]) Explain(*Event)        {}
func (r *Records[T]) RemovingBody(body.ID)  {}
func (r *Records[T]) ShiftOrigin(geom.Vec3) {}

// entries is a table's part of a snapshot, by slot.
type entries[T any] []Entry[T]

func (r *Records[T]) Capture(to *sim.Parts) {
	saved := sim.PartOf[entries[T]](to)
	*saved = (*saved)[:0]
	r.Entries(func(e *Entry[T]) { *saved = append(*saved, *e) })
}

// Captured returns the entries in a snapshot, for a table whose values need more than a plain copy.
func (r *Records[T]) Captured(in *sim.Parts) []Entry[T] { return *sim.PartOf[entries[T]](in) }

func (r *Records[T]) Restore(from *sim.Parts) {
	saved := *sim.PartOf[entries[T]](from)
	end := r.entries.Len()
	if len(saved) > 0 {
		end = max(end, saved[len(saved)-1].ID.Slot()+1)
	}
	for slot := range end {
		if len(saved) > 0 && saved[0].ID.Slot() == slot {
			r.restore(slot, &saved[0])
			saved = saved[1:]
		} else if e := r.entries.Peek(slot); e != nil && e.ID != 0 {
			r.restore(slot, &Entry[T]{})
		}
	}
}

func (r *Records[T]) restore(slot int32, saved *Entry[T]) {
	e := r.entries.At(slot)
	if r.ids != nil && e.ID != saved.ID {
		r.ids.SetLive(slot, saved.ID)
	}
	*e = Entry[T]{Item: r.restored(e.Item, saved.Item), Value: saved.Value}
}

// CodeEntries codes a section of a save: the slots, if the things have their own, and the entries.
func (r *Records[T]) CodeEntries(c *sim.Codec, s *Saved, name string, value func(*sim.Codec, *T)) {
	space := sim.BodyIDs
	if r.ids != nil {
		space = r.ids.space
		s.codeSlots(c, space)
	}
	last := int32(-1)
	wire.List(c.Coder, name, (*[]Entry[T])(sim.PartOf[entries[T]](&s.parts)), func(_ *wire.Coder, e *Entry[T]) {
		c.ID(space, &e.ID)
		wire.U64(c.Coder, &e.Tag)
		c.Flags(&e.Gone)
		if value(c, &e.Value); e.ID.Slot() <= last {
			c.Fail(fmt.Errorf("ID %#x is out of order", uint64(e.ID)))
		}
		last = e.ID.Slot()
	})
}

// SavedEntries returns those of the save that is being audited.
func (r *Records[T]) SavedEntries(a *Audit) []Entry[T] {
	return *sim.PartOf[entries[T]](&a.saved.parts)
}

// SavedItems visits their items.
func (r *Records[T]) SavedItems(a *Audit) func(yield func(Item) bool) {
	return func(yield func(Item) bool) {
		for _, e := range r.SavedEntries(a) {
			if !yield(e.Item) {
				return
			}
		}
	}
}
