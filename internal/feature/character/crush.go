package character

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/character/mover"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Crush is what is crushing a character. It is zero if nothing is.
type Crush struct {
	Body body.ID
	// Normal is the way in which the body presses.
	Normal geom.Vec3
}

// move makes a walker's move. A kinematic body that is crushing it goes through it, and leaves it where it is.
func (k *worker) move(w *walker, r *mover.Request, crush Crush) mover.Outcome {
	k.mover.Begin(r, k.obstacles)
	for i := 0; crush.Body != 0 && i < len(k.obstacles); i++ {
		o := &k.obstacles[i]
		if at := &k.bodies.Slots[o.Body]; at.ID == crush.Body && at.Kind == body.Kinematic && o.Body != w.carrier && k.mover.Overlaps(i, o.Travel) {
			o.Role = mover.Absent
		}
	}
	return k.mover.Move()
}

// crushOf returns what a move could not escape. An earlier crusher counts for as long as it overlaps.
func (k *worker) crushOf(out *mover.Outcome, earlier Crush) Crush {
	for i := 0; earlier.Body != 0 && i < len(k.obstacles); i++ {
		if k.bodies.Slots[k.obstacles[i].Body].ID == earlier.Body && k.mover.Overlaps(i, out.Move) {
			return earlier
		}
	}
	if t := &out.Crush; t.Obstacle != mover.None {
		return Crush{k.bodies.Slots[k.obstacles[t.Obstacle].Body].ID, t.Normal}
	}
	return Crush{}
}

// squeezeOf returns the dynamic body that presses a walker hardest against one of its touches or
// another such body, and the force, in N. Sleepers go on pressing.
func (s *Characters) squeezeOf(w *walker) (by Crush, force float32) {
	const opposedCos = -0.5
	s.eachPress(w, func(slot int32, normal geom.Vec3, press float32) {
		var against float32
		for _, t := range w.touches.All() {
			if t.Normal.Dot(normal) < opposedCos {
				against = max(against, t.Load)
			}
		}
		s.eachPress(w, func(_ int32, other geom.Vec3, press float32) {
			if other.Dot(normal) < opposedCos {
				against = max(against, press)
			}
		})
		id, squeeze := s.bodies.Slots[slot].ID, min(press, against)
		if squeeze > force || squeeze == force && by.Body != 0 && s.bodies.Slots[slot].Serial < s.bodies.Slots[by.Body.Slot()].Serial {
			by, force = Crush{id, normal}, squeeze
		}
	})
	return by, force
}

// eachPress visits the manifolds that push a walker with more than it can bear.
func (s *Characters) eachPress(w *walker, visit func(slot int32, normal geom.Vec3, force float32)) {
	const gravity = 9.81
	bearable, toForce := max(w.strength(), w.mass()*gravity), s.graph.Tuning.PerSubstep*s.settings.Hz
	for id := range s.pairs.Of.At(w.slot).Edges {
		p := &s.pairs.All[id]
		manifolds := s.pairs.ManifoldsOf(p)
		for i := range manifolds {
			if force := manifolds[i].Report.Pushed * toForce; force > bearable {
				normal := s.bodies.Pose(p.A).Rotation.Rotate(manifolds[i].Normal)
				if p.A == w.slot {
					normal = normal.Neg()
				}
				visit(p.Other(w.slot), normal, force)
			}
		}
	}
}

// updateCrush settles what crushes a walker, and reports whether that is news. A squeeze must last
// two steps, or it is only a blow.
func (s *Characters) updateCrush(w *walker) bool {
	by, force := s.squeezeOf(w)
	if w.crush.Body == 0 && force > 0 && w.Squeeze > 0 {
		w.crush = by
	}
	began := w.Crush.Body == 0 && w.crush.Body != 0
	w.Crush, w.Squeeze = w.crush, force
	return began
}
