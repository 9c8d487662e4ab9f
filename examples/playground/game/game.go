// Package game is the playground's physics and rules. It imports nothing that draws, so its tests need no screen.
package game

import (
	"errors"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// Input is what the player does in one frame.
type Input struct {
	Move            geom.Vec3 // on foot: a level direction in the world, no longer than 1
	Throttle, Steer float32   // in the car: −1 to 1, forwards and to the left
	Handbrake       bool
	// These are true only in the frame of the press.
	Jump, Use, Throw, Reset bool
}

// Kind is what a thing is. How that looks is up to the renderer.
type Kind uint8

// The kinds of thing that move.
const (
	Crate Kind = iota
	Ball
	Cup
	Lift
	Plank
	Car
)

// Thing is the component of a body that is drawn.
type Thing struct {
	Kind  Kind
	Shape components.ShapeID
	Home  components.Transform // where it starts, and where Reset returns it
}

// Game is a running level. Its exported fields are for reading.
type Game struct {
	Physics  *archipelago.Physics
	Level    Level
	Player   Player
	Car      ecs.Entity
	Lift     ecs.Entity
	Planks   []ecs.Entity // of the bridge, in order
	Curtains [2]ecs.Entity
	Done     [len(Goals)]bool
	Time     time.Duration

	world  ecs.World
	things things
	pushes map[ecs.Entity]geom.Vec3 // where each crate was when the player met it
}

// New builds the level and starts the physics thread.
func New() (*Game, error) {
	g := &Game{world: ecs.NewWorld(), Level: newLevel(), pushes: map[ecs.Entity]geom.Vec3{}}
	var err error
	if g.Physics, err = archipelago.New(&g.world, archipelago.Config{Threaded: true}); err != nil {
		return nil, err
	}
	g.things = newThings(&g.world)
	if err := g.build(); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	return g, nil
}

// Close stops the physics thread.
func (g *Game) Close() error { return g.Physics.Close() }

// Update plays one frame, of any length. It starts the steps that are due, and they run while the frame is drawn.
func (g *Game) Update(frame time.Duration, in Input) error {
	g.Time += frame
	var err error
	switch {
	case in.Reset:
		err = g.reset()
	case g.Physics.Transform(g.Avatar()).Position.Y < SeaLevel+0.2:
		err = g.respawn()
	case g.Player.Driving:
		err = g.drive(in)
	default:
		err = g.walk(float32(frame.Seconds()), in)
	}
	err = errors.Join(err, g.Physics.Update(frame))
	g.score()
	return err
}

// Avatar returns the body that the player steers.
func (g *Game) Avatar() ecs.Entity {
	if g.Player.Driving {
		return g.Car
	}
	return g.Player.Entity
}

// Heading returns where the avatar faces, in rad from +Z towards +X.
func (g *Game) Heading() float32 {
	nose := g.Physics.Interpolated(g.Avatar()).Rotation.Rotate(forward)
	return geom.Atan2(nose.X, nose.Z)
}

// Sight returns how far a camera can back away from a point, up to limit, before it meets the level.
func (g *Game) Sight(from, direction geom.Vec3, limit float32) float32 {
	ray := archipelago.Ray{Origin: from, Direction: direction, Length: limit}
	if hit, err := g.Physics.Raycast(ray, archipelago.Filter{SkipDynamic: true, SkipKinematic: true}); err == nil && hit.Found {
		return hit.Distance
	}
	return limit
}

// reset puts the player and all that is loose back where they began.
func (g *Game) reset() error {
	err := g.respawn()
	for e, thing := range g.Things {
		if thing.Kind == Crate || thing.Kind == Ball || thing.Kind == Cup || thing.Kind == Car {
			err = errors.Join(err, g.place(e, thing.Home))
		}
	}
	return err
}

func (g *Game) place(e ecs.Entity, at components.Transform) error {
	return errors.Join(g.Physics.Teleport(e, at), g.Physics.SetVelocity(e, components.Velocity{}))
}
