package sim

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// Within refuses a number that is out of range, or NaN.
func Within(field string, value, least, most float32) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%s is %v: want %v to %v", field, value, least, most)
}

// CheckVector refuses a vector with a component that is NaN or beyond ±most.
func CheckVector(field string, v geom.Vec3, most float32) error {
	if a := v.Abs(); a.X <= most && a.Y <= most && a.Z <= most {
		return nil
	}
	return fmt.Errorf("%s is %v: want finite numbers within ±%v", field, v, most)
}

// CheckRotation refuses a quaternion that cannot be normalised.
func CheckRotation(field string, q geom.Quat) error {
	if q.Dot(q) <= MaxRate {
		return nil
	}
	return fmt.Errorf("%s is %v: want a finite quaternion of about unit length", field, q)
}

// CheckTransform names the field of a Transform that is out of range.
func CheckTransform(t components.Transform) error {
	return cmp.Or(CheckVector("Transform.Position", t.Position, MaxCoordinate), CheckRotation("Transform.Rotation", t.Rotation))
}

// CheckVelocity names the field of a Velocity that is out of range.
func CheckVelocity(v components.Velocity) error {
	return cmp.Or(CheckVector("Velocity.Linear", v.Linear, MaxRate), CheckVector("Velocity.Angular", v.Angular, MaxRate))
}

// CheckMaterial names the field of a Material that is out of range.
func CheckMaterial(m components.Material) error {
	return cmp.Or(
		Within("Material.Friction", m.Friction, 0, 1000),
		Within("Material.Restitution", m.Restitution, 0, 1),
		Within("Material.RollingResistance", m.RollingResistance, 0, 1000),
		Within("Material.Density", m.Density, 0, MaxMass),
		CheckVector("Material.SurfaceVelocity", m.SurfaceVelocity, MaxRate),
		CheckVector("Material.OneWay", m.OneWay, MaxRate),
		Within("Material.FrictionRule", float32(m.FrictionRule), 0, float32(components.CombineMax)),
		Within("Material.RestitutionRule", float32(m.RestitutionRule), 0, float32(components.CombineMax)),
	)
}

// CheckChange is CheckProperties for what a game gives a body that had a collider, or the zero one.
func (c *Catalog) CheckChange(r components.RigidBody, collider, had components.Collider) error {
	return cmp.Or(c.CheckUsable(collider, had), c.CheckProperties(r, collider))
}

// CheckProperties names the field that keeps a RigidBody and a Collider from making a body.
func (c *Catalog) CheckProperties(r components.RigidBody, collider components.Collider) error {
	switch err := c.checkHandles(collider); {
	case err != nil:
		return err
	case r.Type > components.Kinematic:
		return fmt.Errorf("RigidBody.Type is %d: want Dynamic, Static or Kinematic", r.Type)
	case c.Shape(collider.Shape).Soft() != nil && (r.Type != components.Dynamic || collider.Sensor || r.Lock != 0):
		return errors.New("Collider.Shape is soft, so the body must be dynamic, and have no Sensor and no Lock: pin its vertices to hold it")
	case r.Lock > components.AllMoves|components.AllTurns:
		return fmt.Errorf("RigidBody.Lock is %#x: want a set of MoveX to TurnZ", r.Lock)
	}
	err := cmp.Or(
		Within("RigidBody.Mass", r.Mass, 0, MaxMass),
		Within("RigidBody.GravityScale", r.GravityScale, -MaxRate, MaxRate),
		Within("RigidBody.LinearDamping", r.LinearDamping, 0, MaxRate),
		Within("RigidBody.AngularDamping", r.AngularDamping, 0, MaxRate),
	)
	if err != nil || r.Type != components.Dynamic {
		return err
	}
	if _, solid := c.Shape(collider.Shape).Mass(); !solid {
		return errors.New("Collider.Shape holds a mesh or a heightfield, or is a plane, which a dynamic body cannot have: use a hull or a compound, such as shape.Decompose makes")
	}
	return Within("RigidBody.Mass (given, or density times volume)", c.massOf(r, collider), MinMass, MaxMass)
}
