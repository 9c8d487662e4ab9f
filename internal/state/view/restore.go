package view

import (
	"github.com/archipelago-physics/archipelago/geom"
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
	for i := range m.moving {
		saved := &m.moving[i]
		b.restore(saved.ID.Slot(), &saved.image)
		motion := b.motions.At(saved.ID.Slot())
		motion.Previous, motion.MovedAt = saved.previous, saved.movedAt
	}
	b.settle()
	b.flipMoved()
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
