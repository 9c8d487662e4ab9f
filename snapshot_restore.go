package archipelago

import (
	"errors"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/internal/base/cow"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Restored tells the game what [Physics.Restore] or [Physics.Load] did to its entities. It is
// valid until the next of those calls.
type Restored struct {
	// Removed holds the entities, now dead, of the bodies and joints that were made since.
	Removed []ecs.Entity
	// Replaced maps each entity of that time that had died since to the one that stands for it
	// now. The new entity has only the components of package components.
	Replaced map[ecs.Entity]ecs.Entity
}

// Entity returns the entity that stands for one of that time: its replacement, or else itself.
func (r Restored) Entity(old ecs.Entity) ecs.Entity {
	if e, ok := r.Replaced[old]; ok {
		return e
	}
	return old
}

// Restore takes the world back, or forward, to a snapshot of it. The same inputs then give the
// same bits and events as they did. Components, queries, [Physics.Steps] and [Physics.Events] are
// right at once. A snapshot may be restored any number of times, and snapshots in any order.
//
// Bodies and joints that were made since are removed with their entities, and their IDs never name
// anything else. Those that were removed since come back with their IDs: on their old entities if
// those are still alive, and else on new ones. Shapes and materials that were added since stay.
//
// It waits and searches for written components as [Physics.Snapshot] does.
func (p *Physics) Restore(s *Snapshot) (Restored, error) {
	switch {
	case p.closed.Load():
		return Restored{}, ErrClosed
	case s == nil || s.moment == nil:
		return Restored{}, errors.New("archipelago: the snapshot is empty: fill it with Physics.Snapshot")
	case s.moment.family != p.history.family:
		return Restored{}, errors.New("archipelago: the snapshot is of another world, or from before a Load: use Save to carry a world over")
	}
	if err := p.settle(); err != nil {
		return Restored{}, err
	}
	p.history.restored.reset()
	p.restore(s.moment)
	p.runner.recorder.rewound(p.runner.state)
	return p.history.restored, nil
}

func (r *Restored) reset() {
	r.Removed = r.Removed[:0]
	if r.Replaced == nil {
		r.Replaced = map[ecs.Entity]ecs.Entity{}
	}
	clear(r.Replaced)
}

// restore needs the world settled. It leaves the entities for last, since the game's listener
// hears of them and may call back.
func (p *Physics) restore(m *moment) {
	h, r := &p.history, &p.runner
	for i := range m.producers {
		p.Commands(m.producers[i].producer)
	}
	p.updateStill()
	cow.Diff(&h.still, &m.still, h.stale.add)
	r.state.EachInImage(h.stale.add)
	h.family.Copy(&h.still, &m.still)
	h.begin(m.resets != h.resets)

	r.state.Restore(&m.sim, h.stale.list, func(slot int32) *sim.StaticImage { return &stillAt(&m.still, slot, &h.empty).static })
	r.submitted, r.taken, p.clock.drawAt = r.state.Steps, r.state.Steps, m.drawAt
	p.problems = p.problems[:0]
	p.pending.Copy(&m.pending)
	p.events.copy(&m.events)

	p.forgetCharacters()
	p.queue.lock()
	p.setQueuedTenants(false)
	p.restoreRecords(m)
	p.restoreJointRecords(m)
	p.restoreQueue(m)
	p.setQueuedTenants(true)
	p.queue.unlock()

	h.stale.clear()
	h.lastSerial = r.state.Bodies.LastSerial
	p.rehouse(m)
}

// setQueuedTenants makes the IDs that the producers have reserved live, or dead.
func (p *Physics) setQueuedTenants(live bool) {
	for _, producer := range p.queue.producers {
		for i := range producer.batch.Commands {
			c := &producer.batch.Commands[i]
			var tenant body.ID
			if live {
				tenant = c.ID
			}
			switch c.Op {
			case sim.Spawn:
				p.bodies.ids.SetTenant(c.ID.Slot(), tenant)
			case sim.AddJoint:
				p.joints.ids.SetTenant(c.ID.Slot(), tenant)
			}
		}
	}
}

// restoreQueue relies on every producer of m being in the queue, in the same order.
func (p *Physics) restoreQueue(m *moment) {
	saved := m.producers
	for _, c := range p.queue.producers {
		c.batch.Reset()
		if len(saved) > 0 && saved[0].producer == c.producer {
			c.batch.Copy(&saved[0].batch)
			saved = saved[1:]
		}
	}
	p.bodies.ids.RestoreOrder(&m.bodyOrder)
	p.joints.ids.RestoreOrder(&m.jointOrder)
}

func (p *Physics) restoreRecords(m *moment) {
	h := &p.history
	p.view.Lock()
	defer p.view.Unlock()
	for _, slot := range h.stale.list {
		if !p.runner.state.InImage(slot) {
			p.restoreRecord(slot, &stillAt(&m.still, slot, &h.empty).record, &view.Trail{})
		}
	}
	for i := range m.moving {
		saved := &m.moving[i]
		p.restoreRecord(saved.ID.Slot(), &saved.Image, &saved.trail)
	}
	p.view.Settle()
}

func (p *Physics) restoreRecord(slot int32, saved *view.Image, trail *view.Trail) {
	h, r := &p.history, p.view.Records.At(slot)
	if r.ID == saved.ID && r.ID != 0 && !r.Gone && !saved.Gone && p.isBody(r.Entity) {
		p.show(p.view.Restore(saved, trail, r.Entity))
		if r.Entity != saved.Entity || h.foreign {
			h.kept = append(h.kept, lodger{saved.ID, saved.Entity})
		}
		return
	}
	home := h.formerHome(saved.Entity)
	if r.ID != 0 {
		if !r.Gone {
			p.bodies.untie(r.Entity)
			p.bodies.scanner.Forget(r.Block)
			h.vacated = append(h.vacated, r.Entity)
		}
		if r.ID == saved.ID && p.alive(r.Entity) {
			home = r.Entity
		}
		p.view.Clear(r)
	}
	p.bodies.ids.SetTenant(slot, saved.ID)
	if saved.ID == 0 {
		return
	}
	// It is hidden until it has an entity.
	p.view.Restore(saved, trail, home).Gone = true
	if !saved.Gone {
		h.homeless = append(h.homeless, lodger{saved.ID, saved.Entity})
	}
}

// restoreJointRecords leaves every joint hidden, with the entity that it would like.
func (p *Physics) restoreJointRecords(m *moment) {
	h := &p.history
	h.jointHomes = h.jointHomes[:0]
	for i := range m.joints {
		home := h.formerHome(m.joints[i].entity)
		if j := p.findJoint(m.joints[i].id); j != nil && p.alive(j.entity) {
			home = j.entity
		}
		h.jointHomes = append(h.jointHomes, home)
	}
	p.eachJointRecord(func(j *jointRecord) {
		if !j.gone {
			p.hideJoint(j)
		}
		p.joints.ids.SetTenant(j.id.Slot(), 0)
		j.id = 0
	})
	for i := range m.joints {
		saved := &m.joints[i]
		*p.joints.records.At(saved.id.Slot()) = jointRecord{id: saved.id, entity: h.jointHomes[i], gone: true}
		*p.joints.states.At(saved.id.Slot()) = saved.state
		p.joints.ids.SetTenant(saved.id.Slot(), saved.id)
	}
	p.joints.scanner.ForgetAll()
}
