package view

import "github.com/archipelago-physics/archipelago/components"

// noteMoved lists a body for Moved. An observer is told instead.
func (b *Bodies) noteMoved(r *Record) {
	if !b.observed {
		b.moving.add(r.ID.Slot())
	}
}

func (b *Bodies) flipMoved() {
	if b.movedIsOld = b.movedBy == b.view.Taken && len(b.moving.list) == 0; b.movedIsOld {
		return
	}
	b.movedBy = b.view.Taken
	b.moved.clear()
	b.moved, b.moving = b.moving, b.moved
	b.moving.reserve(&b.moved)
}

// Moved visits the bodies that the latest update moved, once each.
func (b *Bodies) Moved(visit func(*Record)) {
	if !b.movedIsOld {
		b.InMotion(visit)
	}
}

// InMotion visits those of the latest update that took a step.
func (b *Bodies) InMotion(visit func(*Record)) {
	for _, slot := range b.moved.list {
		if r := b.records.At(slot); r.ID != 0 && !r.Gone {
			visit(r)
		}
	}
}

// Share returns how far the moment to draw lies from the last pose but one to the last, from 0 to 1.
func (v *View) Share() float32 {
	if v.Taken == 0 {
		return 1
	}
	return max(0, min(float32(v.DrawAt-float64(v.Taken)+1), 1))
}

// Previous returns where a body was one step ago, or nil if that step did not bring it here.
func (b *Bodies) Previous(r *Record) *components.Transform {
	if m := b.motions.Peek(r.ID.Slot()); m != nil && m.MovedAt == b.view.Taken && m.MovedAt != 0 {
		return &m.Previous
	}
	return nil
}
