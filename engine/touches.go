package engine

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/internal/feature/character"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Touch is one of a body's current contacts. The body is the Contact's A, and Other its B.
type Touch struct {
	Other BodyID
	Contact
}

// AppendTouches appends what a body touched in the latest step, asleep or not. With a physics
// thread it waits as [World.Wait] does; a hook can use [Tick.AppendTouches] instead.
func (w *World) AppendTouches(dst []Touch, id BodyID) ([]Touch, error) {
	if err := w.Wait(); err != nil {
		return dst, err
	}
	if _, err := w.record(id); err != nil {
		return dst, err
	}
	first := len(dst)
	dst = w.runner.tick.AppendTouches(dst, id)
	for i := range dst[first:] {
		t := &dst[first+i]
		t.Point = t.Point.Sub(w.view.Shifted)
	}
	return dst, nil
}

// AppendTouches appends what a body touched in the last step, oldest body first.
func (t *Tick) AppendTouches(dst []Touch, id BodyID) []Touch {
	s, first := t.state, len(dst)
	slot, ok := s.Bodies.Find(body.ID(id))
	if !ok {
		return dst
	}
	for number := range s.Pairs.Of.At(slot).Edges {
		pair := &s.Pairs.All[number]
		s.Pairs.EachTouch(number, func(c sim.Contact) {
			if pair.A != slot {
				c = c.Reversed()
			}
			dst = append(dst, Touch{BodyID(s.Bodies.Slots[pair.Other(slot)].ID), Contact(c)})
		})
	}
	character.Of(s).EachTouch(slot, func(other body.ID, c sim.Contact) { dst = append(dst, Touch{BodyID(other), Contact(c)}) })
	serial := func(t Touch) uint32 { return s.Bodies.Slots[body.ID(t.Other).Slot()].Serial }
	slices.SortStableFunc(dst[first:], func(a, b Touch) int { return cmp.Compare(serial(a), serial(b)) })
	return dst
}
