package main

import (
	_ "embed"
	"strings"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

//go:embed level.obj
var levelOBJ string

// level is the entities that the rules refer to.
type level struct {
	player, hinge, trigger ecs.Entity
	// crates maps each crate to its height in the stack.
	crates map[ecs.Entity]float32
}

func buildLevel(physics *archipelago.Physics) (level, error) {
	b := builder{physics: physics}
	b.rooms()
	l := level{hinge: b.door(), trigger: b.trigger(), crates: b.crates(), player: b.player()}
	return l, b.err
}

// builder keeps the first error, so that building reads as a list. The engine refuses whatever
// follows from a failed call, and nothing panics.
type builder struct {
	physics *archipelago.Physics
	err     error
}

func (b *builder) check(err error) {
	if b.err == nil {
		b.err = err
	}
}

func (b *builder) entity(e ecs.Entity, err error) ecs.Entity {
	b.check(err)
	return e
}

func (b *builder) collider(s *shape.Shape, err error) components.Collider {
	b.check(err)
	id, err := b.physics.AddShape(s)
	b.check(err)
	return components.Collider{Shape: id}
}

func (b *builder) spawn(at geom.Vec3, body components.RigidBody, collider components.Collider) ecs.Entity {
	return b.entity(b.physics.Spawn(archipelago.Body{
		Transform: components.Transform{Position: at}, RigidBody: body, Collider: collider,
	}))
}

func (b *builder) rooms() {
	mesh, err := shape.ReadOBJ(strings.NewReader(levelOBJ))
	b.check(err)
	b.spawn(geom.Vec3{}, components.RigidBody{Type: components.Static}, b.collider(shape.Mesh(mesh)))
}

// door hangs a door that swings both ways and closes itself, and returns its hinge.
func (b *builder) door() ecs.Entity {
	leaf := b.spawn(geom.V(0, 1.1, 0), components.RigidBody{Mass: 20}, b.collider(shape.Box(geom.V(0.03, 1.05, 0.58))))
	return b.entity(b.physics.Join(ecs.Entity{}, leaf, geom.V(0, 1.1, -0.58), geom.V(0, 1, 0), components.JointDef{
		Type:   components.Hinge,
		Limit:  components.Limit{Enabled: true, Min: -1.6, Max: 1.6},
		Spring: components.Spring{Hertz: 0.5, DampingRatio: 1},
	}))
}

func (b *builder) trigger() ecs.Entity {
	zone := b.collider(shape.Box(geom.V(0.5, 1, 1.5)))
	zone.Sensor = true
	return b.spawn(geom.V(4, 1.2, 0), components.RigidBody{Type: components.Static}, zone)
}

// crates stacks a pyramid across the far room.
func (b *builder) crates() map[ecs.Entity]float32 {
	const rows, size = 4, 0.5
	box := b.collider(shape.Box(geom.V(size/2, size/2, size/2)))
	crates := map[ecs.Entity]float32{}
	for row := range rows {
		for i := range rows - row {
			at := geom.V(9, float32(2*row+1)*size/2, float32(2*i+row-rows+1)*size/2)
			crates[b.spawn(at, components.RigidBody{Mass: 4}, box)] = at.Y
		}
	}
	return crates
}

func (b *builder) player() ecs.Entity {
	start := components.Transform{Position: geom.V(-3, 0.91, 0)}
	return b.entity(b.physics.SpawnCharacter(start, b.collider(shape.Capsule(0.3, 0.6)), components.Character{}))
}
