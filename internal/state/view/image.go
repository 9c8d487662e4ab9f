package view

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Image is a copy of a body's record while no step is under way. The zero value stands for none.
type Image struct {
	ID           body.ID
	Entity       ecs.Entity
	Body         sim.Body
	Gone, Asleep bool
}

// Trail is the rest of it: where a body came from, for drawing between steps.
type Trail struct {
	Previous components.Transform
	MovedAt  uint64
}

// Capture copies a slot's record.
func (v *View) Capture(slot int32) (Image, Trail) {
	r := v.Records.Peek(slot)
	if r == nil || r.ID == 0 {
		return Image{}, Trail{}
	}
	image := Image{r.ID, r.Entity, sim.Body{Transform: r.Transform, Rigid: r.Rigid, Collider: r.Collider}, r.Gone, r.Asleep}
	m := v.Motions.Peek(slot)
	if m == nil {
		return image, Trail{}
	}
	image.Body.Velocity = m.Velocity
	return image, Trail{m.Previous, m.MovedAt}
}

// Restore fills a slot's record, with the given entity. The caller holds the lock.
func (v *View) Restore(from *Image, trail *Trail, entity ecs.Entity) *Record {
	r := v.Add(from.ID, entity, &from.Body)
	r.Gone, r.Asleep = from.Gone, from.Asleep
	if trail.MovedAt != 0 {
		m := v.Motions.At(from.ID.Slot())
		m.Previous, m.MovedAt = trail.Previous, trail.MovedAt
	}
	return r
}

// Clear empties a record. The caller holds the lock.
func (v *View) Clear(r *Record) {
	v.Touch(r)
	r.ID = 0
}
