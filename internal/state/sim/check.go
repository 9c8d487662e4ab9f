package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// within refuses NaN too.
func within(field string, value, least, most float32) error {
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

func checkRotation(field string, q geom.Quat) error {
	if q.Dot(q) <= MaxRate {
		return nil
	}
	return fmt.Errorf("%s is %v: want a finite quaternion of about unit length", field, q)
}

// CheckTransform names the field of a Transform that is out of range.
func CheckTransform(t components.Transform) error {
	return cmp.Or(CheckVector("Transform.Position", t.Position, MaxCoordinate), checkRotation("Transform.Rotation", t.Rotation))
}

// CheckVelocity names the field of a Velocity that is out of range.
func CheckVelocity(v components.Velocity) error {
	return cmp.Or(CheckVector("Velocity.Linear", v.Linear, MaxRate), CheckVector("Velocity.Angular", v.Angular, MaxRate))
}

// CheckMaterial names the field of a Material that is out of range.
func CheckMaterial(m components.Material) error {
	return cmp.Or(
		within("Material.Friction", m.Friction, 0, 1000),
		within("Material.Restitution", m.Restitution, 0, 1),
		within("Material.RollingResistance", m.RollingResistance, 0, 1000),
		within("Material.Density", m.Density, 0, MaxMass),
		CheckVector("Material.SurfaceVelocity", m.SurfaceVelocity, MaxRate),
		within("Material.FrictionRule", float32(m.FrictionRule), 0, float32(components.CombineMax)),
		within("Material.RestitutionRule", float32(m.RestitutionRule), 0, float32(components.CombineMax)),
	)
}

// CheckProperties names the field that keeps a RigidBody and a Collider from making a body.
func (c *Catalog) CheckProperties(r components.RigidBody, collider components.Collider) error {
	switch {
	case collider.Shape == 0 || int64(collider.Shape) >= int64(len(c.Shapes)):
		return fmt.Errorf("Collider.Shape is %d: want a handle from this world's AddShape", collider.Shape)
	case int64(collider.Material) >= int64(len(c.Materials)):
		return fmt.Errorf("Collider.Material is %d: want 0 or a handle from this world's AddMaterial", collider.Material)
	case r.Type > components.Kinematic:
		return fmt.Errorf("RigidBody.Type is %d: want Dynamic, Static or Kinematic", r.Type)
	case r.Lock > components.AllMoves|components.AllTurns:
		return fmt.Errorf("RigidBody.Lock is %#x: want a set of MoveX to TurnZ", r.Lock)
	}
	err := cmp.Or(
		within("RigidBody.Mass", r.Mass, 0, MaxMass),
		within("RigidBody.GravityScale", r.GravityScale, -MaxRate, MaxRate),
		within("RigidBody.LinearDamping", r.LinearDamping, 0, MaxRate),
		within("RigidBody.AngularDamping", r.AngularDamping, 0, MaxRate),
	)
	if err != nil || r.Type != components.Dynamic {
		return err
	}
	if _, solid := c.Shapes[collider.Shape].Mass(); !solid {
		return errors.New("Collider.Shape holds a mesh or a heightfield, which a dynamic body cannot have: use a hull or a compound")
	}
	return within("RigidBody.Mass (given, or density times volume)", c.massOf(r, collider), MinMass, MaxMass)
}

// CheckJoint names the field of a JointDef that is out of range, or that its type does not have.
func CheckJoint(j *components.JointDef) error {
	const anyLimit = MaxCoordinate
	least, most := float32(-anyLimit), float32(anyLimit)
	switch j.Type {
	case components.Ball:
		least, most = -math.Pi, math.Pi
	case components.Distance:
		least = 0
	}
	immobile := j.Type == components.Fixed || j.Type == components.NoCollision
	switch {
	case j.Type > components.NoCollision:
		return fmt.Errorf("Joint.Type is %d: want Fixed to NoCollision", j.Type)
	case j.Limit.Min > j.Limit.Max:
		return fmt.Errorf("Joint.Limit is %v to %v: the limits are the wrong way round", j.Limit.Min, j.Limit.Max)
	case j.Swing.Enabled && j.Type != components.Ball:
		return fmt.Errorf("Joint.Swing is enabled on a %v joint: only a ball joint swings", j.Type)
	case j.Motor.MaxForce != 0 && j.Type == components.Ball:
		return errors.New("Joint.Motor is set on a ball joint: drive it with a Spring")
	case immobile && (j.Limit.Enabled || j.Motor.MaxForce != 0 || j.Spring.Hertz != 0 || j.Friction != 0):
		return fmt.Errorf("Joint.Limit, Motor, Spring or Friction is set on a %v joint, which has none", j.Type)
	}
	return cmp.Or(
		CheckVector("Joint.FrameA.Position", j.FrameA.Position, MaxCoordinate),
		CheckVector("Joint.FrameB.Position", j.FrameB.Position, MaxCoordinate),
		checkRotation("Joint.FrameA.Rotation", j.FrameA.Rotation),
		checkRotation("Joint.FrameB.Rotation", j.FrameB.Rotation),
		within("Joint.Limit.Min", j.Limit.Min, least, most),
		within("Joint.Limit.Max", j.Limit.Max, least, most),
		within("Joint.Swing.Min", j.Swing.Min, 0, 0),
		within("Joint.Swing.Max", j.Swing.Max, 0, math.Pi),
		within("Joint.Motor.Speed", j.Motor.Speed, -MaxRate, MaxRate),
		within("Joint.Motor.MaxForce", j.Motor.MaxForce, 0, math.MaxFloat32),
		within("Joint.Spring.Hertz", j.Spring.Hertz, 0, MaxRate),
		within("Joint.Spring.DampingRatio", j.Spring.DampingRatio, 0, MaxRate),
		within("Joint.Spring.MaxForce", j.Spring.MaxForce, 0, math.MaxFloat32),
		within("Joint.Spring.Target", j.Spring.Target, -anyLimit, anyLimit),
		checkRotation("Joint.Spring.TargetRotation", j.Spring.TargetRotation),
		within("Joint.Friction", j.Friction, 0, MaxLoad),
		within("Joint.BreakForce", j.BreakForce, 0, math.MaxFloat32),
		within("Joint.BreakTorque", j.BreakTorque, 0, math.MaxFloat32),
	)
}
