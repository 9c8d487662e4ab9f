// Threaded runs physics on its own goroutine. A hook keeps a drone hovering, and the game's loop
// reads events and casts rays while the steps run.
package main

import (
	"fmt"
	"log"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

const droneMass, hoverHeight = 2, 3 // kg, m

var down = geom.V(0, -1, 0)

// hover runs on the physics thread before every step, so it uses only the tick.
func hover(t *archipelago.Tick, drone archipelago.BodyID) {
	b, ok := t.Body(drone)
	if !ok {
		return
	}
	ground := must(t.Raycast(archipelago.Ray{Origin: b.Transform.Position, Direction: down, Length: 50}, archipelago.Filter{Exclude: drone}))
	if ground.Found {
		climb := 9.81 + 25*(hoverHeight-ground.Distance) - 10*b.Velocity.Linear.Y
		check(t.AddForce(drone, geom.V(0, droneMass*climb, 0)))
	}
}

func main() {
	world := ecs.NewWorld()
	var drone archipelago.BodyID // set before the first update, and only read after it
	phys := must(archipelago.New(&world, archipelago.Config{Threaded: true, Hook: func(t *archipelago.Tick) { hover(t, drone) }}))

	slab := must(phys.AddShape(must(shape.Box(geom.V(10, 0.5, 10)))))
	ball := must(phys.AddShape(must(shape.Sphere(0.25))))
	spawn := func(at geom.Vec3, r components.RigidBody, s components.ShapeID) ecs.Entity {
		return must(phys.Spawn(archipelago.Body{Transform: components.Transform{Position: at}, RigidBody: r, Collider: components.Collider{Shape: s}}))
	}
	spawn(geom.V(0, -0.5, 0), components.RigidBody{Type: components.Static}, slab)
	drone = must(phys.ID(spawn(geom.V(0, 1, 0), components.RigidBody{Mass: droneMass}, ball)))
	vase := spawn(geom.V(4, 2, 0), components.RigidBody{}, ball)

	// A game passes the frame's real time. This one has nothing to draw, so its clock runs fast.
	const frame = time.Second / 144
	for phys.Steps() < 180 {
		check(phys.Update(frame))
		for _, e := range phys.Events() {
			if e.Kind == archipelago.Hit && (e.A == vase || e.B == vase) && world.Alive(vase) {
				fmt.Printf("the vase breaks at %.0f m/s\n", e.Contact.Speed)
				world.RemoveEntity(vase)
			}
		}
		time.Sleep(frame / 100)
	}

	hit := must(phys.Raycast(archipelago.Ray{Origin: geom.V(0, 10, 0), Direction: down, Length: 50}, archipelago.Filter{}))
	fmt.Printf("the drone hovers at %.1f m\n", phys.Interpolated(hit.Entity).Position.Y)
	check(phys.Close())
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
