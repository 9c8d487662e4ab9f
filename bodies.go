package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/mirror"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Body is the components of a body, together.
type Body = engine.Body

// Spawn makes an entity that is a body. Queries see it at once.
func (p *Physics) Spawn(b Body) (ecs.Entity, error) {
	if err := p.enterUnlocked(); err != nil {
		return ecs.Entity{}, err
	}
	id, err := p.engine.Spawn(b)
	if err != nil {
		return ecs.Entity{}, err
	}
	return p.bodies.NewEntity(body.ID(id)), nil
}

// Remove removes an entity, and at once its body or joint. World.RemoveEntity does the same by
// the next update.
func (p *Physics) Remove(e ecs.Entity) error {
	if err := p.enterUnlocked(); err != nil {
		return err
	}
	if !p.mirror.Alive(e) {
		return about(e, errDead)
	}
	p.world.RemoveEntity(e)
	return p.Changed(e)
}

// ID returns the name of an entity's body for [Commands], [Tick] and [Filter].
func (p *Physics) ID(e ecs.Entity) (BodyID, error) {
	if err := p.enter(); err != nil {
		return 0, err
	}
	// What the game has written comes before the command that it is about to give.
	switch id, err := p.bodies.Sync(e); {
	case err != nil:
		return 0, about(e, err)
	case id != 0:
		return BodyID(id), nil
	case p.mirror.Alive(e):
		return 0, about(e, errIncomplete)
	}
	return 0, about(e, errDead)
}

// toBody calls a method of the engine for an entity's body.
func toBody[T any](p *Physics, e ecs.Entity, method func(*engine.World, BodyID, T) error, value T) error {
	id, err := p.ID(e)
	if err != nil {
		return err
	}
	return about(e, mirror.Cause(method(p.engine, id, value)))
}

// ofBody is toBody for a reading.
func ofBody[T any](p *Physics, e ecs.Entity, method func(*engine.World, BodyID) T) (value T, err error) {
	id, err := p.ID(e)
	if err == nil {
		value = method(p.engine, id)
	}
	return value, err
}

// Body returns a body's components.
func (p *Physics) Body(e ecs.Entity) (Body, error) {
	id, err := p.ID(e)
	b, _ := p.engine.Body(id)
	return b, err
}

// Entity returns a body's entity. A body that was spawned through [Commands] has one once an
// update has taken in the step that made it.
func (p *Physics) Entity(id BodyID) (ecs.Entity, bool) {
	// Unlike enter, this changes nothing after a reset, so a Selector can call it in the middle of a query.
	if p.view.Gate.Enter() != nil || p.world.Resources().Get(p.markerID) != any(p.marker) {
		return ecs.Entity{}, false
	}
	return p.bodies.LiveEntity(body.ID(id))
}

// entityOf returns a body's entity, which may be dead, or the zero entity.
func (p *Physics) entityOf(id BodyID) ecs.Entity { return mirror.Entity(p.engine.Tag(id)) }

// idOf is ID without a look at the components. It returns zero in place of an error.
func (p *Physics) idOf(e ecs.Entity) BodyID {
	if p.enter() != nil {
		return 0
	}
	return BodyID(p.bodies.Find(e))
}

// Transform returns an entity's Transform, or the zero value if it has none.
func (p *Physics) Transform(e ecs.Entity) components.Transform {
	return read[components.Transform](p, e, p.ids.transform)
}

// Velocity returns an entity's Velocity, or the zero value if it has none.
func (p *Physics) Velocity(e ecs.Entity) components.Velocity {
	return read[components.Velocity](p, e, p.ids.velocity)
}

func read[T any](p *Physics, e ecs.Entity, id ecs.ID) (value T) {
	if p.mirror.Alive(e) {
		if c := mirror.Get[T](p.world, e, id); c != nil {
			value = *c
		}
	}
	return value
}

// Asleep reports whether an entity is a dynamic body whose island slept in the latest step.
func (p *Physics) Asleep(e ecs.Entity) bool {
	id := p.idOf(e)
	return id != 0 && p.engine.Asleep(id)
}

// Teleport moves a body at once, as a write to its Transform does by the next update. Like the
// setters below, it counts as a change and wakes the body even if the value is the one shown.
func (p *Physics) Teleport(e ecs.Entity, t components.Transform) error {
	return toBody(p, e, (*engine.World).Teleport, t)
}

// SetRotation turns a body about its origin at once, as a write to only its Transform.Rotation
// does. Use it to make a character face somewhere: with a physics thread the position that the game
// sees is a frame old, so [Physics.Teleport] would pull the body back there.
func (p *Physics) SetRotation(e ecs.Entity, rotation geom.Quat) error {
	return toBody(p, e, (*engine.World).SetRotation, rotation)
}

// SetVelocity sets both parts of a body's velocity.
func (p *Physics) SetVelocity(e ecs.Entity, v components.Velocity) error {
	return toBody(p, e, (*engine.World).SetVelocity, v)
}

// SetLinearVelocity sets a body's Velocity.Linear, as a write to only that does. Unlike
// [Physics.SetVelocity] it leaves the spin to the simulation, which may be a frame ahead of the
// component or have an impulse waiting.
func (p *Physics) SetLinearVelocity(e ecs.Entity, linear geom.Vec3) error {
	return toBody(p, e, (*engine.World).SetLinearVelocity, linear)
}

// SetAngularVelocity is [Physics.SetLinearVelocity] for Velocity.Angular.
func (p *Physics) SetAngularVelocity(e ecs.Entity, angular geom.Vec3) error {
	return toBody(p, e, (*engine.World).SetAngularVelocity, angular)
}

// SetRigidBody changes a body's type, mass, damping or locks, as a write to its RigidBody does.
func (p *Physics) SetRigidBody(e ecs.Entity, r components.RigidBody) error {
	return toBody(p, e, (*engine.World).SetRigidBody, r)
}

// SetCollider changes a body's shape, material or filter, as a write to its Collider does.
func (p *Physics) SetCollider(e ecs.Entity, c components.Collider) error {
	return toBody(p, e, (*engine.World).SetCollider, c)
}
