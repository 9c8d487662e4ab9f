package sim

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/ecs"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Bodies is the table of bodies, with their shapes.
type Bodies struct {
	body.Table
	Store  *ecs.Store
	Counts Counts
	// LastSerial is that of the newest body.
	LastSerial uint32
	// CharacterMass returns that of a body which is a character.
	CharacterMass func(slot int32) float32
	// CharacterWalk returns how far a character has walked in the step under way. Its velocity holds the rest.
	CharacterWalk func(slot int32) geom.Vec3
	// SoftForm returns the stand-in for a soft body as it is bent now.
	SoftForm func(slot int32) *solid.Shape
	// Distributions holds the centres of mass and the inertias that the game has given.
	Distributions Extras[components.MassDistribution]
	// Attached holds the attached colliders by slot, and Rigs the bodies that have any.
	Attached []Attached
	Rigs     Extras[*Rig]

	catalog *Catalog
	// recentred holds, by slot, what Recentre has made, and spareShapes its memory that is not in use.
	recentred, spareShapes []*solid.Shape
}

// Shape returns a body's shape, about the body's centre of mass.
func (s *Bodies) Shape(slot int32) *solid.Shape { return s.ShapeAt(slot, s.Collider(slot)) }

// Transform returns where a body's shape is.
func (s *Bodies) Transform(slot int32) geom.Pose { return ShapePose(s.Pose(slot), s.Shape(slot)) }

// IsSoft reports whether a body is a rope, a cloth or a soft solid. The stages for rigid bodies then
// keep its pairs, its island and its bounds, but neither collide nor sweep it.
func (s *Bodies) IsSoft(slot int32) bool { return s.Shape(slot).Soft() != nil }

// IsWalking reports whether a body is a character that moves as one.
func (s *Bodies) IsWalking(slot int32) bool {
	c, row := s.At(slot)
	return s.Slots[slot].Character && c.Rigid[row].Type == components.Kinematic
}

// IsCCD reports whether a body asks to be swept against moving ones.
func (s *Bodies) IsCCD(slot int32) bool {
	c, row := s.At(slot)
	return c.Rigid[row].CCD
}

func (s *Bodies) isSolid(collider int32) bool {
	_, solid := s.ShapeOf(collider).Mass()
	return solid
}

// IsIdle reports whether neither of two bodies moves.
func (s *Bodies) IsIdle(a, b int32) bool {
	return !s.Slots[a].Moving && !s.Slots[b].Moving
}

// Describe fills in a row of moving bodies as the game sees it.
func (s *Bodies) Describe(to *BodyState, c *body.Columns, row int) {
	at, pose, v := &s.Slots[c.Identity[row].Slot], &c.Pose[row], &c.Velocity[row]
	to.ID, to.Asleep = at.ID, at.Kind == body.Asleep
	to.Transform.Position, to.Transform.Rotation = pose.Position, pose.Rotation
	// Field by field, and with the common shape apart, this is twice as fast as by whole structs.
	if shape := s.ShapeAt(c.Identity[row].Slot, &c.Collider[row]); shape.Center() != (geom.Vec3{}) {
		to.Transform = components.Transform(ShapePose(pose, shape))
	}
	to.Velocity.Linear, to.Velocity.Angular = v.Linear, v.Angular
}

// IsAwake reports whether a slot, which may be body.World, holds a dynamic body that is awake.
func (s *Bodies) IsAwake(slot int32) bool {
	return slot != body.World && s.Slots[slot].Kind == body.Awake
}

// Counts counts the bodies that need work which a world without them can skip.
type Counts struct{ Sensors, CCD int }

func (c *Counts) count(r *components.RigidBody, collider *components.Collider, change int) {
	if collider.Sensor {
		c.Sensors += change
	}
	if r.CCD {
		c.CCD += change
	}
}

// ShapePose returns where a shape's origin is, given the pose of its centre of mass.
func ShapePose(pose *kernel.Pose, shape *solid.Shape) geom.Pose {
	if center := shape.Center(); center != (geom.Vec3{}) {
		return geom.Pose{Position: pose.Position.Sub(pose.Rotation.Rotate(center)), Rotation: pose.Rotation}
	}
	return geom.Pose{Position: pose.Position, Rotation: pose.Rotation}
}

// PoseOf reads a Transform, with its rotation at unit length.
func PoseOf(t components.Transform) geom.Pose {
	// A rotation that is unit already keeps its bits, so writing back what was read changes nothing.
	if geom.Abs(t.Rotation.Dot(t.Rotation)-1) > 1e-6 {
		t.Rotation = t.Rotation.Normalize()
	}
	return geom.Pose(t)
}

// UnitRotation is PoseOf for a rotation.
func UnitRotation(q geom.Quat) geom.Quat { return PoseOf(components.Transform{Rotation: q}).Rotation }
