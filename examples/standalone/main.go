// Standalone uses the engine with no ECS: the game keeps its own slice of things, and tags each
// body with its place there.
package main

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// thing is the game's own record. A renderer would draw it at pose.
type thing struct {
	name string
	pose components.Transform
}

type game struct {
	physics *engine.World
	things  []thing
	moved   []engine.Pose
}

func main() {
	if err := play(); err != nil {
		log.Fatal(err)
	}
}

func play() (err error) {
	var g game
	if g.physics, err = engine.New(engine.Config{}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, g.physics.Close()) }()

	err = errors.Join(
		g.add("floor", components.Static, geom.V(10, 0.5, 10), -0.5),
		g.add("crate", components.Dynamic, geom.V(0.5, 0.5, 0.5), 2),
	)
	for frame := 0; frame < 90 && err == nil; frame++ {
		err = g.frame(time.Second / 30)
	}
	fmt.Printf("the crate rests at %.2f m, and %d bodies still move\n", g.things[1].pose.Position.Y, len(g.moved))
	return err
}

func (g *game) add(name string, kind components.BodyType, halfExtents geom.Vec3, height float32) error {
	box, err := shape.Box(halfExtents)
	if err != nil {
		return err
	}
	handle, err := g.physics.AddShape(box)
	if err != nil {
		return err
	}
	pose := components.Transform{Position: geom.V(0, height, 0)}
	id, err := g.physics.Spawn(engine.Body{Transform: pose, RigidBody: components.RigidBody{Type: kind}, Collider: components.Collider{Shape: handle}})
	if err != nil {
		return err
	}
	g.things = append(g.things, thing{name, pose})
	return g.physics.SetTag(id, uint64(len(g.things)-1))
}

func (g *game) frame(elapsed time.Duration) error {
	if err := g.physics.Update(elapsed); err != nil {
		return err
	}
	g.moved = g.physics.AppendMoved(g.moved[:0])
	for _, p := range g.moved {
		g.things[p.Tag].pose = p.Transform
	}
	for _, e := range g.physics.Events() {
		if e.Kind == engine.Hit {
			fmt.Printf("%s and %s meet at %.0f m/s\n", g.things[e.TagA].name, g.things[e.TagB].name, e.Contact.Speed)
		}
	}
	return nil
}
