package graph

import "github.com/archipelago-physics/archipelago/internal/base/kernel"

// Mechanism is a constraint among several bodies that solves its own rows, such as a vehicle.
type Mechanism interface {
	// Body returns the slot of an awake body. Its other dynamic bodies are tied to that one.
	Body() int32
	// Prepare and Finish begin and end a step. Project and Relax are the position and velocity passes.
	Prepare(Group)
	Project()
	Relax()
	Finish()
}

// Tie is two awake bodies that a mechanism connects.
type Tie struct{ A, B int32 }

// Group is the bodies that are being solved together.
type Group interface {
	Rows(slot int32) Rows
	// Substep is in s.
	Substep() float32
}

// Rows are a body's in the solver.
type Rows struct {
	Motion  *kernel.Motion
	Inverse *kernel.InverseMass
}
