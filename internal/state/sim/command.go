package sim

import (
	"errors"
	"unsafe"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// IDSpace is a kind of thing that has IDs of its own.
type IDSpace struct {
	// Name and Plural are for messages.
	Name, Plural string
	// Limit is how many a world holds.
	Limit int
	// Missing is the error for an ID that names none.
	Missing error
}

// BodyIDs names bodies.
var BodyIDs = &IDSpace{"body", "bodies", MaxBodies, errors.New("no such body")}

// Role says what a command does to the life of what it names.
type Role uint8

// The roles.
const (
	Changes Role = iota
	Makes
	Removes
)

// About is what is known of an operation without the type of its value.
type About struct {
	// IDs is what the command's ID names, or nil for a command to the whole world.
	IDs  *IDSpace
	Role Role
	// Boxed is set if the value holds pointers, to data that never changes.
	Boxed bool
}

// Op is all about one kind of command, whose value has type T. T holds no pointers, unless it is Boxed.
// Package feature lists the operations under their opcodes.
type Op[T any] struct {
	About
	// Check refuses a value that a game may not give. It may be nil.
	Check func(Catalog, T) error
	// Code writes the value to a file, or reads and checks it. It may be nil.
	Code func(*Codec, *T)
	// Apply reports false if something that the command names is gone.
	Apply func(*State, *Command, *T) bool
	// Shift restates the value for a new origin. It is nil if the value holds no position.
	Shift func(*T, geom.Vec3)
}

// Operation is an *Op of any type.
type Operation interface {
	Describe() About
	apply(*State, *Batch, *Command) bool
	shift(*Batch, *Command, geom.Vec3)
	code(*Codec, *Batch, *Command)
	allot(*Batch) int32
}

// Command is one change to the simulation. Its value has been checked.
type Command struct {
	Op Operation
	ID body.ID
	// at is where its value starts in the batch's data, or its place among the boxes.
	at int32
	// Queued is set if the command came through the queue, so that the game does not see it yet.
	Queued bool
	// Refused is set by the simulation if something that the command names was gone.
	Refused bool
}

// Describe returns what the operation names, and its role.
func (op *Op[T]) Describe() About { return op.About }

// Add appends a command to a batch. The result is valid until the next is added.
func (op *Op[T]) Add(b *Batch, id body.ID, value T) *Command {
	b.Commands = append(b.Commands, Command{Op: op, ID: id, at: op.allot(b)})
	c := &b.Commands[len(b.Commands)-1]
	*op.Value(b, c) = value
	return c
}

// Value returns the value of one of a batch's commands, which must be of this operation.
func (op *Op[T]) Value(b *Batch, c *Command) *T {
	if op.Boxed {
		return (*T)(b.boxes[c.at])
	}
	return (*T)(unsafe.Pointer(&b.data[c.at]))
}

// Verify runs the operation's Check, if it has one.
func (op *Op[T]) Verify(catalog Catalog, value T) error {
	if op.Check == nil {
		return nil
	}
	return op.Check(catalog, value)
}

func (op *Op[T]) allot(b *Batch) int32 {
	if op.Role == Makes {
		b.made++
	}
	if op.Boxed {
		b.boxes = append(b.boxes, unsafe.Pointer(new(T)))
		return int32(len(b.boxes) - 1)
	}
	var value T
	at := len(b.data)
	b.data = buffer.Extend(b.data, at+max(buffer.Blocks(int(unsafe.Sizeof(value)), 8), 1))
	return int32(at)
}

func (op *Op[T]) apply(s *State, b *Batch, c *Command) bool { return op.Apply(s, c, op.Value(b, c)) }

func (op *Op[T]) shift(b *Batch, c *Command, to geom.Vec3) {
	if op.Shift != nil {
		op.Shift(op.Value(b, c), to)
	}
}

func (op *Op[T]) code(codec *Codec, b *Batch, c *Command) {
	if op.Code != nil {
		op.Code(codec, op.Value(b, c))
	}
}

// OnBody makes the Apply of an operation that needs a live body.
func OnBody[T any](apply func(s *State, slot int32, value *T)) func(*State, *Command, *T) bool {
	return func(s *State, c *Command, value *T) bool {
		slot, ok := s.Bodies.Find(c.ID)
		if ok {
			apply(s, slot, value)
		}
		return ok
	}
}

// None is the value of a command that needs only an ID.
type None struct{}
