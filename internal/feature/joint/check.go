package joint

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

func (spec *Spec) check() error {
	if spec.A == spec.B {
		return errors.New("Joint.A is Joint.B: a body cannot be joined to itself")
	}
	return checkDef(&spec.Def)
}

// checkDef names the field of a JointDef that is out of range, or that its type does not have.
func checkDef(j *components.JointDef) error {
	const anyLimit = sim.MaxCoordinate
	least, most := float32(-anyLimit), float32(anyLimit)
	switch j.Type {
	case components.Ball:
		least, most = -math.Pi, math.Pi
	case components.Distance:
		least = 0
	}
	immobile := j.Type == components.Fixed || j.Type == components.NoCollision
	switch {
	case j.Type > components.NoCollision:
		return fmt.Errorf("Joint.Type is %d: want Fixed to NoCollision", j.Type)
	case j.Limit.Min > j.Limit.Max:
		return fmt.Errorf("Joint.Limit is %v to %v: the limits are the wrong way round", j.Limit.Min, j.Limit.Max)
	case j.Swing.Enabled && j.Type != components.Ball:
		return fmt.Errorf("Joint.Swing is enabled on a %v joint: only a ball joint swings", j.Type)
	case j.Motor.MaxForce != 0 && j.Type == components.Ball:
		return errors.New("Joint.Motor is set on a ball joint: drive it with a Spring")
	case immobile && (j.Limit.Enabled || j.Motor.MaxForce != 0 || j.Spring.Hertz != 0 || j.Friction != 0):
		return fmt.Errorf("Joint.Limit, Motor, Spring or Friction is set on a %v joint, which has none", j.Type)
	}
	return cmp.Or(
		sim.CheckVector("Joint.FrameA.Position", j.FrameA.Position, sim.MaxCoordinate),
		sim.CheckVector("Joint.FrameB.Position", j.FrameB.Position, sim.MaxCoordinate),
		sim.CheckRotation("Joint.FrameA.Rotation", j.FrameA.Rotation),
		sim.CheckRotation("Joint.FrameB.Rotation", j.FrameB.Rotation),
		sim.Within("Joint.Limit.Min", j.Limit.Min, least, most),
		sim.Within("Joint.Limit.Max", j.Limit.Max, least, most),
		sim.Within("Joint.Swing.Min", j.Swing.Min, 0, 0),
		sim.Within("Joint.Swing.Max", j.Swing.Max, 0, math.Pi),
		sim.Within("Joint.Motor.Speed", j.Motor.Speed, -sim.MaxRate, sim.MaxRate),
		sim.Within("Joint.Motor.MaxForce", j.Motor.MaxForce, 0, math.MaxFloat32),
		sim.Within("Joint.Spring.Hertz", j.Spring.Hertz, 0, sim.MaxRate),
		sim.Within("Joint.Spring.DampingRatio", j.Spring.DampingRatio, 0, sim.MaxRate),
		sim.Within("Joint.Spring.MaxForce", j.Spring.MaxForce, 0, math.MaxFloat32),
		sim.Within("Joint.Spring.Target", j.Spring.Target, -anyLimit, anyLimit),
		sim.CheckRotation("Joint.Spring.TargetRotation", j.Spring.TargetRotation),
		sim.Within("Joint.Friction", j.Friction, 0, sim.MaxLoad),
		sim.Within("Joint.BreakForce", j.BreakForce, 0, math.MaxFloat32),
		sim.Within("Joint.BreakTorque", j.BreakTorque, 0, math.MaxFloat32),
	)
}
