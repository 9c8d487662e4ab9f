package gjk_test

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/gjk"
)

// globe is a shape of the caller's own: all that it needs is a Support method.
type globe struct {
	center geom.Vec3
	radius float32
}

func (g *globe) Support(dir geom.Vec3) geom.Vec3 { return g.center.AddScaled(dir, g.radius) }

func ExampleDistance() {
	gap := gjk.Distance(&globe{radius: 1}, &globe{geom.V(3, 4, 0), 2}, geom.Vec3{})
	fmt.Printf("%.2f m\n", gap.Distance)
	// Output: 2.00 m
}
