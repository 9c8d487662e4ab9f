package systems

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

func (w *sweeper) sense(first, end int) {
	for i := first; i < end; i++ {
		path := w.flights[i].travelled()
		for collider := range w.bodies.Colliders(w.flights[i].ID) {
			path.Shape = w.bodies.ShapeOf(collider)
			w.findSensors(w, collider, &path)
		}
	}
}

// findSensors notes the sensors that a collider enters and leaves again, or the colliders that a
// sensor does. The narrow phase sees those that it starts or ends in.
func (s *sweep) findSensors(w *sweeper, collider int32, path *probe.Sweep) {
	if _, solid := path.Shape.Mass(); !solid {
		return
	}
	box, senses := boundsOf(path), s.bodies.ColliderOf(collider).Sensor
	among := s.space.PartnersOf(s.bodies.BodyOf(collider))
	if !senses {
		among &= s.space.Filters.Sensors
	}
	w.candidates = s.space.Tree.AppendOverlapsAmong(s.space.Statics.Grid.AppendOverlapsAmong(w.candidates[:0], box, among), box, among)
	for _, slot := range w.candidates {
		for other := range s.bodies.Colliders(slot) {
			if s.bodies.ColliderOf(other).Sensor == senses || !s.pairs.MayPair(collider, other) {
				continue
			}
			if id, ok := s.pairs.Find(collider, other); ok && s.pairs.All[id].Touching || !s.crosses(w, path, other) {
				continue
			}
			crossing := radix.Item{Key: s.bodies.KeyOf(other, collider), A: other, B: collider}
			if senses {
				crossing.A, crossing.B = collider, other
			}
			w.crossed = append(w.crossed, crossing)
		}
	}
}

// crosses reports whether a path meets a collider, and ends outside it.
func (s *sweep) crosses(w *sweeper, path *probe.Sweep, other int32) bool {
	shape, frame := s.bodies.ShapeOf(other), s.bodies.Transform(s.bodies.BodyOf(other))
	seenFromOther := func(center geom.Pose) geom.Pose {
		return frame.Relative(geom.Pose{Position: center.Apply(path.LocalCenter.Neg()), Rotation: center.Rotation})
	}
	if _, inside := w.probe.Overlap(shape, path.Shape, seenFromOther(path.At(1))); inside {
		return false
	}
	if float32(path.Turn.Length()*path.Shape.Reach()) > sim.Margin && !sim.IsBall(path.Shape) {
		target := restingPath(s.bodies, other)
		return w.probe.Meets(&target, path)
	}
	move := frame.Rotation.Unrotate(path.Move)
	_, hit := w.probe.Cast(shape, path.Shape, seenFromOther(path.From), move.Normalize(), move.Length())
	return hit
}

// findUnstoppable is findSensors for the fast bodies that nothing stops, and so are no flights:
// kinematic ones and sensors.
func (s *sweep) findUnstoppable() {
	follow := func(slot int32) {
		for collider := range s.bodies.Colliders(slot) {
			path := s.sweepOf(collider)
			travel := path.Move.Length() + float32(path.Turn.Length()*s.bodies.Pose(slot).Reach)
			if travel > body.SafeMoveShare*path.Shape.InnerRadius() {
				s.findSensors(s.workers[0], collider, &path)
			}
		}
	}
	for _, identity := range s.bodies.Of[body.Kinematic].Identity {
		if s.bodies.Slots[identity.Slot].Moving {
			follow(identity.Slot)
		}
	}
	awake := &s.bodies.Of[body.Awake]
	for row, travelRatio := range s.graph.TravelRatio {
		if travelRatio > 1 && s.flightOf[row] == 0 && s.bodies.OnlySenses(awake.Identity[row].Slot) {
			follow(awake.Identity[row].Slot)
		}
	}
}

func (s *sweep) tripSensors() {
	s.share(len(s.flights), s.sensorTask)
	s.findUnstoppable()
	all := s.workers[0]
	for _, w := range s.workers[1:] {
		all.crossed, w.crossed = append(all.crossed, w.crossed...), w.crossed[:0]
	}
	radix.Sort(all.crossed)
	// Where both bodies are fast, each may have found the other.
	for _, c := range slices.Compact(all.crossed) {
		s.out.Emit(sim.Enter, c.A, c.B)
		s.out.Emit(sim.Exit, c.A, c.B)
	}
	all.crossed = all.crossed[:0]
}
