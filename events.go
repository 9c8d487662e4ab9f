package archipelago

import (
	"slices"

	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/mirror"
	"github.com/archipelago-physics/archipelago/internal/state/view"

	"github.com/mlange-42/arche/ecs"
)

// EventKind says what an [Event] is about.
type EventKind = engine.EventKind

const (
	// Begin: A and B began to touch. One End closes each Begin, also when a body is removed.
	Begin EventKind = engine.Begin
	// End: A and B ceased to touch. Falling asleep ends nothing.
	End EventKind = engine.End
	// Hit: A and B struck each other faster than [Config.HitSpeed]. The event has a Contact.
	Hit EventKind = engine.Hit
	// Enter: B began to overlap the sensor A. One Exit closes each Enter.
	Enter EventKind = engine.Enter
	// Exit: B ceased to overlap the sensor A.
	Exit EventKind = engine.Exit
	// Sleep: A fell asleep.
	Sleep EventKind = engine.Sleep
	// Wake: A woke.
	Wake EventKind = engine.Wake
	// JointBroke: the load on Joint, between A and B, exceeded its strength.
	JointBroke EventKind = engine.JointBroke
	// JointLost: Joint was undone because A or B was removed, or is a gear that lost one of its joints.
	JointLost EventKind = engine.JointLost
	// Crushed: B began to crush the character A. See [Physics.Crush].
	Crushed EventKind = engine.Crushed
	// Tore: an edge of the soft body A parted. Contact has its Point, and its vertices as PartA and PartB.
	Tore EventKind = engine.Tore
)

// Event is something that happened in a step. Its entities may be dead by the time it is read;
// the methods of [Physics] refuse those safely.
type Event struct {
	Kind EventKind
	// Step counts the steps before the one in which it happened.
	Step uint64
	// A and B of a touch or a hit come in either order: see [Event.Other].
	A, B         ecs.Entity
	BodyA, BodyB BodyID
	// ColliderA and ColliderB are the attached colliders that met, or zero for a body's own. Each two
	// colliders have their own events.
	ColliderA, ColliderB     ecs.Entity
	ColliderIDA, ColliderIDB ColliderID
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
type Contact = engine.Contact

// Events returns what happened in the steps that the latest [Physics.Update] or [Physics.Step]
// took in, in an order that is the same on every run. The slice is valid until the next of those calls.
func (p *Physics) Events() []Event { return p.events }

const eventBlock = 256

func (p *Physics) showEvents() {
	view.Fit(&p.view.Events, &p.events)
	p.view.SharePublishing(buffer.Blocks(len(p.events), eventBlock), p.eventTask)
}

func (p *Physics) showEventBlock(_, block int) {
	first, end := buffer.Block(len(p.events), eventBlock, block)
	for i := first; i < end; i++ {
		e := &p.view.Events.Shown[i]
		p.events[i] = Event{
			Kind: EventKind(e.Kind), Step: e.Step, A: mirror.Entity(e.TagA), B: mirror.Entity(e.TagB), BodyA: BodyID(e.A), BodyB: BodyID(e.B),
			ColliderA: mirror.Entity(e.ColliderTags[0]), ColliderB: mirror.Entity(e.ColliderTags[1]), ColliderIDA: e.Colliders[0], ColliderIDB: e.Colliders[1],
			Joint: mirror.Entity(e.JointTag), JointID: JointID(e.Joint), Contact: Contact(e.Contact),
		}
	}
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
	id, err := p.idAfterSteps(e)
	if err != nil {
		return dst, err
	}
	return convert(&p.scratch.touches, dst,
		func(list []engine.Touch) ([]engine.Touch, error) { return p.engine.AppendTouches(list, id) },
		func(t engine.Touch) Touch { return Touch{p.entityOf(t.Other), t.Other, t.Contact} })
}

// AppendSensed appends the bodies that are in a sensor, asleep or not: those that have had an Enter
// and no Exit, oldest first. With a physics thread it waits as [Physics.Wait] does; a hook can use
// [Tick.AppendSensed] instead.
func (p *Physics) AppendSensed(dst []ecs.Entity, sensor ecs.Entity) ([]ecs.Entity, error) {
	id, err := p.idAfterSteps(sensor)
	if err != nil {
		return dst, err
	}
	return convert(&p.scratch.bodies, dst, func(list []BodyID) ([]BodyID, error) {
		list, err := p.engine.AppendSensed(list, id)
		// An entity may have been removed since the last scan.
		return slices.DeleteFunc(list, func(id BodyID) bool { return !p.mirror.Alive(p.entityOf(id)) }), err
	}, p.entityOf)
}

// idAfterSteps is ID, once no step is under way. If none is, it works inside a query too.
func (p *Physics) idAfterSteps(e ecs.Entity) (BodyID, error) {
	err := p.enter()
	if err == nil && p.view.Submitted != p.view.Taken {
		err = p.Wait()
	}
	if err != nil {
		return 0, err
	}
	return p.ID(e)
}
