package joint

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// fit converts a joint's definition to its row, and leaves its multipliers.
func (s *Joints) fit(slot int32) {
	j, row := &s.links.All[slot], &s.links.Rows[slot]
	d, h := &s.Defs[slot], s.graph.Tuning.Substep
	row.AnchorA, row.FrameA = s.frameOn(j.A, d.FrameA)
	row.AnchorB, row.FrameB = s.frameOn(j.B, d.FrameB)

	multiplier := func(force float32) float32 { return min(force, sim.Unbounded) * h * h }
	substeps := float32(s.settings.Substeps)
	row.BreakForce = multiplier(cmp.Or(d.BreakForce, sim.Unbounded)) * substeps
	row.BreakTorque = multiplier(cmp.Or(d.BreakTorque, sim.Unbounded)) * substeps
	const far = 1e12
	row.Drive = kernel.JointDrive{
		Lower: -far, Upper: far, Swing: far,
		Friction:  multiplier(d.Friction),
		MotorMove: d.Motor.Speed * h, MotorForce: multiplier(d.Motor.MaxForce),
		Spring:      sim.Softness(d.Spring.Hertz*h, d.Spring.DampingRatio),
		SpringForce: multiplier(cmp.Or(d.Spring.MaxForce, sim.Unbounded)),
		Target:      d.Spring.Target, TargetRotation: d.Spring.TargetRotation.Normalize(),
	}
	if d.Limit.Enabled {
		row.Drive.Lower, row.Drive.Upper = d.Limit.Min, d.Limit.Max
	}
	if d.Swing.Enabled {
		row.Drive.Swing = d.Swing.Max
	}
}

// frameOn takes a frame from a body's shape to its centre of mass.
func (s *Joints) frameOn(slot int32, frame components.Transform) (geom.Vec3, geom.Quat) {
	pose := sim.PoseOf(frame)
	if slot != body.World {
		pose.Position = pose.Position.Sub(s.bodies.Shape(slot).Center())
	}
	return pose.Position, pose.Rotation
}
