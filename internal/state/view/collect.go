package view

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/handle"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// A shape or a material that the game has removed is freed once nothing has it. That is found by
// marking and sweeping, so a world that removes none counts nothing.
//
// The simulation may have what no record shows, so a handle waits twice for the commands that have
// been given to be taken in: after its removal, for those that may hand it to a body; and after it
// is found unused, for those that take it away.

// sweepBudget is how many colliders a step looks at, on average.
const sweepBudget = 2048

// removal is the way of a removed handle to being freed.
type removal struct {
	phase phase
	// due is the count of steps taken in at which the phase ends.
	due    uint64
	marked bool
}

type phase uint8

const (
	justRemoved phase = iota
	mayGainUsers
	inUse
	unused
)

// collector is the owner's part of the catalog.
type collector struct {
	// debt counts the colliders that the last sweep looked at, less the budgets since.
	debt int
	// stale is set if a command may have taken a handle from its last user.
	stale bool
	// palettes holds the materials of the shapes, once one has been removed.
	palettes map[*solid.Shape][]uint32
}

// RemoveShape refuses a handle new uses, and frees it after its last.
func (v *View) RemoveShape(id components.ShapeID) error {
	v.Catalog.mu.Lock()
	defer v.Catalog.unlock()
	v.collector.stale = true
	return v.Catalog.shapes.remove(uint32(id))
}

// RemoveMaterial is the same for a material.
func (v *View) RemoveMaterial(id components.MaterialID) error {
	v.Catalog.mu.Lock()
	defer v.Catalog.unlock()
	v.collector.stale = true
	return v.Catalog.materials.remove(uint32(id))
}

// MayCollect reports whether a search could find something to free.
func (v *View) MayCollect() bool {
	return v.collector.stale && len(v.Catalog.shapes.removed)+len(v.Catalog.materials.removed) > 0
}

// Collect frees what it can within a step's budget, or with all set, whatever that costs.
func (v *View) Collect(all bool) {
	c, shapes, materials := &v.collector, &v.Catalog.shapes, &v.Catalog.materials
	// Only the owner writes these lists.
	if c.debt = max(c.debt-sweepBudget, 0); len(shapes.removed)+len(materials.removed) == 0 {
		c.palettes = nil
		return
	}
	if !c.stale || c.debt > 0 && !all {
		return
	}
	due := v.Submitted
	if v.HasCommands() {
		due++
	}
	v.Catalog.mu.Lock()
	defer v.Catalog.unlock()
	c.debt, c.stale = len(shapes.removed)+len(materials.removed), false
	v.markColliders()
	c.stale = shapes.sweep(v.Taken, due, func(s *solid.Shape) { delete(c.palettes, s) })
	if len(materials.removed) > 0 {
		v.markTriangles()
		c.stale = materials.sweep(v.Taken, due, func(*components.Material) {}) || c.stale
	}
}

// ShapeUser is a Table whose things have shapes, though they are no colliders.
type ShapeUser interface {
	EachShape(visit func(components.ShapeID))
}

func (v *View) markColliders() {
	var last components.Collider
	v.EachCollider(func(c components.Collider) {
		if v.collector.debt++; c != last {
			v.Catalog.shapes.mark(uint32(c.Shape))
			v.Catalog.materials.mark(uint32(c.Material))
			last = c
		}
	})
	for _, t := range v.Tables {
		if user, ok := t.(ShapeUser); ok {
			user.EachShape(func(id components.ShapeID) {
				v.collector.debt++
				v.Catalog.shapes.mark(uint32(id))
			})
		}
	}
}

func (v *View) markTriangles() {
	c := &v.collector
	if c.palettes == nil {
		c.palettes = map[*solid.Shape][]uint32{}
	}
	v.Catalog.shapes.Each(func(_ uint32, e handle.Entry[solid.Shape]) {
		palette, known := c.palettes[e.Value]
		if !known {
			palette = e.Value.Materials()
			c.palettes[e.Value] = palette
		}
		c.debt += 1 + len(palette)
		for _, m := range palette {
			v.Catalog.materials.mark(m)
		}
	})
}

func (r *register[T, K]) mark(h uint32) {
	if removed := r.removed[h]; removed != nil {
		removed.marked = true
	}
}

// sweep takes each removed handle as far as it can go, and reports whether any is waiting for a step.
func (r *register[T, K]) sweep(taken, due uint64, freed func(*T)) (waiting bool) {
	for h, w := range r.removed {
		if w.phase == justRemoved {
			w.phase, w.due = mayGainUsers, due
		}
		if w.phase == mayGainUsers && taken >= w.due {
			w.phase = inUse
		}
		if w.phase == inUse && !w.marked {
			w.phase, w.due = unused, due
		}
		if w.marked = false; w.phase == unused && taken >= w.due {
			freed(r.At(h).Value)
			r.set(h, handle.Entry[T]{})
		} else if w.phase != inUse {
			waiting = true
		}
	}
	return waiting
}

// EachCollider visits every collider that the game sees, or whose removal is yet to be confirmed.
func (v *View) EachCollider(visit func(components.Collider)) {
	v.Bodies.Records(func(r *Record) { visit(r.Collider) })
	v.Colliders.EachCollider(visit)
}
