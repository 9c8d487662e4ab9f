package systems

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// whirls looks after bodies that touch something while their spin changes fast by itself, as that of a
// rod does which turns about its length and tumbles. A contact's arms stay as they were when the step
// began, so the solver would see an end move at many times its true speed, and make energy by
// stopping it. It is given no gyroscopic term for such a body, whose spin is put right afterwards.
type whirls struct {
	bodies *sim.Bodies
	pairs  *sim.Pairs
	links  *link.Table
	held   []whirl
}

type whirl struct {
	row   int32
	euler geom.Vec3
}

const (
	// slenderRatio is that of a slender body's greatest moment of inertia to its least.
	slenderRatio = 5
	// slenderError and stoutError are the errors in a point's speed that are left to the solver, in m/s.
	slenderError, stoutError = 0.3, 1
)

func isSlender(mass *kernel.Mass) bool {
	i := mass.InverseInertia
	return max(i.X, i.Y, i.Z) > slenderRatio*min(i.X, i.Y, i.Z)
}

// hold takes the gyroscopic term from the bodies that whirl.
func (s *whirls) hold(dt float32) {
	c := &s.bodies.Of[body.Awake]
	s.held = buffer.Reserve(s.held[:0], 1)
	for row := range c.Velocity {
		spin, pose, mass := c.Velocity[row].Angular, &c.Pose[row], &c.Mass[row]
		if spin.LengthSq()*dt*pose.Reach < slenderError {
			continue
		}
		most := float32(stoutError)
		if isSlender(mass) {
			most = slenderError
		}
		w := pose.Rotation.Mul(mass.Axes).Unrotate(spin)
		rate := mass.Euler.Mul(geom.V(w.Y*w.Z, w.Z*w.X, w.X*w.Y))
		if slot := c.Identity[row].Slot; rate.Length()*dt*pose.Reach > most && s.touches(slot) && !s.links.Of.Any(slot) {
			s.held, mass.Euler = append(s.held, whirl{int32(row), mass.Euler}), geom.Vec3{}
		}
	}
}

func (s *whirls) touches(slot int32) bool {
	for id := range s.pairs.Of.At(slot).Edges {
		if s.pairs.All[id].Count > 0 {
			return true
		}
	}
	return false
}

// release follows the solver.
func (s *whirls) release() {
	c := &s.bodies.Of[body.Awake]
	for _, w := range s.held {
		mass, pose, travel := &c.Mass[w.row], &c.Pose[w.row], &c.Travel[w.row]
		end := pose.Rotation
		if mass.Euler, pose.Rotation = w.euler, travel.From; isSlender(mass) {
			turnBy(c, w.row, travel.Turn)
		} else {
			turnTo(c, w.row, end)
		}
	}
}

// lengthAxis returns the principal axis of least inertia, in a body's own axes.
func lengthAxis(mass *kernel.Mass) geom.Vec3 {
	axis := geom.V(0, 0, 1)
	switch i := mass.InverseInertia; {
	case i.X >= max(i.Y, i.Z):
		axis = geom.V(1, 0, 0)
	case i.Y >= i.Z:
		axis = geom.V(0, 1, 0)
	}
	return mass.Axes.Rotate(axis)
}

// turnBy turns a body by a vector that was found where its step began. The part about a slender body's
// length may be far the larger, and is kept apart so that it does not tilt the body.
func turnBy(c *body.Columns, row int32, turn geom.Vec3) {
	mass, rotation := &c.Mass[row], c.Pose[row].Rotation
	if mass.Euler != (geom.Vec3{}) && isSlender(mass) {
		own := lengthAxis(mass)
		axis := c.Travel[row].From.Rotate(own)
		twist := turn.Dot(axis)
		rotation, turn = rotation.Mul(geom.AxisAngle(own, twist)), turn.AddScaled(axis, -twist)
	}
	if angle := turn.Length(); angle > 0 {
		rotation = geom.AxisAngle(turn, angle).Mul(rotation)
	}
	turnTo(c, row, rotation.Normalize())
}

// turnTo sets a body's rotation. Its spin keeps its energy, and follows a slender body's length.
func turnTo(c *body.Columns, row int32, rotation geom.Quat) {
	mass, pose, v := &c.Mass[row], &c.Pose[row], &c.Velocity[row]
	if mass.Euler != (geom.Vec3{}) {
		energy := func(rotation geom.Quat) float32 {
			w, i := rotation.Mul(mass.Axes).Unrotate(v.Angular), mass.InverseInertia
			return w.Dot(geom.V(w.X/i.X, w.Y/i.Y, w.Z/i.Z))
		}
		before := energy(pose.Rotation)
		if isSlender(mass) {
			own := lengthAxis(mass)
			v.Angular = geom.Between(pose.Rotation.Rotate(own), rotation.Rotate(own)).Rotate(v.Angular)
		}
		if after := energy(rotation); after > 0 {
			v.Angular = v.Angular.Scale(geom.Sqrt(before / after))
		}
	}
	pose.Rotation = rotation
}
