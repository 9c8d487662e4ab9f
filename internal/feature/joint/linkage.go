package joint

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// fitLinkage converts the rest of the definition of a joint that has no kernels.
func (s *Joints) fitLinkage(slot int32) {
	l, d, drive := s.Linkages.Find(slot), &s.Defs[slot], &s.links.Rows[slot].Drive
	switch l.Ratio = d.Ratio; l.Class {
	case graph.Generic:
		s.fitAxes(slot, l)
	case graph.Pulley:
		if l.Over = d.Over; l.Ratio == 0 {
			l.Ratio = 1
		}
		if !d.Limit.Enabled {
			drive.Upper = l.Rope
		}
	case graph.Path:
		if l.Follows = d.Follow; !l.Curve.Closed() {
			length := float32(l.Curve.Length())
			drive.Lower, drive.Upper = max(0, min(drive.Lower, length)), max(0, min(drive.Upper, length))
		}
	}
}

// measure takes from the bodies, as they stand, what a new linkage keeps: a pulley's length of rope,
// or where a body is on a path and how it is turned.
func (s *Joints) measure(slot int32) {
	l := s.Linkages.Find(slot)
	switch a, b := s.framesOf(slot); l.Class {
	case graph.Pulley:
		l.Rope = a.Position.Sub(l.Over[0]).Length() + float32(l.Ratio*b.Position.Sub(l.Over[1]).Length())
		s.links.Rows[slot].Coordinate = l.Rope
	case graph.Path:
		l.Bearing = a.Rotation.Mul(l.Curve.Frame(s.findOnPath(slot))).Inverse().Mul(b.Rotation).Normalize()
	}
	s.fit(slot)
}

// findOnPath puts a path joint at the nearest place of all on its curve.
func (s *Joints) findOnPath(slot int32) (distance float64) {
	a, b := s.framesOf(slot)
	distance = s.Linkages.Find(slot).Curve.Nearest(vec64.From(a.Unapply(b.Position)))
	s.links.Rows[slot].Coordinate = float32(distance)
	return distance
}

// framesOf returns a joint's frames in the world.
func (s *Joints) framesOf(slot int32) (a, b geom.Pose) {
	l, d := &s.links.All[slot], &s.Defs[slot]
	if a = sim.PoseOf(d.FrameA); l.A != body.World {
		a = s.bodies.Transform(l.A).Mul(a)
	}
	return a, s.bodies.Transform(l.B).Mul(sim.PoseOf(d.FrameB))
}

// sameGeometry reports whether a change of definition leaves what was measured as it is.
func sameGeometry(was, is *components.JointDef) bool {
	return was.FrameA == is.FrameA && was.FrameB == is.FrameB && was.Over == is.Over && was.Ratio == is.Ratio && was.Follow == is.Follow
}

// TeleportedBody finds the body's paths again, or it would be dragged back to where it was on them.
func (s *Joints) TeleportedBody(slot int32, _ geom.Pose) {
	if len(s.Linkages.All) == 0 {
		return
	}
	for j := range s.links.Of.At(slot).Edges {
		if s.links.All[j].Class == graph.Path {
			s.findOnPath(j)
		}
	}
}

// codeLinkage codes what a linkage has measured, and the whole turns that its bodies' poses do not show.
func codeLinkage(c *sim.Codec, t components.JointType, l *graph.Linkage) {
	switch t {
	case components.Generic:
		for i := range l.Axes {
			c.Within("an axis's coordinate", sim.MaxSavedPlace, &l.Axes[i].Coordinate)
		}
	case components.Gear:
		c.Flags(&l.Engaged)
		c.Within("a geared joint's coordinate", sim.MaxSavedPlace, &l.Meshed[0].Last, &l.Meshed[1].Last)
	case components.Pulley:
		c.Floats(&l.Rope)
		c.Fail(sim.Within("the rope's length", l.Rope, 0, sim.MaxSavedLoad))
	case components.Path:
		c.Rotation("the bearing", &l.Bearing)
	}
}
