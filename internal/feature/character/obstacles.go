package character

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/character/mover"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// gather lists what is within reach of a character, as seen from its centre, and returns the
// index of its carrier. Kinematic bodies stand where they will end the step.
func (s *Characters) gather(w *walker, reach float32) (carrier int) {
	origin, slots := s.bodies.Pose(w.slot).Position, s.bodies.Slots
	box := s.bodies.Shape(w.slot).Bounds(s.bodies.Transform(w.slot)).Expand(reach)
	s.nearby = s.space.Tree.AppendOverlaps(s.space.Statics.Grid.AppendOverlaps(s.nearby[:0], box), box)
	s.nearby = slices.DeleteFunc(s.nearby, func(other int32) bool { return !s.obstructs(other, w.slot) })
	s.bodies.SortBySerial(s.nearby)

	s.obstacles = s.obstacles[:0]
	for _, slot := range s.nearby {
		pose, shape, kind := *s.bodies.Pose(slot), s.bodies.Shape(slot), slots[slot].Kind
		pose.Position = pose.Position.Sub(origin)
		switch {
		case kind == body.Kinematic:
			move, turn := s.travelOf(slot)
			pose.Position, pose.Rotation = pose.Position.Add(move), turn.Mul(pose.Rotation)
		case slot == w.carrier:
			pose.Position = pose.Position.Add(w.carry)
		}
		s.obstacles = append(s.obstacles, mover.Obstacle{
			Shape: shape, Pose: sim.ShapePose(&pose, shape), Yields: kind.Dynamic() && slot != w.carrier,
		})
	}
	return slices.Index(s.nearby, w.carrier)
}

// obstructs is MayPair for a character, which static and kinematic bodies stop too.
func (s *Characters) obstructs(other, slot int32) bool {
	a, b := s.bodies.Collider(other), s.bodies.Collider(slot)
	return other != slot && !a.Sensor && cmp.Or(a.Layer, 1)&^b.Ignore != 0 && cmp.Or(b.Layer, 1)&^a.Ignore != 0 &&
		!s.links.Separated(slot, other)
}

// travelOf returns how a body that is not static moves in this step, if its velocity lasts.
func (s *Characters) travelOf(slot int32) (move geom.Vec3, turn geom.Quat) {
	columns, row := s.bodies.At(slot)
	v, dt := &columns.Velocity[row], s.settings.Step()
	if turn = geom.Identity(); v.Angular != (geom.Vec3{}) {
		turn = geom.AxisAngle(v.Angular, v.Angular.Length()*dt)
	}
	return v.Linear.Scale(dt), turn
}
