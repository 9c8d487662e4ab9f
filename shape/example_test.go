package shape_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func ExampleBox() {
	crate, err := shape.Box(geom.V(0.5, 0.5, 1))
	if err != nil {
		log.Fatal(err)
	}
	mass, _ := crate.Mass()
	fmt.Println(mass.Volume, "m³")

	_, err = shape.Box(geom.V(0.5, -1, 1))
	fmt.Println(err)
	// Output:
	// 2 m³
	// box: halfExtents.Y is -1: it must be between 1e-06 and 1e+07
}

func ExampleCompound() {
	ball, err := shape.Sphere(0.5)
	if err != nil {
		log.Fatal(err)
	}
	pair, err := shape.Compound([]shape.Child{{Shape: ball}, {Shape: ball, Position: geom.V(2, 0, 0)}})
	if err != nil {
		log.Fatal(err)
	}
	mass, _ := pair.Mass()
	hit, _ := pair.Raycast(geom.V(2, 3, 0), geom.V(0, -1, 0), 10)
	fmt.Println("centre", mass.Center, "child", hit.Part, "at", hit.Distance)
	// Output: centre {1 0 0} child 1 at 2.5
}

func ExampleScaled() {
	ball, err := shape.Sphere(1)
	if err != nil {
		log.Fatal(err)
	}
	egg, err := shape.Scaled(ball, geom.V(1, 2, 1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(egg.Support(geom.V(0, 1, 0)))
	// Output: {0 2 0}
}

func ExampleHeightfield() {
	slope, err := shape.Heightfield(shape.HeightfieldDef{Heights: [][]float32{{0, 1, 2}, {0, 1, 2}}, CellX: 10, CellZ: 10})
	if err != nil {
		log.Fatal(err)
	}
	hit, _ := slope.Raycast(geom.V(15, 10, 5), geom.V(0, -1, 0), 100)
	fmt.Println("the ground is at", 10-hit.Distance)
	// Output: the ground is at 1.5
}

func ExampleShape_AppendPath() {
	must := func(s *shape.Shape, err error) *shape.Shape {
		if err != nil {
			log.Fatal(err)
		}
		return s
	}
	lawn := must(shape.Heightfield(shape.HeightfieldDef{Heights: [][]float32{{0, 0, 0}, {0, 0, 0}}, CellX: 10, CellZ: 10}))
	ball := must(shape.Sphere(1))
	garden := must(shape.Compound([]shape.Child{{Shape: ball}, {Shape: lawn}}))
	street := must(shape.Compound([]shape.Child{{Shape: garden}, {Shape: ball}, {Shape: garden, Position: geom.V(100, 0, 0)}}))

	hit, _ := street.Raycast(geom.V(119, 5, 9), geom.V(0, -1, 0), 10)
	fmt.Println("part", hit.Part, "path", street.AppendPath(nil, hit.Leaf))
	// Output: part 2 path [2 1 3]
}

func ExampleReadOBJ() {
	def, err := shape.ReadOBJ(strings.NewReader("v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nf 1 2 3 4\n"))
	if err != nil {
		log.Fatal(err)
	}
	floor, err := shape.Mesh(def)
	if err != nil {
		log.Fatal(err)
	}
	hit, _ := floor.Raycast(geom.V(3, 2, 1), geom.V(0, -1, 0), 10)
	fmt.Println("triangle", hit.Part, "at", hit.Distance)
	// Output: triangle 1 at 2
}
