package character

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/character/mover"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// maxBurden is the most that a character weighs on a body, in multiples of the body's own mass.
// Its whole weight would press a pebble through the floor.
const maxBurden = 10

// pushWalls drives the dynamic bodies in a character's way towards its velocity, as far as its
// strength goes. Points are relative to its centre.
func (s *Characters) pushWalls(w *walker, walls []mover.Touch, velocity geom.Vec3) {
	strength, origin := cmp.Or(w.Def.Strength, defaultStrength), s.bodies.Pose(w.slot).Position
	for i, wall := range walls {
		slot := s.nearby[wall.Obstacle]
		// What it stands on, it cannot push.
		if !s.bodies.Slots[slot].Kind.Dynamic() || slot == w.carrier || i > 0 && wall.Obstacle == walls[i-1].Obstacle {
			continue
		}
		s.islands.Wake(slot)
		columns, row := s.bodies.At(slot)
		pose, mass, v := &columns.Pose[row], &columns.Mass[row], &columns.Velocity[row]
		// It pushes at the height of the centre of mass, if it can reach that, so as not to tip things over.
		center, tall := pose.Position.Sub(origin), s.bodies.Shape(w.slot).Reach()
		height := min(max(center.Dot(w.up), -tall), tall)
		arm, dir := w.level(wall.Point).AddScaled(w.up, height).Sub(center), wall.Normal.Neg()

		// F = m·Δv/Δt, with 1/m = d·M⁻¹d + (r×d)·I⁻¹(r×d).
		lever := arm.Cross(dir)
		give := dir.Mul(mass.InverseMass).Dot(dir) + sim.Turn(mass, pose.Rotation, lever).Dot(lever)
		// The contact stops one that comes towards it; a force for that too would throw it back.
		speed := max(v.Linear.Dot(dir)+v.Angular.Dot(lever), w.carry.Scale(s.settings.Hz).Dot(dir))
		if lag := velocity.Dot(dir) - speed; lag > 0 && give > 0 {
			force := min(lag*s.settings.Hz/give, strength)
			strength -= force
			s.load(slot, dir.Scale(force), arm)
		}
	}
}

// drawPursuers closes the gap that a character's move is about to open to a fast body that has just
// reached it. Else that body would be swept up to it in every step, and never touch.
func (s *Characters) drawPursuers(w *walker, move geom.Vec3) {
	for _, slot := range s.nearby {
		if s.bodies.Slots[slot].Kind != body.Awake || slot == w.carrier {
			continue
		}
		columns, row := s.bodies.At(slot)
		travel := columns.Velocity[row].Linear.Scale(s.settings.Step())
		if travel.Length() < move.Length()+sim.Margin {
			continue
		}
		frame := s.bodies.Transform(w.slot)
		dir := frame.Rotation.Unrotate(travel.Normalize())
		hit, touches := s.probe.Cast(s.bodies.Shape(w.slot), s.bodies.Shape(slot), frame.Relative(s.bodies.Transform(slot)), dir, sim.Margin)
		outward := frame.Rotation.Rotate(hit.Normal)
		if retreat := -move.Dot(outward); touches && retreat > 0 && -travel.Dot(outward) > retreat {
			s.shift(slot, outward.Scale(-retreat))
		}
	}
}

// weigh presses on the dynamic body that a character stands on. That does not keep it awake.
func (s *Characters) weigh(w *walker, slot int32, point geom.Vec3) {
	if s.bodies.Slots[slot].Kind != body.Awake {
		return
	}
	columns, row := s.bodies.At(slot)
	mass, inverse := cmp.Or(w.Def.Mass, defaultMass), columns.Mass[row].InverseMass
	if lightest := max(inverse.X, inverse.Y, inverse.Z); lightest > 0 {
		mass = min(mass, maxBurden/lightest)
	}
	arm := s.bodies.Pose(w.slot).Position.Sub(columns.Pose[row].Position).Add(point)
	s.load(slot, s.gravityOn(w.slot).Scale(mass), arm)
}

// load applies a force to an awake body throughout the step, at arm from its centre of mass.
func (s *Characters) load(slot int32, force, arm geom.Vec3) {
	columns, row := s.bodies.At(slot)
	sim.AddLoad(&columns.Load[row], force, arm.Cross(force))
}
