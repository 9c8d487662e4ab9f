package sim

import (
	"github.com/archipelago-physics/archipelago/geom"
)

// Feature is a kind of thing other than a body, as the simulation holds it. The simulation calls
// its features in the order in which they were registered.
type Feature interface {
	// Run does the feature's share of a step.
	Run(Phase)
	// Hash sums up its things, whatever their order in memory.
	Hash() uint64
	// Capture copies it into its part of a snapshot, and Restore copies that back.
	Capture(*Parts)
	Restore(*Parts)
	// Write and Read code its section of a file, which every later release must read. Bodies
	// have been read before.
	Write(*Codec)
	Read(*Codec)
	// CodeCache codes what only the same Version of the simulation can use.
	CodeCache(*Codec)

	Listener
}

// Listener hears of the edits that a feature's things may depend on.
type Listener interface {
	// RemovingBody and TeleportingBody come before the edit, and the others after it.
	RemovingBody(slot int32)
	TeleportingBody(slot int32, to geom.Vec3)
	TeleportedBody(slot int32, from geom.Pose)
	SetLinearVelocity(slot int32, was, linear geom.Vec3)
	// StruckCharacter hands over an impulse, which a kinematic body would not feel.
	StruckCharacter(slot int32, impulse geom.Vec3)
	// RefitBody follows a change of a body's type, mass or collider, and the spawn of a soft body.
	RefitBody(slot int32)
	ShiftOrigin(to geom.Vec3)
}

// NoListener is embedded by a feature for the edits that do not concern it.
type NoListener struct{}

func (NoListener) RemovingBody(int32)                        {}
func (NoListener) TeleportingBody(int32, geom.Vec3)          {}
func (NoListener) TeleportedBody(int32, geom.Pose)           {}
func (NoListener) SetLinearVelocity(_ int32, _, _ geom.Vec3) {}
func (NoListener) StruckCharacter(int32, geom.Vec3)          {}
func (NoListener) RefitBody(int32)                           {}
func (NoListener) ShiftOrigin(geom.Vec3)                     {}

// Phase is a point in a step at which the features run.
type Phase uint8

// The phases, in order.
const (
	AfterInputs Phase = iota // the commands have applied, and no pair has been looked at
	BeforeGraph              // the manifolds are current, and no constraint is listed yet
	Waking                   // repeated until it wakes nothing, since what one feature wakes may be another's
	Listing                  // all that will be solved is awake
	BeforeSolve              // the constraints are listed
	AfterSweep               // every body is where it ends the step
	BeforeSleep              // the contacts' events are raised, and no island is split yet
	AfterSleep               // the resting islands have fallen asleep
)

// Features are a simulation's.
type Features []Feature

// Run runs a phase of each.
func (all Features) Run(phase Phase) {
	for _, f := range all {
		f.Run(phase)
	}
}

// Find returns the element of a list that has type T, or the zero value.
func Find[T any, List ~[]E, E any](list List) (found T) {
	for _, element := range list {
		if found, ok := any(element).(T); ok {
			return found
		}
	}
	return found
}

// Parts holds what each feature adds to a result or to a snapshot, under a type of its own.
type Parts []any

// PartOf returns the part of type T, and makes it if need be.
func PartOf[T any](parts *Parts) *T {
	part := Find[*T](*parts)
	if part == nil {
		part = new(T)
		*parts = append(*parts, part)
	}
	return part
}
