package character

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/character/mover"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Speeds, in m/s.
const (
	// stillSpeed is that below which a dynamic body does not carry a character. The two would
	// otherwise keep each other awake.
	stillSpeed = 0.005
	// stillSlide is that at which a knock is over.
	stillSlide = 0.01
)

// footing is the ground at the end of a move.
type footing struct {
	Ground
	// slot is body.World in the air. foot leads from the capsule's centre to the point of support.
	slot int32
	foot geom.Vec3
}

func (k *worker) footingOf(out *mover.Outcome, origin geom.Vec3) footing {
	touch := &out.Ground
	if touch.Obstacle == mover.None {
		return footing{slot: body.World}
	}
	slot := k.obstacles[touch.Obstacle].Body
	g := Ground{Body: k.bodies.Slots[slot].ID, Normal: touch.Normal, Height: out.Height, Material: k.materialOf(touch)}
	g.Velocity = k.limited(k.velocityAt(slot, origin, touch.Point).Add(k.beltOf(slot, &g)))
	return footing{g, slot, touch.Point.Sub(out.Move)}
}

func (k *worker) materialOf(t *mover.Touch) components.MaterialID {
	return cmp.Or(components.MaterialID(t.Material), k.bodies.ColliderOf(k.obstacles[t.Obstacle].Collider).Material)
}

func (w *walker) stand(f *footing) { w.Ground, w.carrier, w.foot = f.Ground, f.slot, f.foot }

// beltOf returns the velocity of a conveyor's surface, relative to its body.
func (s *Characters) beltOf(slot int32, g *Ground) geom.Vec3 {
	belt := s.catalog.Material(g.Material).SurfaceVelocity
	if belt == (geom.Vec3{}) {
		return belt
	}
	return s.limited(level(s.bodies.Pose(slot).Rotation.Rotate(belt), g.Normal))
}

// carryOf returns how far its carrier has taken a character's foot in this step.
func (s *Characters) carryOf(w *walker) geom.Vec3 {
	capsule := w.skinned.Piece()
	carry := s.travelAt(w.carrier, w.from.AddScaled(w.up, -capsule.Radius-capsule.Half.Y))
	if s.bodies.Slots[w.carrier].Kind.Dynamic() && carry.Length() < stillSpeed*s.settings.Step() {
		return geom.Vec3{}
	}
	return carry
}

// spinOf returns the part of its carrier's spin that leaves a character upright.
func (s *Characters) spinOf(w *walker) geom.Vec3 {
	at := &s.bodies.Slots[w.carrier]
	if !at.Moving || at.Character || s.isSmall(w, w.carrier) {
		return geom.Vec3{}
	}
	columns, row := s.bodies.At(w.carrier)
	spin := columns.Velocity[row].Angular.Dot(w.up)
	if at.Kind.Dynamic() && geom.Abs(spin)*columns.Extent[row].Radius < stillSpeed {
		return geom.Vec3{}
	}
	return w.up.Scale(spin)
}

// isLitter reports whether a body is dynamic, free and lighter than a character.
func (s *Characters) isLitter(w *walker, slot int32) bool {
	return s.isLoose(slot) && s.massOf(slot) < w.mass() && !s.isTethered(slot)
}

// isSmall reports whether it is also no wider: one that the character treads on, rather than rides.
func (s *Characters) isSmall(w *walker, slot int32) bool {
	return s.isLitter(w, slot) && s.bodies.Bulk(slot).Reach() <= w.skinned.Piece().Radius
}

// isTethered reports whether a joint holds a body.
func (s *Characters) isTethered(slot int32) bool {
	for id := range s.links.Of.At(slot).Edges {
		if s.links.All[id].Holds {
			return true
		}
	}
	return false
}

// grip returns the friction of a character's feet against a blow or a pull: enough for its strength.
func (c *Character) grip() float32 {
	const least, gravity = 0.6, 9.81
	return min(max(c.strength()/float32(c.mass()*gravity), least), firmGrip)
}

// firmGrip is a friction under which nothing slips.
const firmGrip = 1000
