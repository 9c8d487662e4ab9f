package archive

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/joint"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// CodeBatch codes commands, each with only the fields that it uses. queued is what a command that
// is read gets for Command.Queued.
func CodeBatch(c *wire.Coder, catalog *sim.Catalog, b *sim.Batch, queued bool) {
	if c.Reading {
		b.Joints = b.Joints[:0]
	}
	wire.List(c, "command", &b.Commands, func(c *wire.Coder, command *sim.Command) {
		if codeCommand(c, catalog, b, command); c.Reading {
			command.Queued = queued
		}
	})
}

func codeCommand(c *wire.Coder, catalog *sim.Catalog, b *sim.Batch, command *sim.Command) {
	wire.U8(c, &command.Op)
	CodeID(c, &command.ID)
	switch def := &command.Body; command.Op {
	case sim.Remove, sim.Wake, sim.RemoveJoint, sim.RemoveCharacter:
	case sim.Spawn:
		CodeBody(c, catalog, def)
	case sim.Teleport, sim.Target:
		codeTransform(c, &def.Transform)
	case sim.Rotate:
		c.Quat(&def.Transform.Rotation)
		c.Fail(sim.CheckTransform(components.Transform{Rotation: def.Transform.Rotation}))
	case sim.SetVelocity, sim.SetLinear, sim.SetAngular:
		codeVelocity(c, &def.Velocity)
	case sim.Configure:
		codeProperties(c, catalog, &def.Rigid, &def.Collider)
	case sim.Force, sim.Torque, sim.Impulse:
		c.VecWithin("the load", sim.MaxLoad, &command.Vector)
	case sim.ForceAt, sim.ImpulseAt:
		c.VecWithin("the load", sim.MaxLoad, &command.Vector)
		c.VecWithin("the point", maxPlace, &command.Point)
	case sim.SetGravity:
		c.VecWithin("gravity", sim.MaxRate, &command.Vector)
	case sim.ShiftOrigin:
		c.VecWithin("the origin", sim.MaxCoordinate, &command.Vector)
	case sim.AddJoint, sim.SetJoint:
		if c.Reading {
			command.Joint, b.Joints = int32(len(b.Joints)), append(b.Joints, joint.Spec{})
		}
		codeSpec(c, &b.Joints[command.Joint])
	case sim.SetCharacter:
		codeCharacterDef(c, &command.Character)
	case sim.Walk:
		c.VecWithin("the walk", sim.MaxRate, &command.Vector)
	case sim.Jump:
		c.Floats(&command.Vector.Y)
		c.Fail(sim.CheckJump(command.Vector.Y))
	default:
		c.Fail(fmt.Errorf("operation is %d: there is no such command", command.Op))
	}
}
