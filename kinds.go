package archipelago

import (
	"reflect"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/feature/character"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/mirror"
	"github.com/archipelago-physics/archipelago/internal/mirror/joints"
	"github.com/archipelago-physics/archipelago/internal/mirror/scan"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// This file says how each kind of thing looks in components. The trackers call the engine only for
// IDs that they know to be good, so a removal has no error.

func column[T any](p *Physics, id *ecs.ID) scan.Column {
	c := scan.ColumnOf[T](p.world)
	*id = c.ID
	return c
}

func (p *Physics) trackBodies() {
	w, ids := p.world, &p.ids
	transform, velocity := column[components.Transform](p, &ids.transform), column[components.Velocity](p, &ids.velocity)
	transform.Moves, velocity.Moves = true, true
	// read fills in a body, whose velocity stays if the entity has none.
	read := func(e ecs.Entity, b Body) Body {
		b.Transform = *mirror.Get[components.Transform](w, e, ids.transform)
		b.RigidBody, b.Collider = *mirror.Get[components.RigidBody](w, e, ids.rigid), *mirror.Get[components.Collider](w, e, ids.collider)
		if v := mirror.Get[components.Velocity](w, e, ids.velocity); v != nil {
			b.Velocity = *v
		}
		return b
	}
	p.bodies = p.mirror.Track(mirror.Kind{
		Table:    &p.view.Bodies,
		Required: []scan.Column{transform, column[components.RigidBody](p, &ids.rigid), column[components.Collider](p, &ids.collider)},
		Optional: []scan.Column{velocity},
		Shared:   1,
		Exempt:   p.view.Bodies.NoScan,
		Admit: func(e ecs.Entity) (body.ID, error) {
			id, err := p.engine.Spawn(read(e, Body{}))
			return body.ID(id), mirror.Cause(err)
		},
		Drop: func(id body.ID) { _ = p.engine.Remove(BodyID(id)) },
		Take: func(e ecs.Entity, id body.ID) error {
			shown, _ := p.engine.Body(BodyID(id))
			if b := read(e, shown); b != shown {
				return mirror.Cause(p.engine.Write(BodyID(id), b))
			}
			return nil
		},
		Show: func(e ecs.Entity, id body.ID) {
			b := p.view.Bodies.Find(id)
			*mirror.Get[components.Transform](w, e, ids.transform) = b.Transform
			*mirror.Get[components.RigidBody](w, e, ids.rigid), *mirror.Get[components.Collider](w, e, ids.collider) = b.RigidBody, b.Collider
			if v := mirror.Get[components.Velocity](w, e, ids.velocity); v != nil {
				*v = p.view.Bodies.Velocity(b)
			}
		},
	})
	p.view.Bodies.Components = func(tag uint64) (*components.Transform, *components.Velocity) {
		e := mirror.Entity(tag)
		if p.bodies.Publishing(e); !w.Alive(e) {
			return nil, nil
		}
		return mirror.Get[components.Transform](w, e, ids.transform), mirror.Get[components.Velocity](w, e, ids.velocity)
	}
}

func (p *Physics) trackJoints() {
	// A world that is too full for the axes' type can have all the rest.
	p.joints = joints.Track(&p.mirror, p.engine, joint.RecordsOf(p.view), p.bodies, func() bool {
		return checkRoomForComponents(p.world, reflect.TypeFor[components.JointAxes](), reflect.TypeFor[components.Character]()) == nil
	})
}

func (p *Physics) trackCharacters() {
	component := func(e ecs.Entity) *components.Character {
		return mirror.Get[components.Character](p.world, e, p.ids.character)
	}
	p.characters = p.mirror.Track(mirror.Kind{
		Table:    character.RecordsOf(p.view),
		Required: []scan.Column{column[components.Character](p, &p.ids.character)},
		OnBody:   true,
		Admit: func(e ecs.Entity) (body.ID, error) {
			id := p.bodies.Find(e)
			if id == 0 {
				return 0, errIncomplete
			}
			if err := p.engine.SetCharacter(BodyID(id), *component(e)); err != nil {
				return 0, mirror.Cause(err)
			}
			return id, nil
		},
		Drop: func(id body.ID) { _ = p.engine.RemoveCharacter(BodyID(id)) },
		Take: func(e ecs.Entity, id body.ID) error {
			if shown, _ := p.engine.Character(BodyID(id)); *component(e) != shown {
				return mirror.Cause(p.engine.SetCharacter(BodyID(id), *component(e)))
			}
			return nil
		},
		Show: func(e ecs.Entity, id body.ID) { *component(e), _ = p.engine.Character(BodyID(id)) },
	})
}
