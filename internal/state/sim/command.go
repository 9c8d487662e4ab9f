package sim

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/joint"
)

// Op is what a command does. Each names the fields of Command that it reads.
type Op uint8

// The operations.
const (
	Spawn           Op = iota // Body
	Remove                    //
	Teleport                  // Body.Transform
	SetVelocity               // Body.Velocity
	Configure                 // Body.Rigid and Body.Collider
	Target                    // Body.Transform
	Wake                      //
	Force                     // Vector
	ForceAt                   // Vector and Point
	Torque                    // Vector
	Impulse                   // Vector
	ImpulseAt                 // Vector and Point
	SetGravity                // Vector
	ShiftOrigin               // Vector
	AddJoint                  // Joint
	SetJoint                  // Joint
	RemoveJoint               //
	SetCharacter              // Character
	RemoveCharacter           //
	Walk                      // Vector
	Jump                      // Vector.Y, the speed
	Rotate                    // Body.Transform.Rotation
	SetLinear                 // Body.Velocity.Linear
	SetAngular                // Body.Velocity.Angular
)

// Body is everything that makes a body.
type Body struct {
	Transform components.Transform
	Velocity  components.Velocity
	Rigid     components.RigidBody
	Collider  components.Collider
}

// Command is one change to the simulation. Its values have been checked.
type Command struct {
	// ID names the body or the joint.
	ID body.ID
	Op Op
	// Queued is set if the command came through the queue, so that the game's components do not
	// show it yet.
	Queued bool
	// Refused is set by the simulation if a body or joint that the command names was gone.
	Refused bool
	// Joint indexes Batch.Joints.
	Joint         int32
	Body          Body
	Vector, Point geom.Vec3
	Character     components.Character
}

// Batch is commands in the order in which they apply.
type Batch struct {
	Commands []Command
	Joints   []joint.Spec
}

// Add appends a command.
func (b *Batch) Add(c Command) { b.Commands = append(b.Commands, c) }

// AddJoint appends a command that carries a joint.
func (b *Batch) AddJoint(c Command, spec joint.Spec) {
	c.Joint = int32(len(b.Joints))
	b.Commands, b.Joints = append(b.Commands, c), append(b.Joints, spec)
}

// Take moves all of other's commands to the end of b.
func (b *Batch) Take(other *Batch) {
	for _, c := range other.Commands {
		c.Joint += int32(len(b.Joints))
		b.Add(c)
	}
	b.Joints = append(b.Joints, other.Joints...)
	other.Reset()
}

// LoadsLevel reports whether the batch makes so much at once that the buffers which its step fills
// are not worth keeping.
func (b *Batch) LoadsLevel() bool {
	const level = 4096
	made := 0
	for i := range b.Commands {
		if op := b.Commands[i].Op; op == Spawn || op == AddJoint {
			made++
		}
	}
	return made > level
}

// Reset empties the batch.
func (b *Batch) Reset() {
	if b.LoadsLevel() {
		*b = Batch{}
	}
	b.Commands, b.Joints = b.Commands[:0], b.Joints[:0]
}
