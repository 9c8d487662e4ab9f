package engine

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/internal/feature/character"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/feature/soft"
	"github.com/archipelago-physics/archipelago/internal/feature/vehicle"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

var (
	// ErrClosed is returned by every call after [World.Close].
	ErrClosed = view.ErrClosed
	// ErrNoBody is the cause of an error about a [BodyID] that is not, or no longer, a body.
	ErrNoBody = sim.BodyIDs.Missing
	// ErrNoJoint is the same for a joint.
	ErrNoJoint = joint.IDs.Missing
	// ErrNoCollider is the same for an attached collider.
	ErrNoCollider = sim.ColliderIDs.Missing
	// ErrNoCharacter is the cause of an error about a body that is not a character.
	ErrNoCharacter = character.ErrMissing
	// ErrNoVehicle is the same for a vehicle.
	ErrNoVehicle = vehicle.ErrMissing
	// ErrNotSoft is the same for a body whose shape is not soft.
	ErrNotSoft = soft.ErrMissing
	// ErrNoRoom is the cause of an error about a capsule that does not fit where its character is.
	ErrNoRoom = character.ErrNoRoom
)

// These add their words in one layer, so that errors.Unwrap gives the cause.

func refusal(err error) error { return wrap("", err) }

func failedTo(verb string, err error) error { return wrap("cannot "+verb+": ", err) }

func (id BodyID) blame(err error) error { return blame("body", uint64(id), err) }

func (id JointID) blame(err error) error { return blame("joint", uint64(id), err) }

func blame(kind string, id uint64, err error) error {
	if err == nil {
		return nil
	}
	return wrap(fmt.Sprintf("%s %#x: ", kind, id), err)
}

func wrap(context string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("archipelago: %s%w", context, err)
}
