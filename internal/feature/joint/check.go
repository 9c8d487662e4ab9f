package joint

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// The bounds on the size of a gear's or a pulley's ratio.
const MinRatio, MaxRatio = 1e-4, 1e4

func (spec *Spec) check(catalog *sim.Catalog) error {
	switch gear := spec.Def.Type == components.Gear; {
	case gear && spec.Joints[0] == spec.Joints[1]:
		return errors.New("a gear needs two different joints")
	case !gear && spec.A == spec.B:
		return errors.New("Joint.A is Joint.B: a body cannot be joined to itself")
	}
	return cmp.Or(checkDef(&spec.Def), checkCurve(catalog, &spec.Def))
}

func checkCurve(catalog *sim.Catalog, j *components.JointDef) error {
	if j.Type == components.Path && catalog.Shape(j.Curve).Spline() == nil {
		return fmt.Errorf("Joint.Curve is %d: want the handle of a shape.Curve from this world's AddShape", j.Curve)
	}
	return nil
}

// axisOf returns what acts on a joint's own coordinate.
func axisOf(j *components.JointDef) components.JointAxis {
	return components.JointAxis{Limit: j.Limit, Motor: j.Motor, Spring: j.Spring, Friction: j.Friction}
}

// checkDef names the field of a JointDef that is out of range, or that its type does not have.
func checkDef(j *components.JointDef) error {
	least, most := float32(-sim.MaxCoordinate), float32(sim.MaxCoordinate)
	switch j.Type {
	case components.Ball:
		least, most = -math.Pi, math.Pi
	case components.Distance, components.Pulley:
		least = 0
	}
	if err := checkType(j); err != nil {
		return err
	}
	axis := axisOf(j)
	if err := checkAxis("Joint", "", &axis, least, most); err != nil {
		return err
	}
	return cmp.Or(
		sim.CheckVector("Joint.FrameA.Position", j.FrameA.Position, sim.MaxCoordinate),
		sim.CheckVector("Joint.FrameB.Position", j.FrameB.Position, sim.MaxCoordinate),
		sim.CheckRotation("Joint.FrameA.Rotation", j.FrameA.Rotation),
		sim.CheckRotation("Joint.FrameB.Rotation", j.FrameB.Rotation),
		sim.Within("Joint.Swing.Min", j.Swing.Min, 0, 0),
		sim.Within("Joint.Swing.Max", j.Swing.Max, 0, math.Pi),
		sim.Within("Joint.BreakForce", j.BreakForce, 0, math.MaxFloat32),
		sim.Within("Joint.BreakTorque", j.BreakTorque, 0, math.MaxFloat32),
		sim.CheckVector("Joint.Over[0]", j.Over[0], sim.MaxCoordinate),
		sim.CheckVector("Joint.Over[1]", j.Over[1], sim.MaxCoordinate),
	)
}

// checkType refuses what does not go with a joint's type.
func checkType(j *components.JointDef) error {
	t, driven := j.Type, j.Motor.MaxForce != 0 || isOn(&j.Spring) || j.Friction != 0
	switch {
	case t > components.Path:
		return fmt.Errorf("Joint.Type is %d: want Fixed to Path", t)
	case j.Swing.Enabled && t != components.Ball:
		return fmt.Errorf("Joint.Swing is enabled on a %v joint: only a ball joint swings", t)
	case j.Motor.MaxForce != 0 && t == components.Ball:
		return errors.New("Joint.Motor is set on a ball joint: drive it with a Spring")
	case (driven || j.Limit.Enabled) && t == components.Generic:
		return errors.New("Joint.Limit, Motor, Spring or Friction is set on a generic joint: set them in its JointAxes")
	case (driven || j.Limit.Enabled) && (t == components.Fixed || t == components.NoCollision || t == components.Gear):
		return fmt.Errorf("Joint.Limit, Motor, Spring or Friction is set on a %v joint, which has none", t)
	case driven && t == components.Pulley:
		return errors.New("Joint.Motor, Spring or Friction is set on a pulley, which has none: to wind it in, shorten its Limit")
	case j.Over != [2]geom.Vec3{} && t != components.Pulley:
		return fmt.Errorf("Joint.Over is set on a %v joint: only a pulley has it", t)
	case (j.Curve != 0 || j.Follow) && t != components.Path:
		return fmt.Errorf("Joint.Curve or Follow is set on a %v joint: only a path has them", t)
	case t == components.Gear && !(geom.Abs(j.Ratio) >= MinRatio && geom.Abs(j.Ratio) <= MaxRatio):
		return fmt.Errorf("Joint.Ratio is %v: want %v to %v, of either sign", j.Ratio, MinRatio, MaxRatio)
	case t == components.Pulley && j.Ratio != 0:
		return sim.Within("Joint.Ratio", j.Ratio, MinRatio, MaxRatio)
	case t != components.Gear && j.Ratio != 0:
		return fmt.Errorf("Joint.Ratio is set on a %v joint: only a gear or a pulley has one", t)
	}
	return nil
}

// checkAxis names a bad field after the two parts of a prefix, which it joins only then.
func checkAxis(owner, axis string, x *components.JointAxis, least, most float32) error {
	switch s := &x.Spring; {
	case x.Limit.Min > x.Limit.Max:
		return fmt.Errorf("%s%s.Limit is %v to %v: the limits are the wrong way round", owner, axis, x.Limit.Min, x.Limit.Max)
	case (s.Hertz != 0 || s.DampingRatio != 0) && (s.Stiffness != 0 || s.Damping != 0):
		return fmt.Errorf("%s%s.Spring has Hertz or DampingRatio, and Stiffness or Damping too: give one pair", owner, axis)
	}
	err := cmp.Or(
		sim.Within("Limit.Min", x.Limit.Min, least, most),
		sim.Within("Limit.Max", x.Limit.Max, least, most),
		sim.Within("Motor.Speed", x.Motor.Speed, -sim.MaxRate, sim.MaxRate),
		sim.Within("Motor.MaxForce", x.Motor.MaxForce, 0, math.MaxFloat32),
		sim.Within("Spring.Hertz", x.Spring.Hertz, 0, sim.MaxRate),
		sim.Within("Spring.DampingRatio", x.Spring.DampingRatio, 0, sim.MaxRate),
		sim.Within("Spring.Stiffness", x.Spring.Stiffness, 0, sim.MaxLoad),
		sim.Within("Spring.Damping", x.Spring.Damping, 0, sim.MaxLoad),
		sim.Within("Spring.MaxForce", x.Spring.MaxForce, 0, math.MaxFloat32),
		sim.Within("Spring.Target", x.Spring.Target, -sim.MaxCoordinate, sim.MaxCoordinate),
		sim.CheckRotation("Spring.TargetRotation", x.Spring.TargetRotation),
		sim.Within("Friction", x.Friction, 0, sim.MaxLoad),
	)
	if err != nil {
		return fmt.Errorf("%s%s.%w", owner, axis, err)
	}
	return nil
}
