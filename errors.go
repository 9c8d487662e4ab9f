package archipelago

import (
	"errors"
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/internal/mirror"
)

var (
	// ErrClosed is returned by every call after [Physics.Close].
	ErrClosed = engine.ErrClosed
	// ErrNoBody is the cause of an error about an entity or a [BodyID] that is not, or no longer, a body.
	ErrNoBody = engine.ErrNoBody
	// ErrNoJoint is the same for a joint.
	ErrNoJoint = engine.ErrNoJoint
	// ErrNoCollider is the same for an attached collider.
	ErrNoCollider = engine.ErrNoCollider
	// ErrNoCharacter is the cause of an error about a body that is not a character.
	ErrNoCharacter = engine.ErrNoCharacter
	// ErrNoVehicle is the same for a vehicle.
	ErrNoVehicle = engine.ErrNoVehicle
	// ErrNotSoft is the same for a body whose shape is not soft.
	ErrNotSoft = engine.ErrNotSoft
	// ErrNoRoom is the cause of an error about a capsule that does not fit where its character is.
	ErrNoRoom = engine.ErrNoRoom

	errLocked     = errors.New("archipelago: the arche world is locked by a query: finish or close that first")
	errDead       = fmt.Errorf("%w: the entity is dead", ErrNoBody)
	errIncomplete = fmt.Errorf("%w: the entity needs a Transform, a RigidBody and a Collider", ErrNoBody)
)

// EntityError says what was wrong with an entity, or with a value meant for it.
type EntityError struct {
	Entity ecs.Entity
	Err    error
}

// Error names the entity by its number and generation, and then gives the cause.
func (e *EntityError) Error() string {
	return fmt.Sprintf("archipelago: %s: %v", mirror.Name(e.Entity), e.Err)
}

// Unwrap returns the cause.
func (e *EntityError) Unwrap() error { return e.Err }

// about attributes an error, if there is one, to an entity.
func about(e ecs.Entity, err error) error {
	if err == nil {
		return nil
	}
	return &EntityError{e, err}
}
