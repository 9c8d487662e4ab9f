package sim

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// CenterOf returns the centre of mass of a body, in its axes. That of a mesh is always its origin.
func CenterOf(shape *solid.Shape, d *components.MassDistribution) geom.Vec3 {
	if _, isSolid := shape.Mass(); isSolid && (d.CenterAtOrigin || d.Center != geom.Vec3{}) {
		return d.Center
	}
	return shape.Center()
}

// MassProperties returns those of a body, whose properties have been checked.
func (c *Catalog) MassProperties(b *Body, d *components.MassDistribution) components.MassProperties {
	shape := c.Shape(b.Collider.Shape)
	m := components.MassProperties{Center: CenterOf(shape, d), Axes: geom.Identity()}
	m.WorldCenter = PoseOf(b.Transform).Apply(m.Center)
	if b.RigidBody.Type != components.Dynamic {
		return m
	}
	unit, _ := shape.Mass()
	m.Mass = c.massOf(b.RigidBody, b.Collider)
	if m.Inertia, m.Axes = unit.Inertia.Scale(m.Mass), unit.Axes; d.Inertia != (geom.Vec3{}) {
		m.Inertia, m.Axes = d.Inertia, UnitRotation(d.Axes)
	}
	return m
}

// Recentred returns the velocity of a body's centre of mass after that has moved within it. Its
// matter moves as it did: v′ = v + ω × R(c′ − c).
func Recentred(linear, angular geom.Vec3, rotation geom.Quat, from, to geom.Vec3) geom.Vec3 {
	return linear.Add(angular.Cross(rotation.Rotate(to.Sub(from))))
}

// Distribute changes a body's centre of mass and inertia. Its shape stays where it is.
func (s *State) Distribute(slot int32, d components.MassDistribution) {
	s.Bodies.Distributions.Set(s.Bodies.Slots[slot].ID, d)
	c, row := s.Bodies.At(slot)
	s.configure(slot, c.Rigid[row], c.Collider[row], true)
}

// ShapeAt is Shape for a caller that has the body's collider at hand.
func (s *Bodies) ShapeAt(slot int32, collider *components.Collider) *solid.Shape {
	if int(slot) < len(s.recentred) && s.recentred[slot] != nil {
		return s.recentred[slot]
	}
	return s.catalog.Shape(collider.Shape)
}

// Recentre gives a body whose centre of mass is not its shape's a copy of that shape about it. The
// stages then know of no other centre. A character moves about its capsule's own.
func (s *Bodies) Recentre(slot int32) {
	s.DropRecentred(slot)
	d, shape := s.Distributions.Find(slot), s.Shape(slot)
	c, row := s.At(slot)
	walks := s.Slots[slot].Character && c.Rigid[row].Type == components.Kinematic
	if d == nil || walks || CenterOf(shape, d) == shape.Center() {
		return
	}
	if len(s.spareShapes) == 0 {
		s.spareShapes = append(s.spareShapes, new(solid.Shape))
	}
	last := len(s.spareShapes) - 1
	s.recentred = buffer.Extend(s.recentred, int(slot)+1)
	s.recentred[slot], s.spareShapes = s.spareShapes[last], s.spareShapes[:last]
	s.recentred[slot].SetAbout(shape, d.Center)
}

// DropRecentred takes that copy from a slot, which may be empty.
func (s *Bodies) DropRecentred(slot int32) {
	if int(slot) < len(s.recentred) && s.recentred[slot] != nil {
		s.recentred[slot].Clear()
		s.spareShapes, s.recentred[slot] = append(s.spareShapes, s.recentred[slot]), nil
	}
}
