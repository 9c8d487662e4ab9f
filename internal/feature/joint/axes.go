package joint

import (
	"cmp"
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/assembly"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// A joint keeps its axes whatever its type, so that they and its definition may change in any order.
// Only a generic joint heeds them.

// AxisNames are those of a generic joint's six, in the order of AxesOf.
var AxisNames = [6]string{"X", "Y", "Z", "RX", "RY", "RZ"}

// AxesOf lists them.
func AxesOf(a *components.JointAxes) [6]*components.JointAxis {
	return [6]*components.JointAxis{&a.X, &a.Y, &a.Z, &a.RX, &a.RY, &a.RZ}
}

func checkAxes(axes *components.JointAxes) error {
	for i, x := range AxesOf(axes) {
		if !x.Free && (x.Limit.Enabled || x.Motor.MaxForce != 0 || isOn(&x.Spring) || x.Friction != 0) {
			return fmt.Errorf("JointAxes.%s is locked, but has a Limit, Motor, Spring or Friction: set Free", AxisNames[i])
		}
		if err := checkAxis("JointAxes.", AxisNames[i], x, -sim.MaxCoordinate, sim.MaxCoordinate); err != nil {
			return err
		}
	}
	return nil
}

// CheckAxesFor refuses axes that are bad, or that a type of joint would not heed.
func CheckAxesFor(t components.JointType, axes *components.JointAxes) error {
	if t != components.Generic && *axes != (components.JointAxes{}) {
		return fmt.Errorf("JointAxes is set on a %v joint: only a generic joint has axes", t)
	}
	return checkAxes(axes)
}

func codeAxes(c *sim.Codec, axes *components.JointAxes) {
	for _, x := range AxesOf(axes) {
		c.Flags(&x.Free, &x.Limit.Enabled)
		c.Floats(&x.Limit.Min, &x.Limit.Max, &x.Motor.Speed, &x.Motor.MaxForce, &x.Friction)
		codeSpring(c, &x.Spring)
		c.Floats(&x.Spring.Stiffness, &x.Spring.Damping)
	}
	if c.Reading {
		c.Fail(checkAxes(axes))
	}
}

// setAxes gives a joint its axes.
func (s *Joints) setAxes(slot int32, axes *components.JointAxes) {
	l := &s.links.All[slot]
	if s.Axes.Set(l.ID, *axes); l.Class == graph.Generic {
		s.fit(slot)
		s.wake(l)
	}
}

// fitAxes converts a generic joint's axes, and leaves the multipliers of those that stay as free as they were.
func (s *Joints) fitAxes(slot int32, to *graph.Linkage) {
	axes := s.Axes.Get(slot)
	all := AxesOf(&axes)
	for i, x := range all {
		row, drive := &to.Axes[i], s.driveOf(x)
		if row.Free != x.Free {
			*row, s.links.Rows[slot].Locked[i] = graph.Axis{Free: x.Free, Coordinate: startOf(x.Limit)}, 0
			s.links.Stale = true
		}
		s.links.Stale = s.links.Stale || assembly.IsDriven(&row.Drive) != assembly.IsDriven(&drive)
		row.Drive = drive
	}
	to.Order = orderOf(all[3:])
	// Beyond a right angle of the middle turn the others leap by π, and would strike their limits.
	const steepest = 1.45 // rad
	if middle := &to.Axes[3+to.Order[1]].Drive; all[3+to.Order[0]].Limit.Enabled || all[3+to.Order[2]].Limit.Enabled {
		middle.Lower, middle.Upper = max(-steepest, min(middle.Lower, steepest)), max(-steepest, min(middle.Upper, steepest))
	}
}

// orderOf puts the turn that has the least room in the middle, where angles are good only within ±π/2.
func orderOf(turns []*components.JointAxis) [3]uint8 {
	room := func(x *components.JointAxis) float32 {
		switch {
		case !x.Free:
			return -1
		case x.Limit.Enabled:
			return min(math.Pi, max(geom.Abs(x.Limit.Min), geom.Abs(x.Limit.Max)))
		case x.Motor.MaxForce != 0:
			return 4 * math.Pi
		case isOn(&x.Spring):
			return 2 * math.Pi
		}
		return 3 * math.Pi
	}
	order := [3]uint8{2, 1, 0}
	for _, other := range [...][3]uint8{{1, 2, 0}, {2, 0, 1}} {
		if room(turns[other[1]]) < room(turns[order[1]]) {
			order = other
		}
	}
	return order
}

// driveOf converts what acts on a free direction.
func (s *Joints) driveOf(x *components.JointAxis) kernel.JointDrive {
	const far = 1e12
	h, spring := s.graph.Tuning.Substep, &x.Spring
	drive := kernel.JointDrive{
		Lower: -far, Upper: far, Swing: far,
		Friction:  s.multiplier(x.Friction),
		MotorMove: x.Motor.Speed * h, MotorForce: s.multiplier(x.Motor.MaxForce),
		Spring:      sim.Softness(spring.Hertz*h, spring.DampingRatio),
		SpringForce: s.multiplier(cmp.Or(spring.MaxForce, sim.Unbounded)),
		Target:      spring.Target, TargetRotation: spring.TargetRotation.Normalize(),
	}
	if x.Limit.Enabled {
		drive.Lower, drive.Upper = x.Limit.Min, x.Limit.Max
	}
	// Backward Euler: λ = −(kh² + ch)(Jδ + βC), with β = kh/(kh + c).
	if spring.Stiffness != 0 || spring.Damping != 0 {
		const tiny = 1e-15
		pull := float32(spring.Stiffness * h)
		resistance := max(pull+spring.Damping, tiny)
		drive.Spring, drive.SpringCompliance = kernel.Softness{Bias: pull / resistance, Scale: 1}, 1/float32(resistance*h)
	}
	return drive
}

func isOn(s *components.Spring) bool { return s.Hertz != 0 || s.Stiffness != 0 || s.Damping != 0 }

// startOf returns the angle within a limit that is nearest to zero. An angle is the one nearest to
// its last, so a joint starts there.
func startOf(limit components.Limit) float32 {
	if limit.Enabled && (limit.Min > 0 || limit.Max < 0) {
		return max(limit.Min, min(0, limit.Max))
	}
	return 0
}
