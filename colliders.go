package archipelago

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/mirror"
	"github.com/archipelago-physics/archipelago/internal/mirror/scan"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// ColliderID names an attached collider for [Commands], and in a [Contact]. Zero stands for a body's own Collider.
type ColliderID = components.ColliderID

// AttachCollider makes an entity that is one more collider of a body. Write to its component to
// change it, and remove the entity to detach it.
func (p *Physics) AttachCollider(c components.AttachedCollider) (ecs.Entity, error) {
	if err := cmp.Or(p.enterUnlocked(), p.noColliders); err != nil {
		return ecs.Entity{}, err
	}
	id, err := p.admitCollider(&c)
	if err != nil {
		return ecs.Entity{}, fmt.Errorf("archipelago: %w", err)
	}
	return p.colliders.NewEntity(id), nil
}

// SetAttachedCollider changes an attached collider at once, as a write to its component does by the next update.
func (p *Physics) SetAttachedCollider(e ecs.Entity, offset components.Transform, c components.Collider) error {
	id, err := p.ColliderID(e)
	if err != nil {
		return err
	}
	return about(e, mirror.Cause(p.engine.SetAttachedCollider(id, offset, c)))
}

// ColliderID returns the name of an entity's attached collider.
func (p *Physics) ColliderID(e ecs.Entity) (ColliderID, error) {
	if err := cmp.Or(p.enter(), p.noColliders); err != nil {
		return 0, err
	}
	id, err := p.colliders.Sync(e)
	if err == nil && id == 0 {
		err = fmt.Errorf("%w: the entity is dead, or has no AttachedCollider", ErrNoCollider)
	}
	return ColliderID(id), about(e, err)
}

// ColliderEntity returns an attached collider's entity.
func (p *Physics) ColliderEntity(id ColliderID) (ecs.Entity, bool) {
	if p.enter() != nil || p.noColliders != nil {
		return ecs.Entity{}, false
	}
	return p.colliders.LiveEntity(body.ID(id))
}

// AttachCollider gives a body one more collider, and reserves its ID.
func (c *Commands) AttachCollider(id BodyID, offset components.Transform, def components.Collider) (ColliderID, error) {
	return c.queue().AttachCollider(id, offset, def)
}

// SetAttachedCollider replaces an attached collider's offset and properties.
func (c *Commands) SetAttachedCollider(id ColliderID, offset components.Transform, def components.Collider) error {
	return c.queue().SetAttachedCollider(id, offset, def)
}

// DetachCollider removes an attached collider and its entity.
func (c *Commands) DetachCollider(id ColliderID) error { return c.queue().DetachCollider(id) }

func (p *Physics) admitCollider(c *components.AttachedCollider) (body.ID, error) {
	owner, err := p.bodies.Sync(c.Body)
	if owner == 0 {
		return 0, fmt.Errorf("AttachedCollider.Body is %s: %w", mirror.Name(c.Body), cmp.Or(err, ErrNoBody))
	}
	p.note(c.Body, err)
	id, err := p.engine.AttachCollider(BodyID(owner), c.Offset, c.Collider)
	return body.ID(id), mirror.Cause(err)
}

func (p *Physics) trackColliders() {
	// A world that is too full for this type can have all the rest.
	p.noColliders = checkRoomForComponents(p.world,
		reflect.TypeFor[components.AttachedCollider](), reflect.TypeFor[components.Joint](), reflect.TypeFor[components.Character]())
	if p.noColliders != nil {
		return
	}
	var componentID ecs.ID
	component := func(e ecs.Entity) *components.AttachedCollider {
		return mirror.Get[components.AttachedCollider](p.world, e, componentID)
	}
	shown := func(e ecs.Entity, id body.ID) components.AttachedCollider {
		c, _ := p.engine.AttachedCollider(ColliderID(id))
		// The body may be gone, with its tag, a step before a collider that came too late for it.
		return components.AttachedCollider{Body: cmp.Or(p.entityOf(c.Body), component(e).Body), Offset: c.Offset, Collider: c.Collider}
	}
	p.colliders = p.mirror.Track(mirror.Kind{
		Table:    p.view.Colliders,
		Required: []scan.Column{column[components.AttachedCollider](p, &componentID)},
		Admit:    func(e ecs.Entity) (body.ID, error) { return p.admitCollider(component(e)) },
		Drop:     func(id body.ID) { _ = p.engine.DetachCollider(ColliderID(id)) },
		Take: func(e ecs.Entity, id body.ID) error {
			switch c, was := component(e), shown(e, id); {
			case c.Body != was.Body:
				return errors.New("AttachedCollider.Body cannot be changed: remove the collider, and attach another")
			case *c != was:
				return mirror.Cause(p.engine.SetAttachedCollider(ColliderID(id), c.Offset, c.Collider))
			}
			return nil
		},
		Show: func(e ecs.Entity, id body.ID) { *component(e) = shown(e, id) },
		Host: func(e ecs.Entity) ecs.Entity { return component(e).Body },
		Rename: func(e ecs.Entity, current func(ecs.Entity) ecs.Entity) {
			component(e).Body = current(component(e).Body)
		},
	})
}
