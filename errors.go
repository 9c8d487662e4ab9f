package archipelago

import (
	"errors"
	"fmt"

	"github.com/mlange-42/arche/ecs"
)

var (
	// ErrClosed is returned by every call after [Physics.Close].
	ErrClosed = errors.New("archipelago: the physics is closed")
	// ErrNoBody is the cause of an error about an entity or a [BodyID] that is not, or no longer, a body.
	ErrNoBody = errors.New("no such body")
	// ErrNoJoint is the same for a joint.
	ErrNoJoint = errors.New("no such joint")
	// ErrNoCharacter is the cause of an error about a body that is not a character.
	ErrNoCharacter = errors.New("no such character")

	errLocked = errors.New("archipelago: the arche world is locked by a query: finish or close that first")
)

// EntityError says what was wrong with an entity, or with a value meant for it.
type EntityError struct {
	Entity ecs.Entity
	Err    error
}

// Error names the entity by its number and generation, and then gives the cause.
func (e *EntityError) Error() string {
	return fmt.Sprintf("archipelago: entity %d.%d: %v", e.Entity.ID(), e.Entity.Generation(), e.Err)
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

// refusal marks an error, if there is one, as this package's.
func refusal(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("archipelago: %w", err)
}
