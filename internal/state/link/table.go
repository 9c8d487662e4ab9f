// Package link keeps the constraints that tie two bodies until they are removed: which bodies
// they join, and their rows for the solver. What each one means is up to the feature that made it.
package link

import (
	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/adjacency"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// Link is a constraint in its slot.
type Link struct {
	// ID is zero for an empty slot.
	ID body.ID
	// Serial counts links in order of creation.
	Serial uint64
	// A and B are slots of bodies; A may be body.World.
	A, B int32
	// Class selects the kernels that solve it, if it Holds anything.
	Class graph.Class
	Holds bool
	// Separates keeps the two bodies from colliding.
	Separates bool
}

// Other returns the body at the link's other end.
func (l *Link) Other(body int32) int32 { return l.A + l.B - body }

// Table holds all links, by slot. The zero value is empty.
type Table struct {
	All  []Link
	Rows []kernel.Joint
	// Of lists each body's links.
	Of         adjacency.Lists
	LastSerial uint64
	// Active holds the slots of the links that hold an awake body, by serial. Stale is set when
	// it must be made again.
	Active []int32
	Stale  bool
	// separated counts the links that keep each pair of bodies from colliding.
	separated broadphase.PairSet
}

// Find returns the slot of a live link.
func (t *Table) Find(id body.ID) (slot int32, ok bool) {
	slot = id.Slot()
	return slot, id != 0 && int(slot) < len(t.All) && t.All[slot].ID == id
}

// Add puts a link in its slot. Its row is left as it is.
func (t *Table) Add(l Link) {
	slot := l.ID.Slot()
	t.All, t.Rows = buffer.Extend(t.All, int(slot)+1), buffer.Extend(t.Rows, int(slot)+1)
	t.All[slot] = l
	t.Of.Add(slot, l.A, l.B)
	t.count(&l, +1)
}

// Remove empties a slot.
func (t *Table) Remove(slot int32) {
	l := &t.All[slot]
	t.Of.Remove(slot, l.A, l.B)
	t.count(l, -1)
	*l = Link{}
}

// SetClass gives a link to other kernels.
func (t *Table) SetClass(slot int32, class graph.Class) { t.All[slot].Class, t.Stale = class, true }

func (t *Table) count(l *Link, change int32) {
	t.Stale = true
	if !l.Separates {
		return
	}
	if n, _ := t.separated.Get(l.A, l.B); n+change > 0 {
		t.separated.Put(l.A, l.B, n+change)
	} else {
		t.separated.Delete(l.A, l.B)
	}
}

// Relist notes that a body has woken, fallen asleep or changed its type.
func (t *Table) Relist(body int32) { t.Stale = t.Stale || t.Of.Any(body) }

// Separated reports whether a link keeps two bodies from colliding.
func (t *Table) Separated(a, b int32) bool {
	if !t.Of.Any(a) {
		return false
	}
	_, ok := t.separated.Get(a, b)
	return ok
}
