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

func (b *Bodies) capture(slot int32) (to movingImage) {
	if r := b.records.Peek(slot); r != nil && r.ID != 0 {
		to.image = image{r.item(), sim.Body{Transform: r.Transform, RigidBody: r.RigidBody, Collider: r.Collider}, r.Asleep}
		if m := b.motions.Peek(slot); m != nil {
			to.Body.Velocity, to.previous, to.movedAt = m.Velocity, m.Previous, m.MovedAt
		}
	}
	return to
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
	m.drawAt, m.moving = v.DrawAt, m.moving[:0]
	state.EachInImage(func(slot int32) { m.moving = append(m.moving, v.Bodies.capture(slot)) })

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
