package sim

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

// Roster is a feature's table of things that each belong to one body, and that its stage takes in turn.
type Roster[T interface{ Slot() int32 }] struct {
	// All are in the order of their bodies' serials.
	All    []T
	bySlot []T
}

// At returns a body's thing, or the zero T.
func (r *Roster[T]) At(slot int32) (thing T) {
	if int(slot) < len(r.bySlot) {
		thing = r.bySlot[slot]
	}
	return thing
}

// Set changes what At returns, and leaves All to the caller.
func (r *Roster[T]) Set(slot int32, thing T) {
	r.bySlot = buffer.Extend(r.bySlot, int(slot)+1)
	r.bySlot[slot] = thing
}

// PlaceOf returns where a body's thing is in All, or belongs.
func (r *Roster[T]) PlaceOf(bodies *Bodies, slot int32) int {
	i, _ := slices.BinarySearchFunc(r.All, bodies.Slots[slot].Serial, func(thing T, serial uint32) int {
		return cmp.Compare(bodies.Slots[thing.Slot()].Serial, serial)
	})
	return i
}

// Enter puts a thing that has been Set in its place in All.
func (r *Roster[T]) Enter(bodies *Bodies, thing T) {
	r.All = slices.Insert(r.All, r.PlaceOf(bodies, thing.Slot()), thing)
}

// Drop forgets a body's thing, which must be in All.
func (r *Roster[T]) Drop(bodies *Bodies, slot int32) {
	var none T
	i := r.PlaceOf(bodies, slot)
	r.All, r.bySlot[slot] = slices.Delete(r.All, i, i+1), none
}
