package main

import (
	"errors"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// input is what a player does in one step. Whole numbers mean the same on every machine.
type input struct {
	x, z int
	fire bool
}

// game is two balls that roll about and shoot at a stack of crates.
type game struct {
	players [2]ecs.Entity
	// shots is the only part that changes, and so must be rolled back with the physics.
	shots []ecs.Entity
	ball  components.Collider
}

const maxShots = 3

func (g *game) build(physics *archipelago.Physics) error {
	var problems []error
	collider := func(s *shape.Shape, err error) components.Collider {
		id, addErr := physics.AddShape(s)
		problems = append(problems, err, addErr)
		return components.Collider{Shape: id}
	}
	spawn := func(c components.Collider, t components.BodyType, at geom.Vec3) ecs.Entity {
		e, err := physics.Spawn(archipelago.Body{Transform: components.Transform{Position: at}, RigidBody: components.RigidBody{Type: t}, Collider: c})
		problems = append(problems, err)
		return e
	}
	spawn(collider(shape.Box(geom.V(50, 1, 50))), components.Static, geom.V(0, -1, 0))
	crate := collider(shape.Box(geom.V(0.5, 0.5, 0.5)))
	for i := range 12 {
		spawn(crate, components.Dynamic, geom.V(0, float32(i/4)+0.5, float32(i%4)-1.5))
	}
	g.ball = collider(shape.Sphere(0.4))
	g.players[0] = spawn(g.ball, components.Dynamic, geom.V(-5, 0.4, 0))
	g.players[1] = spawn(g.ball, components.Dynamic, geom.V(5, 0.4, 0))
	return errors.Join(problems...)
}

// step applies the inputs in the players' order, whichever of them arrived first.
func (g *game) step(physics *archipelago.Physics, inputs [2]input) error {
	for player, in := range inputs {
		if err := physics.AddImpulse(g.players[player], geom.V(float32(200*in.x), 0, float32(200*in.z))); err != nil {
			return err
		}
		if in.fire {
			if err := g.fire(physics, physics.Transform(g.players[player]).Position); err != nil {
				return err
			}
		}
	}
	return physics.Step()
}

// fire shoots at the stack, and takes the oldest shot away.
func (g *game) fire(physics *archipelago.Physics, from geom.Vec3) error {
	shot, err := physics.Spawn(archipelago.Body{
		Transform: components.Transform{Position: from.Add(geom.V(0, 1, 0))},
		Velocity:  components.Velocity{Linear: from.Normalize().Scale(-20)},
		Collider:  g.ball,
	})
	if err != nil {
		return err
	}
	if g.shots = append(g.shots, shot); len(g.shots) > maxShots {
		err, g.shots = physics.Remove(g.shots[0]), g.shots[1:]
	}
	return err
}
