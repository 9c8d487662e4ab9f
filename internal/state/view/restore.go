package view

import (
	"math/bits"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/cow"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Restore makes a simulation and its view what they were. Observers hear nothing: they take the
// tables' changes afterwards.
func (v *View) Restore(state *sim.State, m *Moment) {
	h := &v.history
	v.Catalog.restore(&m.catalog)
	state.Catalog, v.collector.stale = *v.Catalog.Current(), true
	v.updateStill(state)
	cow.Diff(&h.still, &m.still, h.stale.add)
	state.EachInImage(h.stale.add)
	h.family.Copy(&h.still, &m.still)
	state.Restore(&m.sim, h.stale.list, func(slot int32) *sim.StaticImage { return &h.at(&m.still, slot).static })

	v.Submitted, v.Taken, v.DrawAt = state.Steps, state.Steps, m.drawAt
	v.restorePending(&m.pending)
	v.Events.copy(&m.events)

	q := &v.Queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.setReserved(false)
	q.clear()
	for _, t := range v.Tables {
		t.Restore(&m.parts)
	}
	v.restoreBodies(state, m)
	for i := range m.producers {
		q.batchOf(m.producers[i].number).Copy(&m.producers[i].batch)
	}
	for i, p := range v.pools {
		p.RestoreOrder(&m.orders[i])
	}
	q.setReserved(true)
}

func (v *View) restorePending(saved *sim.Batch) {
	v.Pending.Copy(saved)
	v.Shifted = geom.Vec3{}
	for i := range saved.Commands {
		if c := &saved.Commands[i]; c.Op == sim.ShiftOrigin {
			v.Shifted = v.Shifted.Add(*sim.ShiftOrigin.Value(saved, c))
		}
	}
}

func (v *View) restoreBodies(state *sim.State, m *Moment) {
	h, b := &v.history, &v.Bodies
	b.statics.Lock()
	defer b.statics.Unlock()
	first := len(b.changes)
	for _, slot := range h.stale.list {
		if !state.InImage(slot) {
			b.restore(slot, &h.at(&m.still, slot).record)
		}
	}
	h.stale.clear()
	h.lastSerial = state.Bodies.LastSerial
	for _, c := range b.changes[first:] {
		if c.Now.ID != 0 && b.Tag(c.Now.ID) != c.Now.Tag {
			h.stale.add(c.Now.ID.Slot())
		}
	}
	b.restoreMoving(m.moving)
	b.settle()
	b.flipMoved()
}

func (b *Bodies) restoreMoving(moving []movingImage) {
	c := &b.copying
	c.moving, c.unsettled = moving, buffer.Extend(c.unsettled[:0], buffer.Blocks(len(moving), 64))
	if first := len(b.changes); b.observed {
		b.changes = slices.Grow(b.changes, len(moving))[:first+len(moving)]
		c.changes = b.changes[first:]
	}
	b.view.workers.For(buffer.Blocks(len(moving), copyBlock), c.restoreTask)
	c.moving, c.changes = nil, nil
	for word, unsettled := range c.unsettled {
		for ; unsettled != 0; unsettled &= unsettled - 1 {
			saved := &moving[64*word+bits.TrailingZeros64(unsettled)]
			if r := b.Shown(saved.ID); r != nil && !saved.Gone && b.motions.Peek(r.ID.Slot()) != nil {
				b.list(r)
				continue
			}
			b.restore(saved.ID.Slot(), &saved.image)
			motion := b.motions.At(saved.ID.Slot())
			motion.Previous, motion.MovedAt = saved.previous, saved.movedAt
		}
	}
}

// restoreBlock restores the bodies that the game sees both now and then. It leaves their lists, and
// the other bodies, to the owner.
func (b *Bodies) restoreBlock(_, block int) {
	c := &b.copying
	first, end := buffer.Block(len(c.moving), copyBlock, block)
	for i := first; i < end; i++ {
		saved := &c.moving[i]
		r, m := b.Shown(saved.ID), b.motions.Peek(saved.ID.Slot())
		stays := r != nil && !saved.Gone && m != nil
		if !stays || !r.dirty || !b.observed {
			c.unsettled[i/64] |= 1 << (i % 64)
		}
		switch {
		case !stays && b.observed:
			c.changes[i] = Change{}
			continue
		case !stays:
			continue
		case b.observed:
			change := &c.changes[i]
			change.Was.ID, change.Was.Tag, change.Was.Gone, change.Now = r.ID, r.Tag, false, saved.Item
		default:
			r.Tag = saved.Tag
		}
		r.Transform = saved.Body.Transform
		r.RigidBody = saved.Body.RigidBody
		r.Collider = saved.Body.Collider
		r.Asleep = saved.Asleep
		m.Velocity = saved.Body.Velocity
		m.Previous = saved.previous
		m.MovedAt, m.PoseFrom, m.RotationFrom, m.VelocityFrom, m.PropertiesFrom = saved.movedAt, 0, 0, 0, 0
	}
}

func (b *Bodies) restore(slot int32, saved *image) {
	r := b.records.At(slot)
	if r.ID != saved.ID {
		b.ids.SetLive(slot, saved.ID)
	}
	if now := b.restored(r.item(), saved.Item); now.ID != 0 {
		b.fill(now, &saved.Body).Asleep = saved.Asleep
		b.noteMoved(r)
	} else if r.ID != 0 {
		b.empty(r)
	}
}

// Load replaces a simulation and its view by those of a save, which has passed its audit. It is two
// restores: to nothing, which frees the catalog, and then to the saved world. With merged set, the
// save was read with the view's own handles.
func (v *View) Load(state, empty, loaded *sim.State, saved *Saved, merged bool) {
	h := &v.history
	nothing := &Moment{catalog: *v.Catalog.Current(), common: common{orders: make([]body.Order, len(v.pools))}}
	empty.Capture(&nothing.sim)
	v.Restore(state, nothing)

	if !merged {
		v.Catalog.Replace(loaded.Catalog)
		v.collector = collector{}
	}
	v.LoadedKeys = map[uint64]uint64{}
	for _, k := range saved.keys {
		v.LoadedKeys[k.tag] = k.key
	}
	for i, p := range v.pools {
		p.Skip(saved.generations[i])
	}
	m := &Moment{catalog: *v.Catalog.Current(), drawAt: float64(loaded.Steps), common: saved.common}
	loaded.Capture(&m.sim)
	for _, record := range saved.bodies {
		if slot := record.ID.Slot(); loaded.InImage(slot) {
			m.moving = append(m.moving, movingImage{image: record})
		} else {
			h.family.Set(&m.still, slot, &stillSlot{loaded.CaptureStatic(slot), record})
		}
	}
	v.Restore(state, m)
	*h = history{}
}
