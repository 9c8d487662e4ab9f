package view

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/cow"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Moment is a copy of a simulation and its view, taken while no step was under way.
type Moment struct {
	family  *family
	sim     sim.Image
	catalog sim.Catalog
	// moving holds the records of the bodies in sim, and still everything about the other slots.
	moving []movingImage
	still  cow.Array[stillSlot]
	drawAt float64
	common
}

// common is the part of a view that a snapshot and a save hold in the same form.
type common struct {
	parts sim.Parts
	// orders runs parallel to the view's pools.
	orders    []body.Order
	pending   sim.Batch
	producers []producer
	events    EventLog
}

// image is a copy of a body's record. The zero value stands for none.
type image struct {
	Item
	Body   sim.Body
	Asleep bool
}

// movingImage adds where the body came from, for drawing between steps.
type movingImage struct {
	image
	previous components.Transform
	movedAt  uint64
}

const copyBlock = 512

// copying is the memory for sharing out the moving bodies of a snapshot or a restore.
type copying struct {
	state  *sim.State
	moving []movingImage
	// changes runs parallel to moving, if the table is observed. unsettled has a bit for each body that
	// is left to the owner.
	changes                  []Change
	unsettled                []uint64
	captureTask, restoreTask func(worker, block int)
}

func (b *Bodies) captureBlock(_, block int) {
	c := &b.copying
	first, end := buffer.Block(len(c.moving), copyBlock, block)
	for i := first; i < end; i++ {
		b.captureInto(&c.moving[i], c.state.SlotInImage(i))
	}
}

func (b *Bodies) capture(slot int32) (to movingImage) {
	b.captureInto(&to, slot)
	return to
}

// captureInto goes field by field, so that nothing is copied twice.
func (b *Bodies) captureInto(to *movingImage, slot int32) {
	r, m := b.records.Peek(slot), b.motions.Peek(slot)
	if r == nil || r.ID == 0 {
		*to = movingImage{}
		return
	}
	if m == nil {
		m = &Motion{}
	}
	to.ID, to.Tag, to.Gone, to.Asleep = r.ID, r.Tag, r.Gone, r.Asleep
	to.Body.Transform = r.Transform
	to.Body.RigidBody = r.RigidBody
	to.Body.Collider = r.Collider
	to.Body.Velocity = m.Velocity
	to.previous = m.Previous
	to.movedAt = m.MovedAt
}

// Capture fills a moment, whose memory it reuses.
func (v *View) Capture(state *sim.State, m *Moment) {
	h := &v.history
	v.updateStill(state)
	if m.family != h.family {
		m.family, m.still = h.family, cow.Array[stillSlot]{}
	}
	h.family.Copy(&m.still, &h.still)
	state.Capture(&m.sim)
	m.drawAt, m.moving = v.DrawAt, buffer.Resize(m.moving, state.CountInImage())
	c := &v.Bodies.copying
	c.state, c.moving = state, m.moving
	v.workers.For(buffer.Blocks(len(m.moving), copyBlock), c.captureTask)
	c.state, c.moving = nil, nil

	v.Queue.mu.Lock()
	defer v.Queue.mu.Unlock()
	v.captureCommon(&m.common)
	m.catalog = *v.Catalog.Current()
}

// captureCommon needs the queue locked.
func (v *View) captureCommon(to *common) {
	for _, t := range v.Tables {
		t.Capture(&to.parts)
	}
	if to.orders == nil {
		to.orders = make([]body.Order, len(v.pools))
	}
	for i, p := range v.pools {
		p.CaptureOrder(&to.orders[i])
	}
	to.pending.Copy(&v.Pending)
	to.producers = buffer.Resize(to.producers, len(v.Queue.waiting))
	for i, p := range v.Queue.waiting {
		to.producers[i].number = p.number
		to.producers[i].batch.Copy(&p.batch)
	}
	to.events.copy(&v.Events)
}

// Owns reports whether a moment can be restored: it is of this view, and no load has come since.
func (v *View) Owns(m *Moment) bool { return m.family == v.history.family }
