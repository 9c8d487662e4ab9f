package draw

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/link"
)

// Rigging gives a [Modeller] the pulleys' ropes and the paths, without which their bodies would hang in the air.
func (s *Scene) Rigging() {
	if _, ok := s.Pen.(Modeller); !ok {
		return
	}
	defs := joint.Of(s.State).Defs
	for i := range s.State.Links.All {
		j := &s.State.Links.All[i]
		if j.Holds && (defs[i].Type == components.Pulley || defs[i].Type == components.Path) && s.seesBody(j.B) {
			s.joint(j, &defs[i])
		}
	}
}

// gear draws a line between the anchors of the two joints that it couples.
func (s *Scene) gear(l *graph.Linkage) {
	var ends [2]geom.Vec3
	for i, m := range l.Meshed {
		ends[i] = s.State.Bodies.Transform(m.B).Apply(joint.Of(s.State).Defs[m.Row].FrameB.Position)
	}
	s.Pen.Line(ends[0], ends[1], jointColour)
}

// pulley draws the rope.
func (s *Scene) pulley(a, b geom.Vec3, over [2]geom.Vec3) {
	s.Pen.Line(a, over[0], jointColour)
	s.Pen.Line(over[0], over[1], jointColour)
	s.Pen.Line(over[1], b, jointColour)
	s.Pen.Point(over[0], jointColour)
	s.Pen.Point(over[1], jointColour)
}

// path draws the curve, the way from the anchor to its place there, and the limits.
func (s *Scene) path(j *link.Link, a, b geom.Pose, limit components.Limit) {
	const perSpan = 6
	curve := joint.Of(s.State).Linkages.Find(j.ID.Slot()).Curve
	at := func(distance float64) geom.Vec3 {
		point, _, _ := curve.At(distance)
		return a.Apply(point.Round())
	}
	last := at(0)
	for span := range curve.Spans() {
		from, step := curve.Distance(span), (curve.Distance(span+1)-curve.Distance(span))/perSpan
		for i := range perSpan {
			next := at(from + float64(step*float64(i+1)))
			s.Pen.Line(last, next, jointColour)
			last = next
		}
	}
	row := &s.State.Links.Rows[j.ID.Slot()]
	if s.Pen.Line(b.Position, at(float64(row.Coordinate)), jointColour); limit.Enabled {
		s.Pen.Point(at(float64(row.Drive.Lower)), limitColour)
		s.Pen.Point(at(float64(row.Drive.Upper)), limitColour)
	}
}

// axes draws each free axis of a generic joint as a slider or a hinge is drawn.
func (s *Scene) axes(j *link.Link, a, b geom.Pose, size float32) {
	joints := joint.Of(s.State)
	axes, innermost := joints.Axes.Get(j.ID.Slot()), 3+int(joints.Linkages.Find(j.ID.Slot()).Order[2])
	// onto takes X, Y and Z to Y, Z and X.
	onto, turn := geom.Quat{X: 0.5, Y: 0.5, Z: 0.5, W: 0.5}, geom.Identity()
	for i, x := range joint.AxesOf(&axes) {
		frame := geom.Pose{Position: b.Position, Rotation: a.Rotation.Mul(turn)}
		axis, own := frame.Rotation.Rotate(geom.V(1, 0, 0)), b.Rotation.Mul(turn)
		if turn = turn.Mul(onto); !x.Free {
			continue
		}
		if i < 3 {
			s.span(a.Position, axis, x.Limit)
		} else {
			s.Pen.Line(b.Position, b.Position.Add(own.Rotate(geom.V(0, size, 0))), jointColour)
			s.arc(frame, x.Limit, size)
		}
		if i == innermost {
			axis = own.Rotate(geom.V(1, 0, 0))
		}
		s.Pen.Line(b.Position.AddScaled(axis, -size), b.Position.AddScaled(axis, size), jointColour)
	}
}
