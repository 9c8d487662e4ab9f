package archipelago

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
)

// Commands changes the simulation from any goroutine. Its methods do what those of [Physics] do,
// for bodies and joints named by ID. They apply at the start of the next step that an
// update begins, and show in the components once that step has been taken in. A command whose
// body is removed before then does nothing.
//
// Within a step, what the game's goroutine did comes first, then each producer's commands in the
// order of the producers' numbers, and then the hook's.
type Commands engine.Commands

// Commands returns the queue of one producer. Goroutines may share a producer, but the order of
// their commands is then up to the scheduler; give each its own number to get the same bits on
// every run. Any goroutine may call it.
func (p *Physics) Commands(producer int) *Commands { return (*Commands)(p.engine.Commands(producer)) }

func (c *Commands) queue() *engine.Commands { return (*engine.Commands)(c) }

// Spawn reserves a body's ID, which this producer's commands may use at once. Those of a producer
// with a lower number come earlier in a step, so they find the body only from the step after.
func (c *Commands) Spawn(b Body) (BodyID, error) { return c.queue().Spawn(b) }

// Remove removes a body and its entity.
func (c *Commands) Remove(id BodyID) error { return c.queue().Remove(id) }

// Teleport moves a body at once.
func (c *Commands) Teleport(id BodyID, t components.Transform) error {
	return c.queue().Teleport(id, t)
}

// SetRotation turns a body about its origin, wherever that is by then.
func (c *Commands) SetRotation(id BodyID, rotation geom.Quat) error {
	return c.queue().SetRotation(id, rotation)
}

// SetVelocity sets a body's velocity.
func (c *Commands) SetVelocity(id BodyID, v components.Velocity) error {
	return c.queue().SetVelocity(id, v)
}

// SetLinearVelocity sets a body's linear velocity, and leaves its spin.
func (c *Commands) SetLinearVelocity(id BodyID, linear geom.Vec3) error {
	return c.queue().SetLinearVelocity(id, linear)
}

// SetAngularVelocity sets a body's spin, and leaves its linear velocity.
func (c *Commands) SetAngularVelocity(id BodyID, angular geom.Vec3) error {
	return c.queue().SetAngularVelocity(id, angular)
}

// SetProperties replaces a body's RigidBody and Collider.
func (c *Commands) SetProperties(id BodyID, r components.RigidBody, collider components.Collider) error {
	return c.queue().SetProperties(id, r, collider)
}

// MoveKinematic takes a kinematic body to the target over the steps of the next update. From a
// hook it does so in one step.
func (c *Commands) MoveKinematic(id BodyID, target components.Transform) error {
	return c.queue().MoveKinematic(id, target)
}

// Wake wakes a body's island and whatever touches the body.
func (c *Commands) Wake(id BodyID) error { return c.queue().Wake(id) }

// AddForce pushes a body at its centre of mass throughout one step.
func (c *Commands) AddForce(id BodyID, force geom.Vec3) error { return c.queue().AddForce(id, force) }

// AddForceAt is AddForce at a point in the world.
func (c *Commands) AddForceAt(id BodyID, force, point geom.Vec3) error {
	return c.queue().AddForceAt(id, force, point)
}

// AddTorque turns a body throughout one step.
func (c *Commands) AddTorque(id BodyID, torque geom.Vec3) error {
	return c.queue().AddTorque(id, torque)
}

// AddImpulse strikes a body at its centre of mass.
func (c *Commands) AddImpulse(id BodyID, impulse geom.Vec3) error {
	return c.queue().AddImpulse(id, impulse)
}

// AddImpulseAt is AddImpulse at a point in the world.
func (c *Commands) AddImpulseAt(id BodyID, impulse, point geom.Vec3) error {
	return c.queue().AddImpulseAt(id, impulse, point)
}

// AddAngularImpulse spins a body about its centre of mass.
func (c *Commands) AddAngularImpulse(id BodyID, impulse geom.Vec3) error {
	return c.queue().AddAngularImpulse(id, impulse)
}

// AddBlast strikes the bodies that are near a point.
func (c *Commands) AddBlast(b Blast) error { return c.queue().AddBlast(b) }

// AddJoint joins b to a, or to the world if a is zero, and reserves the joint's ID.
func (c *Commands) AddJoint(a, b BodyID, def components.JointDef) (JointID, error) {
	return c.queue().AddJoint(a, b, def)
}

// SetJoint replaces a joint's bodies and definition.
func (c *Commands) SetJoint(id JointID, a, b BodyID, def components.JointDef) error {
	return c.queue().SetJoint(id, a, b, def)
}

// AddGear couples two hinges or sliders by def's Ratio, and reserves the gear's ID.
func (c *Commands) AddGear(first, second JointID, def components.JointDef) (JointID, error) {
	return c.queue().AddGear(first, second, def)
}

// SetGear is [Commands.SetJoint] for a gear.
func (c *Commands) SetGear(id, first, second JointID, def components.JointDef) error {
	return c.queue().SetGear(id, first, second, def)
}

// SetJointAxes says what a joint leaves free while it is generic.
func (c *Commands) SetJointAxes(id JointID, axes components.JointAxes) error {
	return c.queue().SetJointAxes(id, axes)
}

// RemoveJoint removes a joint, and its entity unless that is a body too.
func (c *Commands) RemoveJoint(id JointID) error { return c.queue().RemoveJoint(id) }

// SpawnCharacter is [Commands.Spawn] for a character.
func (c *Commands) SpawnCharacter(at components.Transform, collider components.Collider, def components.Character) (BodyID, error) {
	return c.queue().SpawnCharacter(at, collider, def)
}

// SetCharacterShape gives a character another capsule if there is room by then, and else does nothing.
func (c *Commands) SetCharacterShape(id BodyID, capsule components.ShapeID) error {
	return c.queue().SetCharacterShape(id, capsule)
}

// Walk sets the velocity that a character tries to keep. It does nothing to another body.
func (c *Commands) Walk(id BodyID, velocity geom.Vec3) error { return c.queue().Walk(id, velocity) }

// Jump makes a character leave the ground. It does nothing to another body.
func (c *Commands) Jump(id BodyID, speed float32) error { return c.queue().Jump(id, speed) }
