package sim

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Batch is commands in the order in which they apply.
type Batch struct {
	Commands []Command
	// data holds their values end to end, so that a small command takes little room.
	data []uint64
	// boxes holds the values that the collector must see.
	boxes []unsafe.Pointer
	// made counts the commands that make something.
	made int
}

// CheckRoom refuses a batch that is full.
func (b *Batch) CheckRoom() error {
	if len(b.Commands) >= MaxCommands {
		return fmt.Errorf("%d commands are waiting for a step, which is the most that may", len(b.Commands))
	}
	return nil
}

// Edits counts the commands that make nothing.
func (b *Batch) Edits() int { return len(b.Commands) - b.made }

// Take moves all of other's commands to the end of b.
func (b *Batch) Take(other *Batch) {
	for _, c := range other.Commands {
		if len(other.boxes) > 0 && c.Op.Describe().Boxed {
			c.at += int32(len(b.boxes))
		} else {
			c.at += int32(len(b.data))
		}
		b.Commands = append(b.Commands, c)
	}
	b.data, b.boxes, b.made = append(b.data, other.data...), append(b.boxes, other.boxes...), b.made+other.made
	other.Reset()
}

// Copy makes b equal to from.
func (b *Batch) Copy(from *Batch) {
	buffer.Copy(&b.Commands, from.Commands)
	buffer.Copy(&b.data, from.data)
	buffer.Copy(&b.boxes, from.boxes)
	b.made = from.made
}

// LoadsLevel reports whether the batch makes so much at once that the buffers which its step fills
// are not worth keeping.
func (b *Batch) LoadsLevel() bool {
	const level = 4096
	return b.made > level
}

// Reset empties the batch.
func (b *Batch) Reset() {
	if b.LoadsLevel() {
		*b = Batch{}
	}
	clear(b.boxes)
	*b = Batch{Commands: b.Commands[:0], data: b.data[:0], boxes: b.boxes[:0]}
}

// Shift restates commands that were given before the origin moved, and will apply after.
func (b *Batch) Shift(to geom.Vec3) {
	for i := range b.Commands {
		b.Commands[i].Op.shift(b, &b.Commands[i], to)
	}
}

// SpreadTargets gives the kinematic bodies that the batch steers a number of steps to arrive in.
func (b *Batch) SpreadTargets(steps int) {
	for i := 0; i < len(b.Commands) && steps > 1; i++ {
		if c := &b.Commands[i]; c.Op == Target {
			Target.Value(b, c).Steps = uint32(steps)
		}
	}
}

// Apply applies a batch ahead of the next step. A step may be given several.
func (s *State) Apply(b *Batch) {
	if !s.InputsBegun {
		s.InputsBegun = true
		s.approachTargets()
	}
	for i := range b.Commands {
		c, events := &b.Commands[i], len(s.Out.Events)
		c.Refused = !c.Op.apply(s, b, c)
		s.Out.SortEvents(events)
	}
	s.Out.Restate()
}

// Batch codes commands. queued is what those that are read get for Command.Queued.
func (c *Codec) Batch(b *Batch, queued bool) {
	if c.Reading {
		b.Reset()
	}
	c.Each("command", len(b.Commands), func(i int) {
		var opcode uint8
		if !c.Reading {
			opcode = uint8(slices.Index(c.Ops, b.Commands[i].Op))
		}
		if wire.U8(c.Coder, &opcode); int(opcode) >= len(c.Ops) || c.Ops[opcode] == nil {
			c.Fail(fmt.Errorf("operation is %d: there is no such command", opcode))
			return
		}
		op := c.Ops[opcode]
		if c.Reading {
			b.Commands = append(b.Commands, Command{Op: op, at: op.allot(b), Queued: queued})
		}
		command := &b.Commands[i]
		if ids := op.Describe().IDs; ids != nil {
			c.ID(ids, &command.ID)
		} else {
			wire.U64(c.Coder, new(body.ID))
		}
		op.code(c, b, command)
	})
}
