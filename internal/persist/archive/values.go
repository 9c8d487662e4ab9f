package archive

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/joint"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// The bounds on what a simulation has computed. They are wider than those on input, since a body
// may fly off, and only keep out what no step gives.
const (
	maxPlace = 1e12 // m
	maxRate  = 1e9  // m/s, rad/s or rad
	maxLoad  = 1e30 // a multiplier or a force
)

// CodeID codes an ID, which may be zero.
func CodeID[T ~uint64](c *wire.Coder, v *T) {
	wire.U64(c, v)
	if id := body.ID(*v); id != 0 && (id.Generation() == 0 || id.Generation() > body.MaxGeneration || uint32(id) >= sim.MaxBodies) {
		c.Fail(fmt.Errorf("ID %#x is out of range", uint64(id)))
	}
}

func codeTransform(c *wire.Coder, t *components.Transform) {
	c.VecWithin("Transform.Position", maxPlace, &t.Position)
	c.Quat(&t.Rotation)
	c.Fail(sim.CheckTransform(components.Transform{Rotation: t.Rotation}))
}

func codeVelocity(c *wire.Coder, v *components.Velocity) {
	c.VecWithin("Velocity", maxRate, &v.Linear, &v.Angular)
}

// codeProperties checks them against the catalog when reading.
func codeProperties(c *wire.Coder, catalog *sim.Catalog, r *components.RigidBody, collider *components.Collider) {
	wire.U8(c, &r.Type)
	wire.U8(c, &r.Lock)
	c.Flags(&r.CCD, &r.NoGravity, &collider.Sensor)
	c.Floats(&r.GravityScale, &r.Mass, &r.LinearDamping, &r.AngularDamping)
	wire.U32(c, &collider.Shape)
	wire.U32(c, &collider.Material)
	wire.U32(c, &collider.Layer)
	wire.U32(c, &collider.Ignore)
	if c.Reading {
		c.Fail(catalog.CheckProperties(*r, *collider))
	}
}

// CodeBody codes a body's components.
func CodeBody(c *wire.Coder, catalog *sim.Catalog, b *sim.Body) {
	codeTransform(c, &b.Transform)
	codeVelocity(c, &b.Velocity)
	codeProperties(c, catalog, &b.Rigid, &b.Collider)
}

// CodeJointDef codes a joint's definition.
func CodeJointDef(c *wire.Coder, d *components.JointDef) {
	wire.U8(c, &d.Type)
	c.Flags(&d.Collide, &d.Limit.Enabled, &d.Swing.Enabled)
	codeTransform(c, &d.FrameA)
	codeTransform(c, &d.FrameB)
	c.Floats(&d.Limit.Min, &d.Limit.Max, &d.Swing.Min, &d.Swing.Max, &d.Motor.Speed, &d.Motor.MaxForce)
	c.Floats(&d.Spring.Hertz, &d.Spring.DampingRatio, &d.Spring.MaxForce, &d.Spring.Target)
	c.Quat(&d.Spring.TargetRotation)
	c.Floats(&d.Friction, &d.BreakForce, &d.BreakTorque)
	if c.Reading {
		// A shift of the origin may have taken a frame in the world beyond the limit on input.
		checked := *d
		checked.FrameA = components.Transform{}
		c.Fail(sim.CheckJoint(&checked))
	}
}

func codeSpec(c *wire.Coder, spec *joint.Spec) {
	CodeID(c, &spec.A)
	CodeID(c, &spec.B)
	CodeJointDef(c, &spec.Def)
}
