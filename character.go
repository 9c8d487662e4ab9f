package archipelago

import (
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/mirror"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Ground is what a character stands on.
type Ground struct {
	// Found is false, and the rest is zero, in the air and on a slope too steep to stand on.
	Found bool
	// Entity is zero in a [Tick], which knows no entities.
	Entity ecs.Entity
	Body   BodyID
	// Normal and Velocity are those of the surface under the character.
	Normal, Velocity geom.Vec3
	Material         components.MaterialID
}

func groundOf(g engine.Ground, e ecs.Entity) Ground {
	return Ground{g.Found, e, g.Body, g.Normal, g.Velocity, g.Material}
}

// Crush is what a character is caught by: a body that it cannot get out of the way of, or that presses
// it against something harder than it can bear.
type Crush struct {
	// Found is false, and the rest is zero, if it is not being crushed.
	Found bool
	// Entity is zero in a [Tick], which knows no entities.
	Entity ecs.Entity
	Body   BodyID
	// Normal is the way in which the body presses.
	Normal geom.Vec3
}

func crushOf(c engine.Crush, e ecs.Entity) Crush { return Crush{c.Found, e, c.Body, c.Normal} }

// SpawnCharacter makes an entity that is a kinematic body and a character. The collider's shape
// must be a capsule along Y. Adding a [components.Character] to such a body does the same.
func (p *Physics) SpawnCharacter(at components.Transform, collider components.Collider, c components.Character) (ecs.Entity, error) {
	if err := p.enterUnlocked(); err != nil {
		return ecs.Entity{}, err
	}
	id, err := p.engine.SpawnCharacter(at, collider, c)
	if err != nil {
		return ecs.Entity{}, err
	}
	return p.bodies.NewEntity(body.ID(id), p.characters), nil
}

// toCharacter is toBody for a character.
func toCharacter[T any](p *Physics, e ecs.Entity, method func(*engine.World, BodyID, T) error, value T) error {
	if _, err := p.ID(e); err != nil {
		return err
	}
	id, err := p.characters.Sync(e)
	switch {
	case err != nil:
	case id == 0:
		err = fmt.Errorf("%w: the entity has no Character", ErrNoCharacter)
	default:
		err = mirror.Cause(method(p.engine, BodyID(id), value))
	}
	return about(e, err)
}

// Walk sets the velocity that a character tries to keep, as a write to its Character.Walk does.
func (p *Physics) Walk(e ecs.Entity, velocity geom.Vec3) error {
	return toCharacter(p, e, (*engine.World).Walk, velocity)
}

// Jump makes a character leave the ground in the next step, at a speed in m/s. It does nothing to
// one that is off the ground by then; [Physics.SetVelocity] throws a character wherever it is.
func (p *Physics) Jump(e ecs.Entity, speed float32) error {
	return toCharacter(p, e, (*engine.World).Jump, speed)
}

// SetCharacterShape gives a character another capsule along Y, to crouch or to stand up, and leaves its
// feet where they are. Where that does not fit it changes nothing, and the error's cause is [ErrNoRoom].
func (p *Physics) SetCharacterShape(e ecs.Entity, capsule components.ShapeID) error {
	return toCharacter(p, e, (*engine.World).SetCharacterShape, capsule)
}

// Crush returns what was crushing a character after the latest step. It finds nothing for an entity
// that is no character.
func (p *Physics) Crush(e ecs.Entity) Crush {
	c := p.engine.Crush(p.idOf(e))
	return crushOf(c, p.entityOf(c.Body))
}

// Ground returns what a character stood on after the latest step. It finds nothing under an
// entity that is no character.
func (p *Physics) Ground(e ecs.Entity) Ground {
	id := p.idOf(e)
	if id == 0 {
		return Ground{}
	}
	g := p.engine.Ground(id)
	return groundOf(g, p.entityOf(g.Body))
}
