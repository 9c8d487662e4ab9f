package engine

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// EventKind says what an [Event] is about.
type EventKind uint8

const (
	// Begin: A and B began to touch. One End closes each Begin, also when a body is removed.
	Begin = EventKind(sim.Begin)
	// End: A and B ceased to touch. Falling asleep ends nothing.
	End = EventKind(sim.End)
	// Hit: A and B struck each other faster than [Config.HitSpeed]. The event has a Contact.
	Hit = EventKind(sim.Hit)
	// Enter: B began to overlap the sensor A. One Exit closes each Enter.
	Enter = EventKind(sim.Enter)
	// Exit: B ceased to overlap the sensor A.
	Exit = EventKind(sim.Exit)
	// Sleep: A fell asleep.
	Sleep = EventKind(sim.FellAsleep)
	// Wake: A woke.
	Wake = EventKind(sim.Woke)
	// JointBroke: the load on Joint, between A and B, exceeded its strength.
	JointBroke = EventKind(sim.JointBroke)
	// JointLost: Joint was undone because A or B was removed.
	JointLost = EventKind(sim.JointLost)
	// Crushed: B began to crush the character A. See [World.Crush].
	Crushed = EventKind(sim.Crushed)
	// Tore: an edge of the soft body A parted. Contact has its Point, and its vertices as PartA and PartB.
	Tore = EventKind(sim.Tore)
)

// String returns a word in lower case, such as "begin".
func (k EventKind) String() string {
	if k > Tore {
		return fmt.Sprintf("EventKind(%d)", k)
	}
	return [...]string{"begin", "end", "hit", "enter", "exit", "sleep", "wake", "break", "lost", "crush", "tear"}[k]
}

// Event is something that happened in a step. Its bodies may be gone by the time it is read.
type Event struct {
	Kind EventKind
	// Step counts the steps before the one in which it happened.
	Step uint64
	// A and B of a touch or a hit come in either order: see [Event.Other].
	A, B       BodyID
	TagA, TagB uint64
	// ColliderA and ColliderB are the attached colliders that met, or zero for a body's own. Each two
	// colliders have their own events.
	ColliderA, ColliderB       ColliderID
	ColliderTagA, ColliderTagB uint64
	// Joint and JointTag are set for JointBroke and JointLost, and Contact for Hit and Tore.
	Joint    JointID
	JointTag uint64
	Contact  Contact
}

// Other returns the event's other body if id is one of its two, whichever that is.
func (e Event) Other(id BodyID) (other BodyID, ok bool) {
	switch id {
	case 0:
	case e.A:
		other = e.B
	case e.B:
		other = e.A
	}
	return other, other != 0
}

// Contact is where and how hard two bodies, A and B, met in a step.
type Contact struct {
	// Point is in the world, and Normal points from A to B.
	Point, Normal geom.Vec3
	// Impulse is along the normal, in N·s. Speed is the approach before the step, in m/s.
	// Separation is the gap after it, in m; an overlap is negative.
	Impulse, Speed, Separation float32
	MaterialA, MaterialB       components.MaterialID
	// PartA and PartB are the triangle of a mesh or heightfield, or the child of a compound; else −1.
	PartA, PartB int32
	// LeafA and LeafB name the triangle or convex child at any depth, for AppendPath of the body's shape.
	// They are −1 in an event that was saved in format 1.
	LeafA, LeafB int64
	// ColliderA and ColliderB are attached colliders, or zero for a body's own. Parts and leaves are of their shapes.
	ColliderA, ColliderB ColliderID
}

// Events returns what happened in the steps that the latest [World.Update] or [World.Step] took
// in, in an order that is the same on every run. The slice is valid until the next of those calls.
func (w *World) Events() []Event {
	if w.eventsStale {
		w.eventsStale = false
		view.Fit(&w.view.Events, &w.events)
		for i := range w.events {
			e := &w.view.Events.Shown[i]
			w.events[i] = Event{
				Kind: EventKind(e.Kind), Step: e.Step, A: BodyID(e.A), B: BodyID(e.B), TagA: e.TagA, TagB: e.TagB,
				ColliderA: e.Colliders[0], ColliderB: e.Colliders[1], ColliderTagA: e.ColliderTags[0], ColliderTagB: e.ColliderTags[1],
				Joint: JointID(e.Joint), JointTag: e.JointTag, Contact: Contact(e.Contact),
			}
		}
	}
	return w.events
}
