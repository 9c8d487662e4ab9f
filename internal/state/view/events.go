package view

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Event is something that happened in a step, with the tags that its things had.
type Event struct {
	Kind                 sim.EventKind
	Step                 uint64
	A, B, Joint          body.ID
	TagA, TagB, JointTag uint64
	// Colliders holds A's and B's, and ColliderTags their tags.
	Colliders    [2]components.ColliderID
	ColliderTags [2]uint64
	Contact      sim.Contact
}

// EventLog is a double buffer: steps that are taken in between updates must not disturb what the
// game is reading.
type EventLog struct {
	Shown, arriving []Event
	// burst and shownBurst mark the events of a level being loaded, whose memory is not kept.
	burst, shownBurst bool
}

// Raise adds an event for the next update.
func (v *View) Raise(step uint64, e *sim.Event) {
	log := &v.Events
	log.arriving = append(log.arriving, Event{
		Kind: e.Kind, Step: step, A: e.A, B: e.B, Joint: e.Joint, TagA: v.Bodies.Tag(e.A), TagB: v.Bodies.Tag(e.B), Contact: e.Contact,
		Colliders: [2]components.ColliderID{e.ColliderA, e.ColliderB},
	})
	if e.ColliderA|e.ColliderB != 0 {
		log.arriving[len(log.arriving)-1].ColliderTags = [2]uint64{v.Colliders.Tag(body.ID(e.ColliderA)), v.Colliders.Tag(body.ID(e.ColliderB))}
	}
	if e.Joint != 0 {
		for _, t := range v.Tables {
			t.Explain(&log.arriving[len(log.arriving)-1])
		}
	}
}

// EndFrame shows what has arrived since its last call: the events, and the bodies that moved.
func (v *View) EndFrame() {
	v.Events.flip()
	v.Bodies.flipMoved()
}

func (l *EventLog) flip() {
	spare := l.Shown[:0]
	if l.shownBurst {
		spare = nil
	}
	if !l.burst {
		spare = buffer.Reserve(spare, cap(l.arriving))
	}
	l.Shown, l.arriving, l.shownBurst, l.burst = l.arriving, spare, l.burst, false
}

// shift keeps the contacts that are yet to be read in the game's coordinates.
func (l *EventLog) shift(to geom.Vec3) {
	for i := range l.arriving {
		if e := &l.arriving[i]; e.Kind == sim.Hit || e.Kind == sim.Tore {
			e.Contact.Point = e.Contact.Point.Sub(to)
		}
	}
}

// Retag replaces every tag.
func (l *EventLog) Retag(rename func(uint64) uint64) {
	for _, events := range [...][]Event{l.Shown, l.arriving} {
		for i := range events {
			e := &events[i]
			e.TagA, e.TagB, e.JointTag = rename(e.TagA), rename(e.TagB), rename(e.JointTag)
			e.ColliderTags = [2]uint64{rename(e.ColliderTags[0]), rename(e.ColliderTags[1])}
		}
	}
}

func (l *EventLog) copy(from *EventLog) {
	buffer.Copy(&l.Shown, from.Shown)
	buffer.Copy(&l.arriving, from.arriving)
}

// Convert makes to hold the shown events in another type. It has as much room as they do, so that
// it grows when the log does and at no other time.
func Convert[T any](l *EventLog, to *[]T, convert func(*Event) T) {
	if room := cap(l.Shown); cap(*to) < room || cap(*to) > 4*room {
		*to = make([]T, 0, room)
	}
	*to = (*to)[:len(l.Shown)]
	for i := range l.Shown {
		(*to)[i] = convert(&l.Shown[i])
	}
}
