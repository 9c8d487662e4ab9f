// Laundry hangs a sheet in the wind, and drops a ball into a net.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// Both cloths have this many cells along a side.
const cells = 16

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer) error {
	world := ecs.NewWorld()
	phys := must(archipelago.New(&world, archipelago.Config{}))
	spawn := func(s components.ShapeID, mass float32, at geom.Vec3) ecs.Entity {
		return must(phys.Spawn(archipelago.Body{
			Transform: components.Transform{Position: at},
			RigidBody: components.RigidBody{Mass: mass, LinearDamping: 0.5},
			Collider:  components.Collider{Shape: s},
		}))
	}

	// One shape serves both.
	cloth := must(phys.AddShape(must(shape.Cloth(shape.Sheet(2, 2, cells, cells)))))
	sheet, net := spawn(cloth, 0.6, geom.V(0, 3, 1)), spawn(cloth, 1, geom.V(5, 1, 0))
	ball := spawn(must(phys.AddShape(must(shape.Sphere(0.2)))), 4, geom.V(5, 2.5, 0))
	err := phys.SetAir(sheet, components.Air{Wind: geom.V(0, 0, -3)})
	for _, peg := range []int{0, cells / 2, cells} {
		err = errors.Join(err, phys.PinVertex(sheet, peg, 0))
	}
	for _, corner := range []int{0, cells, cells * (cells + 1), cells * (cells + 2)} {
		err = errors.Join(err, phys.PinVertex(net, corner, 0))
	}

	var vertices []components.SoftVertex
	for step := 1; step <= 300 && err == nil; step++ {
		if err = phys.Step(); step%60 == 0 && err == nil {
			// A renderer would upload these, and draw them by the indices of AppendSoftFaces.
			vertices = phys.AppendSoftVertices(vertices[:0], sheet)
			hem := vertices[len(vertices)-1-cells/2].Position
			_, err = fmt.Fprintf(out, "%d s: the hem is %.1f m downwind, and the ball %.1f m up\n", step/60, -hem.Z, phys.Transform(ball).Position.Y)
		}
	}
	return errors.Join(err, phys.Close())
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
