package sim

import (
	"time"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// Result is what one step tells the game.
type Result struct {
	// Bodies holds those that moved or fell asleep.
	Bodies []BodyState
	// FirstAwake is where the awake ones begin, each once. Stats counts them.
	FirstAwake int
	Events     []Event
	Stats      Stats
	// Parts are the features', which write them afresh in each step.
	Parts Parts
}

// Reset empties the result for reuse.
func (r *Result) Reset() {
	*r = Result{Bodies: r.Bodies[:0], Events: r.Events[:0], Parts: r.Parts}
}

// BodyState is a body after a step.
type BodyState struct {
	ID        body.ID
	Transform components.Transform
	Velocity  components.Velocity
	Asleep    bool
}

// EventKind says what happened. The public kinds have the same values.
type EventKind uint8

// The kinds of event.
const (
	Begin EventKind = iota
	End
	Hit
	Enter
	Exit
	FellAsleep
	Woke
	JointBroke
	JointLost
	Crushed
	Tore
)

// Event is something that happened in a step.
type Event struct {
	Kind EventKind
	// A and B are bodies. A sensor is always A.
	A, B, Joint          body.ID
	ColliderA, ColliderB components.ColliderID
	Contact              Contact
	// Order is what SortEvents sorts by.
	Order uint64
}

// Contact sums up a manifold in world terms.
type Contact struct {
	// Normal points from A to B.
	Point, Normal geom.Vec3
	// Impulse is in N·s over the step, Speed the approach before it, and Separation is after it.
	Impulse, Speed, Separation float32
	MaterialA, MaterialB       components.MaterialID
	PartA, PartB               int32
	LeafA, LeafB               int64
	ColliderA, ColliderB       components.ColliderID
}

// Reversed returns the contact with A and B exchanged.
func (c Contact) Reversed() Contact {
	c.Normal, c.MaterialA, c.MaterialB, c.PartA, c.PartB = c.Normal.Neg(), c.MaterialB, c.MaterialA, c.PartB, c.PartA
	c.LeafA, c.LeafB, c.ColliderA, c.ColliderB = c.LeafB, c.LeafA, c.ColliderB, c.ColliderA
	return c
}

// Stage is a part of a step.
type Stage uint8

// The stages, in order.
const (
	Inputs Stage = iota
	BroadPhase
	NarrowPhase
	ConstraintGraph
	Solve
	Sweep
	Update
	WriteBack
	Stages
)

func (s Stage) String() string {
	return [...]string{"inputs", "broadPhase", "narrowPhase", "graph", "solve", "sweep", "update", "writeBack"}[s]
}

// Stats measures a step.
type Stats struct {
	Times [Stages]time.Duration
	// Bodies counts those of each kind.
	Bodies [body.Kinds]int
	// Contacts and Joints count what was solved, Rebuilt the pairs that went through collision
	// detection, and Swept the bodies that were fast.
	Pairs, Contacts, Joints, Rebuilt, Swept int
	// Crowded counts the bodies that were denied pairs, for overlapping too many others.
	Crowded int
	// Impacts counts those that were resolved ahead of the substeps.
	Impacts int
	// Passes is how often the solver visited each constraint.
	Passes int
	graph.Shape
}
