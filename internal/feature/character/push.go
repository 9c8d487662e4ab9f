package character

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/character/mover"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// push is a dynamic body in a walker's way. The normal is level.
type push struct {
	slot          int32
	point, normal geom.Vec3
}

func (k *worker) notePush(w *walker, wall *mover.Touch) {
	st, slot := &w.stride, k.obstacles[wall.Obstacle].Body
	if k.isLoose(slot) && st.pushCount < mostPushes && !st.pushed(slot) {
		st.pushes[st.pushCount], st.pushCount = push{slot, wall.Point, wall.Normal}, st.pushCount+1
	}
}

func (st *stride) pushed(slot int32) bool {
	for _, p := range st.pushes[:st.pushCount] {
		if p.slot == slot {
			return true
		}
	}
	return false
}

// pushWalls drives the dynamic bodies in a character's way towards its velocity, as far as its
// strength goes. Its ground takes the reaction, unless that would send it flying.
func (s *Characters) pushWalls(w *walker) {
	strength, origin := w.strength(), s.bodies.Pose(w.slot).Position
	for _, p := range w.stride.pushes[:w.stride.pushCount] {
		// What it stands on, it cannot push.
		if p.slot == w.carrier {
			continue
		}
		s.islands.Wake(p.slot)
		// It pushes at the height of the centre of mass, if it can reach that, so as not to tip things over.
		center, tall := s.bodies.Pose(p.slot).Position.Sub(origin), w.of.Reach()
		point, dir := w.level(p.point).AddScaled(w.up, min(max(center.Dot(w.up), -tall), tall)), p.normal.Neg()

		// F = m·Δv/Δt. The contact stops one that comes towards it; a force for that too would throw it back.
		speed := max(s.velocityAt(p.slot, origin, point).Dot(dir), w.Drift.Dot(dir))
		lag, give := w.Drift.Add(w.wish).Dot(dir)-speed, s.giveOf(p.slot, point.Sub(center), dir)
		if lag <= 0 || give <= 0 {
			continue
		}
		force := min(lag*s.settings.Hz/give, strength)
		strength -= force
		s.load(p.slot, dir.Scale(force), point.Sub(center))
		if w.carrier != body.World && s.isLoose(w.carrier) && s.massOf(w.carrier) >= w.mass() {
			s.islands.Wake(w.carrier)
			s.load(w.carrier, dir.Scale(-force), s.armOf(w))
		}
	}
}

// giveOf returns the speed along dir that a unit impulse gives a body at arm: d·M⁻¹d + (r×d)·I⁻¹(r×d).
func (s *Characters) giveOf(slot int32, arm, dir geom.Vec3) float32 {
	columns, row := s.bodies.At(slot)
	mass, lever := &columns.Mass[row], arm.Cross(dir)
	return dir.Mul(mass.InverseMass).Dot(dir) + sim.Turn(mass, columns.Pose[row].Rotation, lever).Dot(lever)
}

// armOf leads from the centre of mass of a walker's carrier to its foot, before it has been placed.
func (s *Characters) armOf(w *walker) geom.Vec3 {
	return s.bodies.Pose(w.slot).Position.Sub(s.bodies.Pose(w.carrier).Position).Add(w.walked).Add(w.foot)
}

// recoil gives the dynamic body that a character jumps from the opposite impulse, though no more than
// sends it off at the speed of the jump.
func (s *Characters) recoil(w *walker) {
	if w.carrier == body.World || !s.isLoose(w.carrier) || s.isSmall(w, w.carrier) {
		return
	}
	arm := s.armOf(w)
	impulse := w.up.Scale(-w.Jump / max(s.giveOf(w.carrier, arm, w.up), 1/w.mass()))
	columns, row := s.bodies.At(w.carrier)
	mass, v := &columns.Mass[row], &columns.Velocity[row]
	s.setVelocity(w.carrier, components.Velocity{
		Linear:  v.Linear.Add(impulse.Mul(mass.InverseMass)),
		Angular: v.Angular.Add(sim.Turn(mass, columns.Pose[row].Rotation, arm.Cross(impulse))),
	})
}

// drawPursuers closes the gap that a character's walk is about to open to a fast body that has just
// reached it. Else that body would be swept up to it in every step, and never touch.
func (s *Characters) drawPursuers(w *walker) {
	k := s.workers[0]
	box := s.bodies.FatBounds(w.slot)
	k.nearby = s.space.Tree.AppendOverlapsAmong(k.nearby[:0], box, s.space.PartnersOf(w.slot))
	for _, slot := range s.bodies.SortBySerial(k.nearby) {
		if s.bodies.Slots[slot].Kind != body.Awake || slot == w.carrier || !s.obstructs(slot, w.slot) {
			continue
		}
		columns, row := s.bodies.At(slot)
		travel := columns.Velocity[row].Linear.Sub(w.Drift).Scale(s.settings.Step())
		if travel.Length() < w.walked.Length()+sim.Margin {
			continue
		}
		frame := s.bodies.Transform(w.slot)
		dir := frame.Rotation.Unrotate(travel.Normalize())
		hit, touches := s.probe.Cast(w.of, s.bodies.Bulk(slot), frame.Relative(s.bodies.Transform(slot)), dir, sim.Margin)
		outward := frame.Rotation.Rotate(hit.Normal)
		if retreat := -w.walked.Dot(outward); touches && retreat > 0 && -travel.Dot(outward) > retreat {
			s.shift(slot, outward.Scale(-retreat))
		}
	}
}

// load applies a force to an awake body throughout the step, at arm from its centre of mass.
func (s *Characters) load(slot int32, force, arm geom.Vec3) {
	columns, row := s.bodies.At(slot)
	sim.AddLoad(&columns.Load[row], force, arm.Cross(force))
}
