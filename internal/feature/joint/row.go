package joint

import (
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// fit converts a joint's definition to its row, and leaves its multipliers.
func (s *Joints) fit(slot int32) {
	j, row := &s.links.All[slot], &s.links.Rows[slot]
	d := &s.Defs[slot]
	row.AnchorA, row.FrameA = s.frameOn(j.A, d.FrameA)
	row.AnchorB, row.FrameB = s.frameOn(j.B, d.FrameB)

	row.BreakForce, row.BreakTorque = s.strength(d.BreakForce), s.strength(d.BreakTorque)
	axis := axisOf(d)
	if row.Drive = s.driveOf(&axis); d.Swing.Enabled {
		row.Drive.Swing = d.Swing.Max
	}
	if j.Class.IsLinkage() {
		s.fitLinkage(slot)
	}
}

// strength returns the sum of multipliers that breaks a joint. Joints that fight each other can
// pass any finite load, and even then one that is unbreakable must hold.
func (s *Joints) strength(force float32) float32 {
	if force == 0 {
		return math.MaxFloat32
	}
	return s.multiplier(force) * float32(s.settings.Substeps)
}

// multiplier returns that of a force in a substep.
func (s *Joints) multiplier(force float32) float32 {
	h := s.graph.Tuning.Substep
	return min(force, sim.Unbounded) * h * h
}

// frameOn takes a frame from a body's shape to its centre of mass.
func (s *Joints) frameOn(slot int32, frame components.Transform) (geom.Vec3, geom.Quat) {
	pose := sim.PoseOf(frame)
	if slot != body.World {
		pose.Position = pose.Position.Sub(s.bodies.Shape(slot).Center())
	}
	return pose.Position, pose.Rotation
}
