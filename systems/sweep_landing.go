package systems

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// land ends some flights.
func (w *sweeper) land(first, end int) {
	for i := first; i < end; i++ {
		if f := &w.flights[i]; f.Share < 1 || f.strays {
			w.takeBack(f, w.rows[i])
		}
		w.flightOf[w.rows[i]] = 0
	}
}

// straysTowards reports whether a flight ends beside a body, and turned so differently from its path
// that a child could have passed into it unseen. A path turns about one axis, but a tumbling body's axis wanders.
func (s *sweep) straysTowards(mover, target *probe.Path) bool {
	c, row := s.bodies.At(mover.ID)
	pose := &c.Pose[row]
	// The difference is of the second order in the turn.
	perSafeAngle := pose.Reach * c.Mass[row].PerSafeMove
	if mover.Turn.LengthSq()*perSafeAngle < 4 {
		return false
	}
	path := mover.Sweep()
	if q := path.At(1).Rotation.Mul(pose.Rotation.Inverse()); 2*geom.V(q.X, q.Y, q.Z).Length()*perSafeAngle < 1 {
		return false
	}
	center := s.bodies.Transform(target.ID).Unapply(pose.Position)
	return target.Shape.MayMeet(geom.AABB{Min: center, Max: center}.Expand(mover.Radius))
}

// takeBack puts a body at the end of its path, with no more energy than it has.
func (s *sweep) takeBack(f *flight, row int32) {
	c, path := &s.bodies.Of[body.Awake], f.travelled()
	end, pose, v := path.At(1), &c.Pose[row], &c.Velocity[row]
	turnTo(c, row, end.Rotation.Normalize())
	pose.Position, v.Carry = end.Position, geom.Vec3{}
	c.Travel[row].Move, c.Travel[row].Turn = path.Move, path.Turn

	// The speed that it gained by falling the rest of the way would make a bounce gain energy.
	fall, speedSq := gravityOn(s.settings, c, row), v.Linear.LengthSq()
	if !s.isHeld(f.ID) {
		v.Linear = v.Linear.AddScaled(fall, (f.Share-1)*s.settings.Step())
	}
	if most := speedSq - float32(2*(1-f.Share)*fall.Dot(f.Move)); v.Linear.LengthSq() > max(most, 0) {
		v.Linear = v.Linear.Scale(geom.Sqrt(max(most, 0) / v.Linear.LengthSq()))
	}
	if f.lift != (geom.Vec3{}) {
		liftOut(c, row, f.lift.Mul(sim.Free(c.Rigid[row].Lock)), fall)
	}
}

// gravityOn returns a body's acceleration in free fall.
func gravityOn(settings *sim.Settings, c *body.Columns, row int32) geom.Vec3 {
	return settings.Gravity.Scale(c.Mass[row].GravityScale).Mul(sim.Free(c.Rigid[row].Lock))
}

// isHeld reports whether something bears the body, so that it does not fall freely.
func (s *sweep) isHeld(slot int32) bool {
	for id := range s.pairs.Of.At(slot).Edges {
		manifolds := s.pairs.ManifoldsOf(&s.pairs.All[id])
		for i := range manifolds {
			if manifolds[i].Lambda != [4]float32{} {
				return true
			}
		}
	}
	return s.links.Of.Any(slot)
}

// pushed reports whether a pair's bodies pushed on each other in this step.
func (s *sweep) pushed(pair int32) bool {
	manifolds := s.pairs.ManifoldsOf(&s.pairs.All[pair])
	for i := range manifolds {
		if manifolds[i].Report.Pushed > 0 {
			return true
		}
	}
	return false
}
