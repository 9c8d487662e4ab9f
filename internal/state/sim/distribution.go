package sim

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Weigh returns a body's mass, and its centre and its inertia for 1 kg in its own axes. Only a dynamic
// body's attached colliders count, and a sensor only if it has no other. A mesh's centre is its origin.
func (c *Catalog) Weigh(r components.RigidBody, own components.Collider, members []Member, d *components.MassDistribution) (float32, solid.Mass) {
	shape := c.Shape(own.Shape)
	unit, hasMass := shape.Mass()
	if !hasMass {
		return 0, solid.Mass{Center: shape.Center()}
	}
	mass := c.massOf(r, own)
	var scales solid.Scales
	weighed := false
	for i := 0; i < len(members) && r.Type == components.Dynamic && shape.Soft() == nil; i++ {
		m := &members[i]
		if _, hasMass := c.Shape(m.Shape).Mass(); hasMass && !m.Sensor {
			scales.Add(c.Shape(m.Shape), PoseOf(m.Offset), c.densityOf(m.Material))
			weighed = true
		}
	}
	if weighed {
		if !own.Sensor {
			scales.Add(shape, geom.Pose{Rotation: geom.Identity()}, c.densityOf(own.Material))
		}
		var total float64
		total, unit = scales.Total()
		mass = cmp.Or(r.Mass, float32(min(max(total, MinMass), MaxMass)))
	}
	if d.CenterAtOrigin || d.Center != (geom.Vec3{}) {
		unit.Center = d.Center
	}
	return mass, unit
}

// Weigh is Catalog.Weigh for a body of the simulation.
func (s *Bodies) Weigh(slot int32) (float32, solid.Mass) {
	c, row := s.At(slot)
	d := s.Distributions.Get(slot)
	return s.catalog.Weigh(c.Rigid[row], c.Collider[row], s.Members(slot), &d)
}

// MassProperties returns those of a body, whose properties have been checked.
func (c *Catalog) MassProperties(b *Body, members []Member, d *components.MassDistribution) components.MassProperties {
	mass, unit := c.Weigh(b.RigidBody, b.Collider, members, d)
	m := components.MassProperties{Center: unit.Center, WorldCenter: PoseOf(b.Transform).Apply(unit.Center), Axes: geom.Identity()}
	if b.RigidBody.Type != components.Dynamic {
		return m
	}
	if m.Mass, m.Inertia, m.Axes = mass, unit.Inertia.Scale(mass), unit.Axes; d.Inertia != (geom.Vec3{}) {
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
	if s.IsWalking(slot) || s.Distributions.Find(slot) == nil && !s.HasAttached(slot) || s.IsSoft(slot) {
		return
	}
	shape := s.Shape(slot)
	_, unit := s.Weigh(slot)
	if unit.Center == shape.Center() {
		return
	}
	if len(s.spareShapes) == 0 {
		s.spareShapes = append(s.spareShapes, new(solid.Shape))
	}
	last := len(s.spareShapes) - 1
	s.recentred = buffer.Extend(s.recentred, int(slot)+1)
	s.recentred[slot], s.spareShapes = s.spareShapes[last], s.spareShapes[:last]
	s.recentred[slot].SetAbout(shape, unit.Center)
}

// DropRecentred takes that copy from a slot, which may be empty.
func (s *Bodies) DropRecentred(slot int32) {
	if int(slot) < len(s.recentred) && s.recentred[slot] != nil {
		s.recentred[slot].Clear()
		s.spareShapes, s.recentred[slot] = append(s.spareShapes, s.recentred[slot]), nil
	}
}
