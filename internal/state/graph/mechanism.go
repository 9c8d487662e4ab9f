package graph

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// Mechanism is a constraint among several bodies that solves its own rows, such as a vehicle.
type Mechanism interface {
	// Body returns the slot of an awake body. Its other dynamic bodies are tied to that one.
	Body() int32
	// Effort is about how many bodies take as long to solve, beside its own.
	Effort() int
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

// Offer lists a feature's mechanisms and ties for this step. The graph makes as much room as they have.
func (g *Graph) Offer(mechanisms []Mechanism, ties []Tie) {
	newMechanisms, newTies := offer(&g.Mechanisms, &g.offered.mechanisms, mechanisms), offer(&g.Ties, &g.offered.ties, ties)
	g.Dirty = g.Dirty || newMechanisms || newTies
}

func offer[T comparable](list *[]T, count *int, items []T) (changed bool) {
	first := *count
	*count += len(items)
	if changed = *count > len(*list) || !slices.Equal((*list)[first:*count], items); changed {
		*list = append(buffer.Reserve((*list)[:first], first+cap(items)), items...)
	}
	return changed
}

// CloseOffers drops what no feature has offered again.
func (g *Graph) CloseOffers() {
	g.Dirty = g.Dirty || len(g.Mechanisms) > g.offered.mechanisms || len(g.Ties) > g.offered.ties
	g.Mechanisms, g.Ties = g.Mechanisms[:g.offered.mechanisms], g.Ties[:g.offered.ties]
	g.offered.mechanisms, g.offered.ties = 0, 0
}
