package systems

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// A thin body that slaps a surface touches it on one side at a time, so each step's contact only tips it
// over to the other, and each sweep lets it sink further. It would end with its centroid at the surface,
// where a sweep allows no motion at all. So one that is stopped too deep is lifted out.

// Depths, as shares of the inner radius. One stop alone sinks a body by less than sunkShare.
const dippedShare, sunkShare = 0.1, 0.5

func isThin(shape *solid.Shape) bool { return shape.Reach() > 2*shape.InnerRadius() }

// liftOf returns the move that takes a flight out of the static body that stops it, if it has sunk there.
func (w *sweeper) liftOf(f *flight) geom.Vec3 {
	for x, y := range blocking(w.bodies, w.pairs, f.ID, f.other) {
		if !isThin(w.bodies.ShapeOf(x)) || !w.hasDipped(f, x, y) {
			continue
		}
		mover, obstacle := w.sweepOf(x), w.sweepOf(y)
		if t, ok := w.probe.Stop(&obstacle, &mover, 1, body.SafeMoveShare); !ok || geom.Abs(t-f.when) > atOnce {
			continue
		}
		if hit, inner := w.probe.Impact(&obstacle), w.probe.Inner(); -hit.Distance > sunkShare*inner {
			// In a wedge, the way out of one side leads into the other.
			path := f.Sweep()
			path.From, path.Move, path.Turn = path.At(f.when), hit.Normal.Scale(min(-hit.Distance, inner)), geom.Vec3{}
			return path.Move.Scale(w.firstStatic(f, &path))
		}
	}
	return geom.Vec3{}
}

// hasDipped reports whether a flight's collider began the step inside a static one.
func (s *sweep) hasDipped(f *flight, mover, other int32) bool {
	id, paired := s.pairs.Find(mover, other)
	if !paired {
		return false
	}
	p, still := &s.pairs.All[id], s.bodies.Pose(f.other)
	a, b := geom.Pose{Position: still.Position, Rotation: still.Rotation}, geom.Pose{Position: f.From, Rotation: f.Rotation}
	if p.A == f.ID {
		a, b = b, a
	}
	from := a.Relative(b)
	least, manifolds := -dippedShare*s.bodies.ShapeOf(mover).InnerRadius(), s.pairs.ManifoldsOf(p)
	for i := range manifolds {
		if manifolds[i].Separation(from.Position, from.Rotation) < least {
			return true
		}
	}
	return false
}

// liftOut moves a body, and takes the work against gravity out of its motion. Otherwise each lift would feed the next.
func liftOut(c *body.Columns, row int32, lift, gravity geom.Vec3) {
	pose, mass, v := &c.Pose[row], &c.Mass[row], &c.Velocity[row]
	pose.Position, c.Travel[row].Move = pose.Position.Add(lift), c.Travel[row].Move.Add(lift)

	// Twice the kinetic energy, and twice the work, for a unit of mass.
	perMass := max(mass.InverseMass.X, mass.InverseMass.Y, mass.InverseMass.Z)
	energy, work := v.Linear.LengthSq()+float32(spinEnergy(mass, pose.Rotation, v.Angular)*perMass), -2*gravity.Dot(lift)
	if work > 0 && energy > 0 {
		left := geom.Sqrt(max(1-work/energy, 0))
		v.Linear, v.Angular = v.Linear.Scale(left), v.Angular.Scale(left)
	}
}
