package sim

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Extras is a table of a value that only a few bodies have, so that the others pay nothing for it.
// The zero T stands for none. Nothing that a T points at is ever written.
type Extras[T comparable] struct {
	// All are in no order.
	All []Extra[T]
	// places holds, by slot, where a body is in All, from 1.
	places []int32
}

// Extra is one body's value.
type Extra[T any] struct {
	ID    body.ID
	Value T
}

// Find returns a body's value, or nil. It is valid until the next Set.
func (x *Extras[T]) Find(slot int32) *T {
	if int(slot) >= len(x.places) || x.places[slot] == 0 {
		return nil
	}
	return &x.All[x.places[slot]-1].Value
}

// Get returns a body's value, or zero.
func (x *Extras[T]) Get(slot int32) (value T) {
	if found := x.Find(slot); found != nil {
		value = *found
	}
	return value
}

// Set gives a body a value, or with zero takes it away.
func (x *Extras[T]) Set(id body.ID, value T) {
	var none T
	switch slot, old := id.Slot(), x.Find(id.Slot()); {
	case value == none:
		x.Remove(slot)
	case old != nil:
		*old = value
	default:
		x.All, x.places = append(x.All, Extra[T]{id, value}), buffer.Extend(x.places, int(slot)+1)
		x.places[slot] = int32(len(x.All))
	}
}

// Remove takes a body's value away, if it has one.
func (x *Extras[T]) Remove(slot int32) {
	if x.Find(slot) != nil {
		place, last := x.places[slot], x.All[len(x.All)-1]
		x.All[place-1], x.places[last.ID.Slot()] = last, place
		x.All, x.places[slot] = x.All[:len(x.All)-1], 0
	}
}

// Hash sums up the values, each mixed with its body's serial.
func (x *Extras[T]) Hash(bodies *Bodies, mix func(uint64, *T) uint64) (total uint64) {
	for i := range x.All {
		total += mix(uint64(bodies.Slots[x.All[i].ID.Slot()].Serial), &x.All[i].Value)
	}
	return total
}

// Capture copies the table to its part of a snapshot.
func (x *Extras[T]) Capture(to *Parts) { buffer.Copy(PartOf[[]Extra[T]](to), x.All) }

// Restore copies it back.
func (x *Extras[T]) Restore(from *Parts) {
	for i := range x.All {
		x.places[x.All[i].ID.Slot()] = 0
	}
	x.All = x.All[:0]
	for _, saved := range *PartOf[[]Extra[T]](from) {
		x.Set(saved.ID, saved.Value)
	}
}

// Write writes the values, from that of the oldest body on.
func (x *Extras[T]) Write(c *Codec, bodies *Bodies, code func(*Codec, *T)) {
	order := c.Sorted(func(items []radix.Item) []radix.Item {
		for i := range x.All {
			items = append(items, radix.Item{Key: uint64(bodies.Slots[x.All[i].ID.Slot()].Serial), A: int32(i)})
		}
		return items
	})
	c.Each("body", len(order), func(i int) {
		c.ID(BodyIDs, &x.All[order[i].A].ID)
		code(c, &x.All[order[i].A].Value)
	})
}

// Read reads them.
func (x *Extras[T]) Read(c *Codec, bodies *Bodies, code func(*Codec, *T)) {
	c.Each("body", 0, func(int) {
		var saved Extra[T]
		c.ID(BodyIDs, &saved.ID)
		code(c, &saved.Value)
		if slot, found := bodies.Find(saved.ID); !found || x.Find(slot) != nil {
			c.Fail(fmt.Errorf("%#x is no body, or is listed twice", uint64(saved.ID)))
		} else if c.Err == nil {
			x.Set(saved.ID, saved.Value)
		}
	})
}
