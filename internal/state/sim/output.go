package sim

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Output collects the result of the step under way.
type Output struct {
	*Result
	bodies *Bodies
}

// Emit adds an event about one collider, or about two. Either may be body.World.
func (s *Output) Emit(kind EventKind, a, b int32) *Event {
	e := s.Add()
	s.Describe(e, kind, a, b)
	return e
}

// Add adds an event for Describe to fill in.
func (s *Output) Add() *Event {
	s.Events = append(s.Events, Event{})
	return &s.Events[len(s.Events)-1]
}

// Describe is Emit for an event that has its place. Workers may call it at once.
func (s *Output) Describe(e *Event, kind EventKind, a, b int32) {
	bodies := s.bodies
	*e = Event{Kind: kind}
	if a != body.World {
		e.A, e.ColliderA, e.Order = bodies.Slots[bodies.BodyOf(a)].ID, bodies.IDOf(a), uint64(*bodies.serialOf(a))<<32
	}
	if b != body.World {
		e.B, e.ColliderB, e.Order = bodies.Slots[bodies.BodyOf(b)].ID, bodies.IDOf(b), e.Order|uint64(*bodies.serialOf(b))
	}
}

// SortEvents orders the events from first on, after they were emitted from a list without an order.
func (s *Output) SortEvents(first int) {
	slices.SortFunc(s.Events[first:], func(a, b Event) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Order, b.Order))
	})
}

// Report adds a moving body's state to the result. Write-back does so for those that are still moving.
func (s *Output) Report(slot int32) {
	at := &s.bodies.Slots[slot]
	s.Bodies = append(s.Bodies, BodyState{})
	s.bodies.Describe(&s.Bodies[len(s.Bodies)-1], &s.bodies.Of[at.Kind], int(at.Row))
}

// Restate renews the reports of kinematic bodies that stopped, once all of a step's commands have
// applied: a later one may have moved, changed or removed them.
func (s *Output) Restate() {
	reports := s.Bodies
	s.Bodies = reports[:0]
	for i := range reports {
		switch slot, ok := s.bodies.Find(reports[i].ID); {
		case !ok:
		case s.bodies.Slots[slot].Kind == body.Kinematic:
			s.Report(slot)
		case s.bodies.Slots[slot].Kind == body.Static && s.bodies.Slots[slot].Character:
			// It may have crouched, from a place that the game had not seen yet.
			s.Bodies = append(s.Bodies, BodyState{ID: reports[i].ID, Transform: components.Transform(s.bodies.Transform(slot))})
		}
	}
}
