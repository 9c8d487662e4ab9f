package engine

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// AppendSensed appends the bodies that are in a sensor, asleep or not: those that have had an Enter
// and no Exit, oldest first. With a physics thread it waits as [World.Wait] does; a hook can use
// [Tick.AppendSensed] instead.
func (w *World) AppendSensed(dst []BodyID, sensor BodyID) ([]BodyID, error) {
	if err := w.Wait(); err != nil {
		return dst, err
	}
	if _, err := w.record(sensor); err != nil {
		return dst, err
	}
	first := len(dst)
	dst = w.runner.tick.AppendSensed(dst, sensor)
	kept := slices.DeleteFunc(dst[first:], func(id BodyID) bool { return w.view.Bodies.Shown(body.ID(id)) == nil })
	return dst[:first+len(kept)], nil
}

// AppendSensed appends the bodies that were in a sensor after the last step, oldest first.
func (t *Tick) AppendSensed(dst []BodyID, sensor BodyID) []BodyID {
	s, first := t.state, len(dst)
	slot, ok := s.Bodies.Find(body.ID(sensor))
	if !ok {
		return dst
	}
	for number := range s.Pairs.Of.At(slot).Edges {
		if p := &s.Pairs.All[number]; p.Sensor && p.Touching && p.SensorBody() == slot {
			dst = append(dst, BodyID(s.Bodies.Slots[p.Other(slot)].ID))
		}
	}
	serial := func(id BodyID) uint32 { return s.Bodies.Slots[body.ID(id).Slot()].Serial }
	slices.SortFunc(dst[first:], func(a, b BodyID) int { return cmp.Compare(serial(a), serial(b)) })
	return dst[:first+len(slices.Compact(dst[first:]))]
}
