package sim

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/joint"
)

// unbounded stands for no limit, in a way that still multiplies to a number.
const unbounded = 1e18

// SetJoint adds a joint or changes it. It reports false, and does nothing, if one of its bodies is gone.
func (s *State) SetJoint(id body.ID, spec *joint.Spec) bool {
	j := joint.Joint{ID: id, A: body.World, Def: spec.Def}
	var ok bool
	if j.B, ok = s.Bodies.Find(spec.B); ok && spec.A != 0 {
		j.A, ok = s.Bodies.Find(spec.A)
	}
	if !ok || j.A == j.B {
		return false
	}
	slot, exists := s.Joints.Find(id)
	if exists {
		old := &s.Joints.All[slot]
		j.Serial = old.Serial
		if old.A == j.A && old.B == j.B && old.Def.Type == j.Def.Type && old.Def.Collide == j.Def.Collide {
			// A new target or limit: the multipliers still hold, and so does the graph.
			was, _ := old.Class()
			old.Def = j.Def
			if class, _ := old.Class(); class != was {
				row := &s.Joints.Rows[slot]
				row.Free, row.Torque, s.Joints.Stale = kernel.FreeMultipliers{}, geom.Vec3{}, true
			}
			s.FitJoint(slot)
			s.Islands.Wake(j.A)
			s.Islands.Wake(j.B)
			return true
		}
		s.RemoveJoint(slot)
	} else {
		s.Joints.LastSerial++
		j.Serial = s.Joints.LastSerial
	}

	s.Joints.Add(j)
	// A hinge's angle is the one nearest to its last, so it starts within its limits.
	s.Joints.Rows[slot] = kernel.Joint{}
	if limit := j.Def.Limit; limit.Enabled && (limit.Min > 0 || limit.Max < 0) {
		s.Joints.Rows[slot].Coordinate = max(limit.Min, min(0, limit.Max))
	}
	s.FitJoint(slot)
	s.LinkJoint(slot)
	if p, paired := s.Pairs.Find(max(j.A, 0), j.B); paired && j.Separates() {
		s.Pairs.RemovePair(p)
	}
	return true
}

// LinkJoint wakes a joint's bodies and puts them in one island.
func (s *State) LinkJoint(slot int32) {
	j := &s.Joints.All[slot]
	s.Islands.Wake(j.A)
	s.Islands.Wake(j.B)
	if _, holds := j.Class(); holds && j.A != body.World {
		s.Islands.Link(j.A, j.B)
	}
	s.Joints.Stale = true
}

// RemoveJoint removes a joint and wakes its bodies.
func (s *State) RemoveJoint(slot int32) {
	j := &s.Joints.All[slot]
	s.Islands.Wake(j.A)
	s.Islands.Wake(j.B)
	if j.A != body.World {
		s.Islands.Unlink(j.A, j.B)
		s.Space.Search(j.B)
	}
	s.Joints.Remove(slot)
}

// EndJoint removes a joint and says why.
func (s *State) EndJoint(slot int32, why EventKind) {
	j := &s.Joints.All[slot]
	e := s.Out.Emit(why, j.A, j.B)
	e.Joint, e.order = j.ID, j.Serial
	s.RemoveJoint(slot)
}

// FitJoint converts a joint's definition to its row, and leaves its multipliers.
func (s *State) FitJoint(slot int32) {
	j, row := &s.Joints.All[slot], &s.Joints.Rows[slot]
	d, h := &j.Def, s.Graph.Tuning.Substep
	row.AnchorA, row.FrameA = s.jointFrame(j.A, d.FrameA)
	row.AnchorB, row.FrameB = s.jointFrame(j.B, d.FrameB)

	multiplier := func(force float32) float32 { return min(force, unbounded) * h * h }
	substeps := float32(s.Settings.Substeps)
	row.BreakForce = multiplier(cmp.Or(d.BreakForce, unbounded)) * substeps
	row.BreakTorque = multiplier(cmp.Or(d.BreakTorque, unbounded)) * substeps
	const far = 1e12
	row.Drive = kernel.JointDrive{
		Lower: -far, Upper: far, Swing: far,
		Friction:  multiplier(d.Friction),
		MotorMove: d.Motor.Speed * h, MotorForce: multiplier(d.Motor.MaxForce),
		Spring:      softness(d.Spring.Hertz*h, d.Spring.DampingRatio),
		SpringForce: multiplier(cmp.Or(d.Spring.MaxForce, unbounded)),
		Target:      d.Spring.Target, TargetRotation: d.Spring.TargetRotation.Normalize(),
	}
	if d.Limit.Enabled {
		row.Drive.Lower, row.Drive.Upper = d.Limit.Min, d.Limit.Max
	}
	if d.Swing.Enabled {
		row.Drive.Swing = d.Swing.Max
	}
}

// jointFrame takes a frame from a body's shape to its centre of mass.
func (s *State) jointFrame(slot int32, frame components.Transform) (geom.Vec3, geom.Quat) {
	pose := PoseOf(frame)
	if slot != body.World {
		pose.Position = pose.Position.Sub(s.Bodies.Shape(slot).Center())
	}
	return pose.Position, pose.Rotation
}
