package draw

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/character"
	"github.com/archipelago-physics/archipelago/internal/feature/fluid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Bounds draws the fat bounds of the bodies that are not static.
func (s *Scene) Bounds() {
	for kind := body.Kinematic; kind < body.Kinds; kind++ {
		c := boundsColour
		if kind == body.Asleep {
			c = asleepColour
		}
		for _, fat := range s.State.Bodies.Of[kind].Fat {
			if box := (geom.AABB{Min: fat.Min, Max: fat.Max}); s.sees(box) {
				s.Pen.Box(box, c)
			}
		}
	}
}

// Contacts draws every manifold's points and normals, also those of sleeping bodies.
func (s *Scene) Contacts() {
	s.skinContacts()
	pairs := &s.State.Pairs
	for i := range pairs.All {
		p := &pairs.All[i]
		if p.Count == 0 || !s.seesBody(p.A) || !s.seesBody(p.B) {
			continue
		}
		length, manifolds := s.glyphSize(p.A, p.B), pairs.ManifoldsOf(p)
		for j := range manifolds {
			m, c := &manifolds[j], apartColour
			if m.Report.Touching != 0 {
				c = touchingColour
			}
			normal := s.State.Bodies.Pose(p.A).Rotation.Rotate(m.Normal)
			for k := range int(m.Count) {
				at := s.State.Pairs.ContactPoint(p, m, k)
				s.Pen.Point(at, c)
				s.Pen.Line(at, at.AddScaled(normal, length), c)
			}
		}
	}
}

// skinContacts draws the touches of characters, which no manifold has.
func (s *Scene) skinContacts() {
	for _, c := range character.Of(s.State).All {
		for _, t := range c.Touches.All() {
			if slot := c.ID.Slot(); s.seesBody(slot) {
				at := s.State.Bodies.Pose(slot).Position.Add(t.Point)
				s.Pen.Point(at, touchingColour)
				s.Pen.Line(at, at.AddScaled(t.Normal, s.glyphSize(t.Other.Slot(), slot)), touchingColour)
			}
		}
	}
}

// glyphSize returns a length that suits the smaller of two bodies, of which a may be the world.
func (s *Scene) glyphSize(a, b int32) float32 {
	reach := s.State.Bodies.Shape(b).Reach()
	if a != body.World {
		reach = min(reach, s.State.Bodies.Shape(a).Reach())
	}
	return float32(0.5 * reach)
}

// Sweeps draws the path of each fast body's centre, and its bounds where it set out.
func (s *Scene) Sweeps() {
	awake := &s.State.Bodies.Of[body.Awake]
	for row, identity := range awake.Identity {
		if !s.wasSwept(row) {
			continue
		}
		start, end := awake.Pose[row], awake.Pose[row].Position
		start.Position, start.Rotation = end.Sub(awake.Travel[row].Move), awake.Travel[row].From
		shape := s.State.Bodies.Shape(identity.Slot)
		if box := shape.Bounds(sim.ShapePose(&start, shape)); s.sees(box.Union(s.State.Bodies.FatBounds(identity.Slot))) {
			s.Pen.Box(box, sweepColour)
			s.Pen.Line(start.Position, end, sweepColour)
			s.Pen.Point(end, sweepColour)
		}
	}
}

func (s *Scene) wasSwept(row int) bool {
	awake, travelRatio := &s.State.Bodies.Of[body.Awake], s.State.Graph.TravelRatio
	if awake.Collider[row].Sensor {
		return false
	}
	if len(travelRatio) == len(awake.Identity) {
		return travelRatio[row] > 1
	}
	// Bodies have fallen asleep since the sweep, which has moved the rows. The travel of a body
	// that was stopped is cut short, but it keeps its velocity.
	travel := &awake.Travel[row]
	move := max(travel.Move.Length(), float32(awake.Velocity[row].Linear.Length()*s.State.Settings.Step()))
	return (move+float32(travel.Turn.Length()*awake.Pose[row].Reach))*awake.Mass[row].PerSafeMove > 1
}

// Tree draws the nodes of the tree of moving bodies.
func (s *Scene) Tree() { s.State.Space.Tree.Walk(s.node) }

// Grid draws the occupied cells of the grid of static bodies.
func (s *Scene) Grid() { s.State.Space.Statics.Grid.Walk(s.node) }

func (s *Scene) node(box geom.AABB, depth int) {
	if s.sees(box) {
		s.Pen.Box(box, nth(depth))
	}
}

// Centers draws each dynamic body's centre of mass, and its principal axes from there. It also draws
// the surface that the game has given the body to float in, and the flow of each volume of liquid.
func (s *Scene) Centers() {
	s.flows()
	surfaces := fluid.SurfacesOf(s.State)
	for _, kind := range [...]body.Kind{body.Awake, body.Asleep} {
		c := &s.State.Bodies.Of[kind]
		for row, identity := range c.Identity {
			if !s.seesBody(identity.Slot) {
				continue
			}
			center, axes := c.Pose[row].Position, c.Pose[row].Rotation.Mul(c.Mass[row].Axes).Mat3()
			for _, axis := range [...]geom.Vec3{axes.X, axes.Y, axes.Z} {
				s.Pen.Line(center, center.AddScaled(axis, c.Extent[row].Radius/2), centerColour)
			}
			s.Pen.Point(center, centerColour)
			if surface := surfaces.Find(identity.Slot); surface != nil {
				s.surface(surface, center, c.Extent[row].Radius)
			}
		}
	}
}
