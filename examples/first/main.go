// First drops a crate on a floor and prints where it comes to rest.
package main

import (
	"fmt"
	"log"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func main() {
	world := ecs.NewWorld()
	phys := must(archipelago.New(&world, archipelago.Config{}))

	slab := must(phys.AddShape(must(shape.Box(geom.V(10, 0.5, 10)))))
	cube := must(phys.AddShape(must(shape.Box(geom.V(0.5, 0.5, 0.5)))))
	must(phys.Spawn(archipelago.Body{
		Transform: components.Transform{Position: geom.V(0, -0.5, 0)},
		RigidBody: components.RigidBody{Type: components.Static},
		Collider:  components.Collider{Shape: slab},
	}))
	crate := must(phys.Spawn(archipelago.Body{
		Transform: components.Transform{Position: geom.V(0, 4, 0)},
		Collider:  components.Collider{Shape: cube},
	}))

	for range 120 {
		check(phys.Step())
	}
	fmt.Printf("height %.2f m, asleep: %v\n", phys.Transform(crate).Position.Y, phys.Asleep(crate))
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
