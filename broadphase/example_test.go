package broadphase_test

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/geom"
)

func Example() {
	crate := geom.AABB{Max: geom.V(1, 1, 1)}
	var moving broadphase.Tree
	moving.Set(0, crate)
	moving.Set(1, crate.Translate(geom.V(5, 0, 0)))
	moving.Optimize()

	var static broadphase.Grid
	static.Set(2, geom.AABB{Min: geom.V(-5000, -1, -5000), Max: geom.V(5000, 0, 5000)})

	fmt.Println(moving.AppendOverlaps(nil, crate), static.AppendOverlaps(nil, crate))

	eye := geom.V(9, 0.5, 0.5)
	moving.Cast(geom.AABB{Min: eye, Max: eye}, geom.V(-1, 0, 0), 100, func(id int32) float32 {
		fmt.Println("the ray meets", id)
		return -1 // stop
	})
	// Output:
	// [0] [2]
	// the ray meets 1
}
