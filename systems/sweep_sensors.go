package systems

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/radix"
	"github.com/archipelago-physics/archipelago/internal/sim"
)

// findSensors notes the sensors that a flight enters and leaves again. The narrow phase sees
// those that it starts or ends in.
func (s *sweep) findSensors(w *sweeper, f *flight) {
	box := boundsOf(&f.path)
	w.candidates = s.Tree.AppendOverlaps(s.Statics.Grid.AppendOverlaps(w.candidates[:0], box), box)
	for _, other := range w.candidates {
		if !s.Bodies.Collider(other).Sensor || !s.MayPair(f.slot, other) {
			continue
		}
		if id, ok := s.Pairs.Find(f.slot, other); ok && s.Pairs.All[id].Touching {
			continue
		}
		sensor, end := s.pathOf(other), f.path.At(1)
		end.Position = end.Apply(f.path.LocalCenter.Neg())
		if _, inside := w.probe.Overlap(sensor.Shape, f.path.Shape, s.Transform(other).Relative(end)); inside {
			continue
		}
		start := geom.Pose{Position: f.path.From.Apply(f.path.LocalCenter.Neg()), Rotation: f.path.From.Rotation}
		start = s.Transform(other).Relative(start)
		move := s.Transform(other).Rotation.Unrotate(f.path.Move)
		if _, hit := w.probe.Cast(sensor.Shape, f.path.Shape, start, move.Normalize(), move.Length()); hit {
			w.crossed = append(w.crossed, radix.Item{Key: s.Bodies.Key(other, f.slot), A: other, B: f.slot})
		}
	}
}

func (s *sweep) tripSensors() {
	all := s.workers[0]
	for _, w := range s.workers[1:] {
		all.crossed, w.crossed = append(all.crossed, w.crossed...), w.crossed[:0]
	}
	radix.Sort(all.crossed)
	for _, c := range all.crossed {
		s.Emit(sim.Enter, c.A, c.B)
		s.Emit(sim.Exit, c.A, c.B)
	}
	all.crossed = all.crossed[:0]
}
