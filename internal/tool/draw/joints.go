package draw

import (
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// segments is how many lines make an arc or a cone's rim.
const segments = 16

// longestLimit cuts short, in m, a limit that stands for none.
const longestLimit = 1000

// Joints draws every joint that holds something.
func (s *Scene) Joints() {
	defs := joint.Of(s.State).Defs
	for i := range s.State.Links.All {
		j := &s.State.Links.All[i]
		if j.Holds && (s.seesBody(j.B) || j.A != body.World && s.seesBody(j.A)) {
			s.joint(j, &defs[i])
		}
	}
}

func (s *Scene) joint(j *link.Link, def *components.JointDef) {
	if def.Type == components.Gear {
		s.gear(joint.Of(s.State).Linkages.Find(j.ID.Slot()))
		return
	}
	size := s.glyphSize(j.A, j.B)
	// A path's frame A only places the curve, and may be far from it.
	a, b := s.frame(j.A, def.FrameA), s.anchor(j.B, def.FrameB)
	if def.Type != components.Path {
		s.anchor(j.A, def.FrameA)
	}
	axis := a.Rotation.Rotate(geom.V(1, 0, 0))
	if def.Type != components.Pulley && def.Type != components.Path {
		s.Pen.Line(a.Position, b.Position, jointColour)
	}
	switch def.Type {
	case components.Generic:
		s.axes(j, a, b, size)
	case components.Pulley:
		s.pulley(a.Position, b.Position, def.Over)
	case components.Path:
		s.path(j, a, b, def.Limit)
	case components.Hinge:
		s.Pen.Line(a.Position.AddScaled(axis, -size), a.Position.AddScaled(axis, size), jointColour)
		s.Pen.Line(b.Position, b.Apply(geom.V(0, size, 0)), jointColour)
		s.arc(a, def.Limit, size)
	case components.Ball:
		s.Pen.Line(b.Position, b.Apply(geom.V(size, 0, 0)), jointColour)
		s.cone(a, def.Swing, size)
		if def.Limit.Enabled {
			// Twist is what remains of the turn once A's axis has been swung onto B's.
			swing := geom.Between(axis, b.Rotation.Rotate(geom.V(1, 0, 0)))
			s.Pen.Line(b.Position, b.Apply(geom.V(0, 0.5, 0).Scale(size)), jointColour)
			s.arc(geom.Pose{Position: b.Position, Rotation: swing.Mul(a.Rotation)}, def.Limit, float32(0.5*size))
		}
	case components.Slider:
		s.Pen.Line(b.Position.AddScaled(axis, -size), b.Position.AddScaled(axis, size), jointColour)
		s.span(a.Position, axis, def.Limit)
	case components.Distance:
		s.span(a.Position, b.Position.Sub(a.Position).Normalize(), def.Limit)
	}
}

// anchor draws one end of a joint, and returns its frame in the world.
func (s *Scene) anchor(slot int32, local components.Transform) geom.Pose {
	frame := s.frame(slot, local)
	// A static body's centre may be far away, and says nothing about the joint.
	if slot != body.World && s.State.Bodies.Slots[slot].Kind != body.Static {
		s.Pen.Line(s.State.Bodies.Pose(slot).Position, frame.Position, leverColour)
	}
	s.Pen.Point(frame.Position, jointColour)
	return frame
}

func (s *Scene) frame(slot int32, local components.Transform) geom.Pose {
	if slot == body.World {
		return sim.PoseOf(local)
	}
	return s.State.Bodies.Transform(slot).Mul(sim.PoseOf(local))
}

// arc draws the sector that a frame's Y axis may sweep about its X axis.
func (s *Scene) arc(frame geom.Pose, limit components.Limit, radius float32) {
	if !limit.Enabled {
		return
	}
	width, last := min(limit.Max-limit.Min, 2*math.Pi), frame.Position
	for i := range segments + 1 {
		sin, cos := geom.SinCos(limit.Min + float32(width*(float32(i)/segments)))
		next := frame.Apply(geom.V(0, cos, sin).Scale(radius))
		s.Pen.Line(last, next, limitColour)
		last = next
	}
	s.Pen.Line(last, frame.Position, limitColour)
}

// cone draws the directions that are at the limit's angle from a frame's X axis.
func (s *Scene) cone(frame geom.Pose, limit components.Limit, length float32) {
	if !limit.Enabled {
		return
	}
	across, along := geom.SinCos(limit.Max)
	rim := func(i int) geom.Vec3 {
		sin, cos := geom.SinCos(float32(float32(i) * (2 * math.Pi / segments)))
		return frame.Apply(geom.V(along, float32(across*cos), float32(across*sin)).Scale(length))
	}
	for i := range segments {
		s.Pen.Line(rim(i), rim(i+1), limitColour)
		if i%4 == 0 {
			s.Pen.Line(frame.Position, rim(i), limitColour)
		}
	}
}

// span draws the stretch of an axis that a limit allows.
func (s *Scene) span(origin, axis geom.Vec3, limit components.Limit) {
	if !limit.Enabled {
		return
	}
	from, to := origin.AddScaled(axis, max(limit.Min, -longestLimit)), origin.AddScaled(axis, min(limit.Max, longestLimit))
	s.Pen.Line(from, to, limitColour)
	s.Pen.Point(from, limitColour)
	s.Pen.Point(to, limitColour)
}
