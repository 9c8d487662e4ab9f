package character

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/character/mover"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// stillSpeed is the speed, in m/s, below which a dynamic body does not carry a character. The two
// would otherwise keep each other awake.
const stillSpeed = 0.005

// ride finds how far a character's ground takes it, and gives it that velocity.
func (s *Characters) ride(w *walker) {
	var linear, angular geom.Vec3
	if w.carrier != body.World {
		w.carry = s.carryOf(w, w.carrier, geom.Vec3{})
		if w.Ground.Velocity = s.surfaceVelocity(w, w.carrier, w.carry); s.bodies.Slots[w.carrier].Kind.Dynamic() {
			// It may stop at any moment, and then the character must not be driven into it.
			w.carry = mover.Clip(w.carry, w.up)
		}
		linear, angular = w.carry.Scale(s.settings.Hz), s.spinOf(w)
	}
	columns, row := s.bodies.At(w.slot)
	columns.Velocity[row].Linear, columns.Velocity[row].Angular = linear, angular
}

// carryOf returns how far a body takes a character's foot in this step, once that has moved by offset.
func (s *Characters) carryOf(w *walker, ground int32, offset geom.Vec3) geom.Vec3 {
	kind := s.bodies.Slots[ground].Kind
	if kind == body.Static {
		return geom.Vec3{}
	}
	capsule := s.skinnedCapsule(w.slot).Piece()
	arm := s.bodies.Pose(w.slot).Position.Sub(s.bodies.Pose(ground).Position).Add(offset).AddScaled(w.up, -capsule.Radius-capsule.Half.Y)
	// The chord of the turn, not its tangent, or it would spiral off a roundabout.
	move, turn := s.travelOf(ground)
	carry := move.Add(turn.Rotate(arm).Sub(arm))
	if kind.Dynamic() && carry.Length() < stillSpeed*s.settings.Step() {
		return geom.Vec3{}
	}
	return carry
}

// spinOf returns the part of its carrier's spin that leaves a character upright.
func (s *Characters) spinOf(w *walker) geom.Vec3 {
	kind := s.bodies.Slots[w.carrier].Kind
	if kind == body.Static {
		return geom.Vec3{}
	}
	columns, row := s.bodies.At(w.carrier)
	spin := columns.Velocity[row].Angular.Dot(w.up)
	if kind.Dynamic() && geom.Abs(spin)*columns.Extent[row].Radius < stillSpeed {
		return geom.Vec3{}
	}
	return w.up.Scale(spin)
}

// surfaceVelocity returns the velocity of the ground under a character, given how far it carries.
func (s *Characters) surfaceVelocity(w *walker, ground int32, carry geom.Vec3) geom.Vec3 {
	return s.beltOf(ground, w.Ground.Material, w.Ground.Normal).AddScaled(carry, s.settings.Hz)
}

// beltOf returns the velocity of a conveyor's surface, relative to its body.
func (s *Characters) beltOf(ground int32, material components.MaterialID, normal geom.Vec3) geom.Vec3 {
	if ground == body.World {
		return geom.Vec3{}
	}
	belt := s.bodies.Pose(ground).Rotation.Rotate(s.catalog.Material(material).SurfaceVelocity)
	return s.limited(belt.AddScaled(normal, -belt.Dot(normal)))
}

// land notes what a character stands on after its move.
func (s *Characters) land(w *walker, out *mover.Outcome, grounded bool) {
	ground := body.World
	if touch := &out.Ground; touch.Obstacle != mover.None {
		ground = s.nearby[touch.Obstacle]
		w.Ground = Ground{
			Body: s.bodies.Slots[ground].ID, Normal: touch.Normal, Height: out.Height,
			Material: cmp.Or(components.MaterialID(touch.Material), s.bodies.Collider(ground).Material),
		}
		w.Ground.Velocity = s.surfaceVelocity(w, ground, s.carryOf(w, ground, out.Move))
		// One that is on its way up only brushes the ground, unless that rises as fast.
		if !grounded && w.Drift.Dot(w.up) > max(w.Ground.Velocity.Dot(w.up), 0) {
			ground = body.World
		}
	}
	if ground != w.carrier {
		s.islands.Wake(w.carrier)
		s.islands.Wake(ground)
	}
	if ground == body.World {
		w.Ground = Ground{}
		return
	}
	w.Drift = geom.Vec3{}
	s.weigh(w, ground, out.Ground.Point)
}
