package epa_test

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/epa"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func ExampleWorkspace_Penetration() {
	cube, _ := shape.Box(geom.V(1, 1, 1))
	above, _ := shape.Transformed(cube, geom.Pose{Position: geom.V(0.2, 1.75, 0)})
	var work epa.Workspace
	overlap, ok := work.Penetration(cube, above, geom.Vec3{}, 0)
	fmt.Printf("%v: %.2f m deep, with a normal whose Y is %.0f\n", ok, overlap.Depth, overlap.Normal.Y)
	// Output: true: 0.25 m deep, with a normal whose Y is 1
}
