package character

import (
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/character/mover"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Touch is a surface that a character's skin is against. No pair knows of it, because of the gap.
type Touch struct {
	Other body.ID
	// Point is relative to the character's centre, and Normal points out of the other body.
	Point, Normal geom.Vec3
	// Gap is to the capsule itself, in m. Speed is the approach, and Impulse is over the step.
	Gap, Speed, Impulse float32
	// Load is the force that the solver left at it, in N.
	Load     float32
	Material components.MaterialID
	Part     int32
	Leaf     int64
	Collider components.ColliderID
}

const mostTouches = 10

// Touches are a character's, with its ground first.
type Touches struct {
	Count int
	list  [mostTouches]Touch
}

// All returns them.
func (ts *Touches) All() []Touch { return ts.list[:ts.Count] }

func (ts *Touches) has(other body.ID) bool {
	for i := range ts.All() {
		if ts.list[i].Other == other {
			return true
		}
	}
	return false
}

// sameCos is the cosine within which two normals on a body make one touch.
const sameCos = 0.9

// find returns the touch of a body that faces much the same way as normal, or nil.
func (ts *Touches) find(other body.ID, normal geom.Vec3) *Touch {
	for i := range ts.All() {
		if t := &ts.list[i]; t.Other == other && t.Normal.Dot(normal) > sameCos {
			return t
		}
	}
	return nil
}

func (ts *Touches) add(t *Touch) {
	if ts.Count < mostTouches {
		ts.list[ts.Count] = *t
		ts.Count++
	}
}

// A touch begins within nearMargin of the skin, and lasts within keptMargin, in m.
const nearMargin, keptMargin = 0.003, mover.Skin

// feel lists what a walker touches at the end of a move, which began at origin. Of the dynamic bodies,
// those count that it has walked into or been shoved by; the others have their pairs.
func (k *worker) feel(w *walker, earlier *Touches, out *mover.Outcome, ground *footing, origin geom.Vec3, solved bool) {
	w.touches.Count = 0
	grounded := ground.slot != body.World
	if grounded {
		t := k.touchOf(w, &out.Ground, earlier, out.Move, origin, solved)
		if t.Gap = mover.Skin; w.carrier != body.World || !solved {
			t.Speed = 0 // it only walks on
		}
		w.touches.add(&t)
	}
	for i := range k.obstacles {
		slot := k.obstacles[i].Body
		id, margin := k.bodies.Slots[slot].ID, float32(nearMargin)
		if earlier.has(id) && slot != ground.slot {
			margin = keptMargin
		}
		shoved := k.isLoose(slot) && slices.ContainsFunc(out.Shoves, func(t mover.Touch) bool { return t.Obstacle == i })
		if k.isLoose(slot) && !shoved && (solved || !earlier.has(id) && !w.stride.pushed(slot)) {
			continue
		}
		k.mover.EachContact(i, out.Move, margin, func(found mover.Touch) {
			const samePlace = 5 * mover.Skin
			if grounded && slot == ground.slot && (w.isWalkable(found.Normal) || found.Point.Sub(out.Ground.Point).Length() < samePlace) {
				return
			}
			t := k.touchOf(w, &found, earlier, out.Move, origin, solved)
			if shoved || grounded && (w.isWalkable(t.Normal) || w.isLow(&t) && !w.isHindered(k.settings.Step())) {
				t.Speed = 0 // the pair will report the blow, or it will step onto that
			}
			if same := w.touches.find(id, t.Normal); same == nil {
				w.touches.add(&t)
			} else if t.Gap < same.Gap && (!grounded || same != &w.touches.list[0]) {
				*same = t
			}
		})
	}
	// What it walked into has moved on since, and is still what it touched in this step.
	for i := 0; solved && i < earlier.Count; i++ {
		t := &earlier.list[i]
		if wasGround := i == 0 && w.stride.ground.slot != body.World; !wasGround && k.isLoose(t.Other.Slot()) && w.touches.find(t.Other, t.Normal) == nil {
			w.touches.add(t)
		}
	}
}

func (k *worker) touchOf(w *walker, found *mover.Touch, earlier *Touches, center, origin geom.Vec3, solved bool) Touch {
	slot := k.obstacles[found.Obstacle].Body
	t := Touch{
		Other: k.bodies.Slots[slot].ID, Point: found.Point.Sub(center), Normal: found.Normal, Gap: found.Gap + mover.Skin,
		Material: k.materialOf(found), Part: found.Part, Leaf: found.Leaf, Collider: k.bodies.IDOf(k.obstacles[found.Obstacle].Collider),
	}
	velocity := w.launch
	if solved && !w.visiting {
		velocity = w.Drift
	}
	t.Speed = max(k.velocityAt(slot, origin, found.Point).Sub(velocity).Sub(w.wish).Dot(t.Normal), 0)
	if !solved && k.isLoose(slot) {
		t.Speed = min(t.Speed, max(-w.wish.Dot(t.Normal), 0)) // the pair reports the rest
	}
	if same := earlier.find(t.Other, t.Normal); same != nil {
		if t.Load = same.Load; solved {
			t.Impulse = same.Impulse
		}
	}
	return t
}

func (w *walker) isWalkable(normal geom.Vec3) bool { return normal.Dot(w.up) >= w.slopeCos }

// isLow reports whether a touch is within a step of a walker's feet.
func (w *walker) isLow(t *Touch) bool {
	capsule := w.skinned.Piece()
	return t.Point.Dot(w.up)+capsule.Radius+capsule.Half.Y <= w.stepHeight()+mover.Skin
}

// isHindered reports whether a walker's walk fell short.
func (w *walker) isHindered(dt float32) bool {
	return w.level(w.stride.move).AddScaled(w.wish, -dt).Length() > nearMargin
}

func (s *Characters) count(ts *Touches, change int32) {
	for i := range ts.All() {
		*s.touched.At(ts.list[i].Other.Slot()) += change
	}
}

// touchesSkin reports whether either of two bodies is a character with a touch of the other.
func (s *Characters) touchesSkin(a, b int32) bool { return s.feels(a, b) || s.feels(b, a) }

func (s *Characters) feels(slot, other int32) bool {
	c := s.At(slot)
	return c != nil && c.Touches.has(s.bodies.Slots[other].ID)
}

// EachTouch visits those touches of a body, of any kind, that only a character knows of. The body is their A.
func (s *Characters) EachTouch(slot int32, visit func(other body.ID, c sim.Contact)) {
	id := s.bodies.Slots[slot].ID
	if c := s.At(slot); c != nil {
		for i := range c.Touches.All() {
			if t := &c.Touches.list[i]; !s.isPaired(slot, t) {
				visit(t.Other, s.contactOf(slot, t).Reversed())
			}
		}
	}
	for i := 0; s.isTouched(slot) && i < len(s.All); i++ {
		c := &s.All[i]
		for j := range c.Touches.All() {
			if t := &c.Touches.list[j]; t.Other == id && !s.isPaired(c.ID.Slot(), t) && !s.feels(slot, c.ID.Slot()) {
				visit(c.ID, s.contactOf(c.ID.Slot(), t))
			}
		}
	}
}

func (s *Characters) isTouched(slot int32) bool {
	count := s.touched.Peek(slot)
	return count != nil && *count > 0
}

// isPaired reports whether a pair has the same touch.
func (s *Characters) isPaired(slot int32, t *Touch) (same bool) {
	if id, ok := s.pairs.Find(slot, t.Other.Slot()); ok {
		s.pairs.EachTouch(id, func(c sim.Contact) {
			if s.pairs.All[id].A == slot {
				c = c.Reversed()
			}
			same = same || c.Normal.Dot(t.Normal) > sameCos
		})
	}
	return same
}

// contactOf returns a touch as a contact whose B is the character.
func (s *Characters) contactOf(slot int32, t *Touch) sim.Contact {
	return sim.Contact{
		Point: s.bodies.Pose(slot).Position.Add(t.Point), Normal: t.Normal, Impulse: t.Impulse, Speed: t.Speed, Separation: t.Gap,
		MaterialA: t.Material, MaterialB: s.bodies.Collider(slot).Material, PartA: t.Part, PartB: -1, LeafA: t.Leaf, ColliderA: t.Collider,
	}
}
