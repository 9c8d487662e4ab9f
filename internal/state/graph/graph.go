// Package graph is the constraint graph: what the systems hand to the solver, and what they get back.
package graph

import (
	"context"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/island"
)

// Class selects the kernels that solve a constraint.
type Class uint8

// The classes: contacts first, then joints.
const (
	Point   Class = iota // a manifold of one point
	Line                 // one of two
	Patch                // a manifold of up to four
	General              // one with rolling resistance or surface velocity
	Pivot                // a ball joint that is wholly free to turn
	Ball
	Hinge
	Slider
	Distance
	Fixed
	Classes
)

// IsJoint tells joints from contacts.
func (c Class) IsJoint() bool { return c >= Pivot }

// Edge is a constraint between two bodies, at least one of them awake.
type Edge struct {
	// A and B are slots. A joint's A may be body.World.
	A, B int32
	// Row indexes Graph.Joints or Graph.Manifolds.
	Row   int32
	Class Class
}

// Extra is a contact that belongs to no pair, and lasts one step. B is awake.
type Extra struct {
	A, B     int32
	Manifold kernel.Manifold
}

// HeavyRatio is the ratio of masses from which the solver's passes are too few to carry one body on another.
const HeavyRatio = 16

// Outcome is what befell an edge in a step.
type Outcome = uint8

// The outcomes, as bits.
const (
	Changed Outcome = 1 << iota // the manifold began or ceased to touch
	Hit
	Broken
)

// JointState is a joint after a step.
type JointState struct {
	Slot          int32
	Coordinate    float32
	Force, Torque geom.Vec3
}

// Graph is the solver's whole input and output.
type Graph struct {
	Bodies    *body.Table
	Islands   *island.Set
	Manifolds []kernel.Manifold
	Joints    []kernel.Joint
	Linkages  Linkages
	// Edges holds the joints in order of creation, then the contacts in order of their pairs'
	// keys. Colours depend on that order alone.
	Edges []Edge
	// Mechanisms are in the order of the features, and then of their bodies' serials.
	Mechanisms []Mechanism
	Ties       []Tie
	// offered is how much of each list the features have confirmed in this step.
	offered struct{ mechanisms, ties int }
	// Extras are what features add before the edges are listed. They come last in Edges, and the solver
	// works on copies at the end of Manifolds.
	Extras []Extra
	// Dirty asks for a new plan. Only the graph stage sets it, from what the tables have noted.
	Dirty bool
	// Rejoined is set with it if the joints among the edges, or their bodies' masses, have changed.
	Rejoined bool

	Tuning                            kernel.Tuning
	Substeps, MaxSubsteps, Iterations int
	// Steps counts the finished steps.
	Steps uint64
	// Labels, if not nil, carries the profiler labels that workers take on.
	Labels context.Context

	// Outcomes runs parallel to Edges. TravelRatio and CanSleep run parallel to the awake bodies' rows.
	Outcomes    []Outcome
	TravelRatio []float32
	CanSleep    []bool
	// Free also runs parallel to those rows. It is 1 for a body that the plan knows to have no edge.
	Free []uint8
	// JointStates runs parallel to the joints among the edges. It is lent by the result of the step.
	JointStates []JointState
	Shape       Shape
}

// Report turns the multipliers that a joint's row summed over the substeps into its mean loads.
func (g *Graph) Report(edge, slot int32, class Class) {
	t, row, state := &g.Tuning, &g.Joints[slot], &g.JointStates[edge]
	toForce := t.PerSubstep * t.PerSubstep / t.Substeps
	state.Slot, state.Coordinate, state.Force, state.Torque = slot, row.Coordinate, row.Force.Scale(toForce), geom.Vec3{}
	if class != Pivot { // which has no torque, and so spares a cache line
		state.Torque = row.Torque.Scale(toForce)
	}
}

// Shape tells how the solver divided its work.
type Shape struct {
	Islands, LargestIsland int
	// Colours is the most that any group needed. Batches hold eight edges each.
	Colours, Batches int
	// Refined counts the bodies that take more substeps than the world, and Substeps is the most that any takes.
	Refined, Substeps int
	// DirectJoints counts the joints of the assemblies.
	DirectJoints int
}
