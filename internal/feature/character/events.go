package character

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Two bodies touch while their pair says so, or either of them as a character. Whichever is the first
// to say so raises Begin, and the last End.

// report raises the events of the step. All that begins comes before all that ends, so that a touch
// which passes from one character to the other goes on.
func (s *Characters) report() {
	for i := range s.walkers {
		w := &s.walkers[i]
		for j := range w.touches.All() {
			s.reportTouch(w, j)
		}
		if s.updateCrush(w) {
			s.out.Emit(sim.Crushed, w.slot, w.Crush.Body.Slot())
		}
	}
	for i := range s.walkers {
		s.replaceTouches(s.walkers[i].Character, &s.walkers[i].touches)
	}
}

// reportTouch completes one of a walker's touches, and raises its Begin and its Hit.
func (s *Characters) reportTouch(w *walker, index int) {
	t, dt := &w.touches.list[index], s.settings.Step()
	other, mass := t.Other.Slot(), w.mass()
	if s.isLoose(other) {
		mass = 1 / (1/mass + 1/s.massOf(other))
	}
	isNew := w.Touches.find(t.Other, t.Normal) == nil
	switch blow := mass * t.Speed; {
	case isNew && blow > t.Impulse:
		t.Impulse = blow
	case t.Impulse > 0:
	case index == 0 && w.carrier != body.World:
		t.Impulse = w.mass() * dt * max(-w.gravity.Dot(w.up), 0)
	default:
		t.Impulse = min(blow, w.strength()*dt)
	}
	if !isNew {
		return
	}
	// Of two characters that meet, the older speaks first.
	peer := s.walkerOf(other)
	met := peer != nil && s.bodies.Slots[other].Serial < s.bodies.Slots[w.slot].Serial && peer.touches.has(w.ID)
	first := !slices.ContainsFunc(w.touches.list[:index], func(earlier Touch) bool { return earlier.Other == t.Other })
	if first && !met && !s.touchesSkin(w.slot, other) && !s.isPairTouching(w.slot, other) {
		s.out.Emit(sim.Begin, other, w.slot)
	}
	if t.Speed > s.settings.HitSpeed && !s.feels(other, w.slot) && (!met || !s.hasHit(peer, w.ID)) {
		hit := s.out.Emit(sim.Hit, other, w.slot)
		hit.Contact, hit.ColliderA = s.contactOf(w.slot, t), t.Collider
	}
}

func (s *Characters) hasHit(w *walker, other body.ID) bool {
	return slices.ContainsFunc(w.touches.All(), func(t Touch) bool { return t.Other == other && t.Speed > s.settings.HitSpeed })
}

func (s *Characters) isPairTouching(a, b int32) bool {
	id, ok := s.pairs.Find(a, b)
	return ok && s.pairs.All[id].Touching && !s.pairs.All[id].Sensor
}

// replaceTouches gives a character other touches, and raises End for those that are over.
func (s *Characters) replaceTouches(c *Character, touches *Touches) {
	slot, old := c.ID.Slot(), c.Touches.All()
	for i := range old {
		id, other := old[i].Other, old[i].Other.Slot()
		if touches.has(id) || slices.ContainsFunc(old[:i], func(earlier Touch) bool { return earlier.Other == id }) {
			continue
		}
		if peer := s.walkerOf(other); !s.feels(other, slot) && !s.isPairTouching(slot, other) && (peer == nil || !peer.touches.has(c.ID)) {
			s.out.Emit(sim.End, other, slot)
		}
	}
	s.count(&c.Touches, -1)
	c.Touches.Count = copy(c.Touches.list[:], touches.All())
	s.count(touches, +1)
}

// forget ends the touches that characters have of a body.
func (s *Characters) forget(slot int32) {
	id := s.bodies.Slots[slot].ID
	drop := func(c *Character) {
		if c != nil && c.Touches.has(id) {
			rest := c.Touches
			rest.Count = len(slices.DeleteFunc(rest.All(), func(t Touch) bool { return t.Other == id }))
			s.replaceTouches(c, &rest)
		}
	}
	// In a crowd, those that touch it are mostly those that it touches.
	if c := s.At(slot); c != nil {
		for _, t := range c.Touches.All() {
			drop(s.At(t.Other.Slot()))
		}
	}
	for i := 0; s.isTouched(slot) && i < len(s.All); i++ {
		drop(&s.All[i])
	}
}
