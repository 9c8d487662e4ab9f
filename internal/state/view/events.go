package view

import (
	"slices"
	"sync/atomic"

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
	log.arriving = append(log.arriving, Event{})
	v.describe(&log.arriving[len(log.arriving)-1], step, e)
	v.explain(len(log.arriving) - 1)
}

func (v *View) describe(to *Event, step uint64, e *sim.Event) {
	*to = Event{
		Kind: e.Kind, Step: step, A: e.A, B: e.B, Joint: e.Joint, TagA: v.Bodies.Tag(e.A), TagB: v.Bodies.Tag(e.B), Contact: e.Contact,
		Colliders: [2]components.ColliderID{e.ColliderA, e.ColliderB},
	}
	if e.ColliderA|e.ColliderB != 0 {
		to.ColliderTags = [2]uint64{v.Colliders.Tag(body.ID(e.ColliderA)), v.Colliders.Tag(body.ID(e.ColliderB))}
	}
}

func (v *View) explain(event int) {
	if v.Events.arriving[event].Joint != 0 {
		for _, t := range v.Tables {
			t.Explain(&v.Events.arriving[event])
		}
	}
}

const eventBlock = 128

// raising is the memory for sharing out a step's events.
type raising struct {
	step *Step
	to   []Event
	// jointed is set if any is about a joint.
	jointed atomic.Bool
	task    func(worker, block int)
}

// raiseAll is Raise for all of a step's events.
func (v *View) raiseAll(s *Step) {
	r, log := &v.raising, &v.Events
	first, n := len(log.arriving), len(s.Result.Events)
	log.arriving = slices.Grow(log.arriving, n)[:first+n]
	r.step, r.to = s, log.arriving[first:]
	v.SharePublishing(buffer.Blocks(n, eventBlock), r.task)
	if r.step, r.to = nil, nil; r.jointed.Swap(false) {
		for i := range n {
			v.explain(first + i)
		}
	}
}

func (v *View) raiseBlock(_, block int) {
	r := &v.raising
	first, end := buffer.Block(len(r.to), eventBlock, block)
	for i := first; i < end; i++ {
		if v.describe(&r.to[i], r.step.Number, &r.step.Result.Events[i]); r.to[i].Joint != 0 {
			r.jointed.Store(true)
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

// Fit makes to as long as the shown events, for them in another type. It has as much room as they
// do, so that it grows when the log does and at no other time.
func Fit[T any](l *EventLog, to *[]T) {
	if room := cap(l.Shown); cap(*to) < room || cap(*to) > 4*room {
		*to = make([]T, 0, room)
	}
	*to = (*to)[:len(l.Shown)]
}
