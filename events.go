package archipelago

import (
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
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
)

// String returns a word in lower case, such as "begin".
func (k EventKind) String() string {
	if k > JointLost {
		return fmt.Sprintf("EventKind(%d)", k)
	}
	return [...]string{"begin", "end", "hit", "enter", "exit", "sleep", "wake", "break", "lost"}[k]
}

// Event is something that happened in a step. Its entities may be dead by the time it is read;
// the methods of [Physics] refuse those safely.
type Event struct {
	Kind EventKind
	// Step counts the steps before the one in which it happened.
	Step uint64
	// A and B of a touch or a hit come in either order: see [Event.Other].
	A, B         ecs.Entity
	BodyA, BodyB BodyID
	// Joint and JointID are set for JointBroke and JointLost, and Contact for Hit.
	Joint   ecs.Entity
	JointID JointID
	Contact Contact
}

// Other returns the event's other body if e is one of its two, whichever that is.
func (event Event) Other(e ecs.Entity) (other ecs.Entity, ok bool) {
	switch {
	case e.IsZero():
	case e == event.A:
		other = event.B
	case e == event.B:
		other = event.A
	}
	return other, !other.IsZero()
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
}

// eventLog is a double buffer: steps that are taken in between updates must not disturb what the
// game is reading.
type eventLog struct {
	shown, arriving []Event
	// burst and shownBurst mark the events of a level being loaded, whose memory is not kept.
	burst, shownBurst bool
	// origin is the game's origin as the simulation sees it, until step originAt has shifted it.
	origin   geom.Vec3
	originAt uint64
}

// shift keeps contacts that are yet to be read in the game's coordinates, after a shift of the
// origin that the given step will apply.
func (l *eventLog) shift(to geom.Vec3, step uint64) {
	l.origin, l.originAt = l.originBefore(step).Add(to), step
	for i := range l.arriving {
		if e := &l.arriving[i]; e.Kind == Hit {
			e.Contact.Point = e.Contact.Point.Sub(to)
		}
	}
}

func (l *eventLog) originBefore(step uint64) geom.Vec3 {
	if step != l.originAt {
		return geom.Vec3{}
	}
	return l.origin
}

func (l *eventLog) flip() {
	spare := l.shown[:0]
	if l.shownBurst {
		spare = nil
	}
	if !l.burst {
		spare = buffer.Reserve(spare, cap(l.arriving))
	}
	l.shown, l.arriving, l.shownBurst, l.burst = l.arriving, spare, l.burst, false
}

// Events returns what happened in the steps that the latest [Physics.Update] or [Physics.Step]
// took in, in an order that is the same on every run. The slice is valid until the next of those calls.
func (p *Physics) Events() []Event { return p.events.shown }

func (p *Physics) takeEvent(step uint64, e *sim.Event) {
	event := Event{
		Kind: EventKind(e.Kind), Step: step, Contact: Contact(e.Contact),
		A: p.entityOf(e.A), B: p.entityOf(e.B), BodyA: BodyID(e.A), BodyB: BodyID(e.B), JointID: JointID(e.Joint),
	}
	if j := p.findJoint(e.Joint); j != nil {
		event.Joint = j.entity
		p.freeJoint(j)
	} else if e.Joint != 0 {
		p.joints.ids.Release(e.Joint)
	}
	p.events.arriving = append(p.events.arriving, event)
}

// Touch is one of a body's current contacts. The body is the Contact's A, and Other its B.
type Touch struct {
	// Other is zero in a [Tick], which knows no entities.
	Other     ecs.Entity
	OtherBody BodyID
	Contact
}

// AppendTouches appends what a body touched in the latest step, asleep or not. With a physics
// thread it waits as [Physics.Wait] does; a hook can use [Tick.AppendTouches] instead.
func (p *Physics) AppendTouches(dst []Touch, e ecs.Entity) ([]Touch, error) {
	if p.runner.underWay() > 0 {
		if err := p.Wait(); err != nil {
			return dst, err
		}
	}
	r, err := p.bodyOf(e)
	if err != nil {
		return dst, err
	}
	first := len(dst)
	dst = p.runner.tick.AppendTouches(dst, BodyID(r.ID))
	origin := p.events.originBefore(p.runner.submitted)
	for i := range dst[first:] {
		t := &dst[first+i]
		t.Other, t.Point = p.entityOf(body.ID(t.OtherBody)), t.Point.Sub(origin)
	}
	return dst, nil
}
