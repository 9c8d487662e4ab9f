package game

import (
	"cmp"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// builder keeps the first error, so that building reads as a list. The engine refuses whatever
// follows from a failed call, and nothing panics.
type builder struct {
	*Game
	err error
}

func (g *Game) build() error {
	b := builder{Game: g}
	b.ground()
	b.props()
	b.lift()
	b.bridge()
	b.curtain()
	b.car()
	b.Player.collider = b.collider(shape.Capsule(playerRadius, PlayerHeight/2-playerRadius))
	b.Player.checkpoint = geom.V(0, 0, -7)
	b.check(g.respawn())
	return b.err
}

func (b *builder) check(err error) { b.err = cmp.Or(b.err, err) }

func (b *builder) entity(e ecs.Entity, err error) ecs.Entity {
	b.check(err)
	return e
}

func (b *builder) collider(s *shape.Shape, err error) components.Collider {
	b.check(err)
	id, err := b.Physics.AddShape(s)
	b.check(err)
	return components.Collider{Shape: id}
}

func (b *builder) spawn(at geom.Vec3, body components.RigidBody, collider components.Collider) ecs.Entity {
	return b.entity(b.Physics.Spawn(archipelago.Body{Transform: components.Transform{Position: at}, RigidBody: body, Collider: collider}))
}

// thing spawns a body, and adds the game's own component to its entity.
func (b *builder) thing(kind Kind, at geom.Vec3, body components.RigidBody, collider components.Collider) ecs.Entity {
	e := b.spawn(at, body, collider)
	if b.err == nil {
		b.world.Add(e, b.things.ID())
		*b.things.Get(e) = Thing{kind, collider.Shape, b.Physics.Transform(e)}
	}
	return e
}

func (b *builder) ground() {
	static := components.RigidBody{Type: components.Static}
	b.spawn(geom.Vec3{}, static, b.collider(b.Level.mesh()))
	sea := b.collider(shape.Plane(), nil)
	sea.Sensor = true
	b.check(b.Physics.SetFluid(b.spawn(geom.V(0, SeaLevel, 0), static, sea), components.Fluid{Density: 1000, Drag: 3}))
}
