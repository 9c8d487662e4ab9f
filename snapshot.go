package archipelago

import (
	"errors"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/cow"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Snapshot holds one moment of one [Physics] in memory, for [Physics.Restore]. The zero value is
// empty. A copy of a Snapshot shares its buffers, and is overwritten with it.
type Snapshot struct{ moment *moment }

// moment is everything that a restore puts back.
type moment struct {
	family *family
	// resets is the number of World.Reset calls before it; after another its entities mean nothing.
	resets uint64
	sim    sim.Image
	// moving holds the records of the bodies in sim, and still everything about the other slots.
	moving []movingRecord
	still  cow.Array[stillSlot]
	broken []brokenJoint
	drawAt float64
	gameState
}

// gameState is the part of the game's side that a snapshot and a save hold in the same form.
type gameState struct {
	joints                []jointImage
	characters            []characterRecord
	bodyOrder, jointOrder body.Order
	pending               sim.Batch
	producers             []waiting
	events                eventLog
}

type movingRecord struct {
	view.Image
	trail view.Trail
}

// brokenJoint is a Joint component that the simulation has no joint for.
type brokenJoint struct {
	entity    ecs.Entity
	component components.Joint
}

// waiting is a producer's commands.
type waiting struct {
	producer int
	batch    sim.Batch
}

// Snapshot copies all that the future depends on into s, whose memory it reuses: bodies, contacts,
// joints, characters, sleep, gravity, the commands that are waiting and the latest events. Static
// bodies are shared between snapshots, so after the first only those that changed cost anything.
//
// It waits as [Physics.Wait] does, and takes in written components as an update would; the next
// update reports their bad values. That search is the one part that grows with the number of
// static bodies, and [Config.NoScan] turns it off.
func (p *Physics) Snapshot(s *Snapshot) error {
	if s == nil {
		return errors.New("archipelago: the snapshot is nil")
	}
	if err := p.settle(); err != nil {
		return err
	}
	h, state := &p.history, p.runner.state
	p.updateStill()
	if s.moment == nil {
		s.moment = &moment{}
	}
	m := s.moment
	if m.family != h.family {
		m.family, m.still = h.family, cow.Array[stillSlot]{}
	}
	h.family.Copy(&m.still, &h.still)
	m.resets, m.drawAt = h.resets, p.clock.drawAt
	state.Capture(&m.sim)
	m.moving = m.moving[:0]
	state.EachInImage(func(slot int32) {
		image, trail := p.view.Capture(slot)
		m.moving = append(m.moving, movingRecord{image, trail})
	})
	m.broken = m.broken[:0]
	p.eachUntrackedJoint(func(e ecs.Entity, j *components.Joint) { m.broken = append(m.broken, brokenJoint{e, *j}) })

	p.queue.lock()
	defer p.queue.unlock()
	p.captureGame(&m.gameState)
	return nil
}

// settle brings the game's side and the simulation together: no step is under way, and every
// write has become a command.
func (p *Physics) settle() error {
	err := p.Wait()
	if err == nil && !p.config.NoScan {
		p.scan()
	}
	return err
}

// captureGame needs the queue locked.
func (p *Physics) captureGame(g *gameState) {
	g.joints = g.joints[:0]
	p.eachJointRecord(func(j *jointRecord) {
		g.joints = append(g.joints, jointImage{*j, *p.joints.states.At(j.id.Slot())})
	})
	p.captureCharacters(&g.characters)
	p.bodies.ids.CaptureOrder(&g.bodyOrder)
	p.joints.ids.CaptureOrder(&g.jointOrder)
	g.pending.Copy(&p.pending)
	g.producers = buffer.Resize(g.producers, len(p.queue.producers))
	for i, c := range p.queue.producers {
		g.producers[i].producer = c.producer
		g.producers[i].batch.Copy(&c.batch)
	}
	g.events.copy(&p.events)
}

func (l *eventLog) copy(from *eventLog) {
	buffer.Copy(&l.shown, from.shown)
	buffer.Copy(&l.arriving, from.arriving)
	l.origin, l.originAt = from.origin, from.originAt
}

// lock keeps every producer from queuing a command, and so from reserving an ID.
func (q *queue) lock() {
	q.mu.Lock()
	for _, c := range q.producers {
		c.mu.Lock()
	}
}

func (q *queue) unlock() {
	for _, c := range q.producers {
		c.mu.Unlock()
	}
	q.mu.Unlock()
}

// eachJointRecord visits every joint's record, gone or not.
// jointImage is all that the game knows of a joint.
type jointImage struct {
	jointRecord
	state JointState
}

func (p *Physics) eachJointRecord(visit func(*jointRecord)) {
	for slot := range p.joints.records.Len() {
		if j := p.joints.records.Peek(slot); j != nil && j.id != 0 {
			visit(j)
		}
	}
}

// isJoint reports whether an entity is tracked as a joint.
func (p *Physics) isJoint(e ecs.Entity) bool {
	slot := p.joints.slotOf(e)
	return slot >= 0 && p.joints.records.At(slot).entity == e
}

// eachUntrackedJoint visits the Joint components that are broken, or were refused.
func (p *Physics) eachUntrackedJoint(visit func(ecs.Entity, *components.Joint)) {
	filter := &p.history.jointFilter
	filter.Set(p.ids.joint, true)
	for query := p.world.Query(filter); query.Next(); {
		if e := query.Entity(); !p.isJoint(e) {
			visit(e, (*components.Joint)(query.Get(p.ids.joint)))
		}
	}
}
