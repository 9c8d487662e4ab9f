package benchmarks

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func largeWorld() Scene {
	const drops, dropEvery = 99, 5
	return Scene{
		Name: "large_world", About: "a few spheres dropped on a million static tiles (Box3D's scene)",
		Steps: 500, Bodies: 1_000_000,
		Config: archipelago.Config{Gravity: box3dGravity()},
	}.with(func(b *builder, tiles int) Script {
		side := max(root(tiles, 2), 2)
		tile := static(b.box(5, 0.25, 5))
		tile.RigidBody.NoScan = true
		corner := float32(5 - 5*side)
		for x := range side {
			for z := range side {
				b.place(tile, lattice(geom.V(corner, 0, corner), geom.V(10, 0, 10), x, 0, z))
			}
		}

		sphere := b.body(shape.Sphere(0.5))
		apart := float32(8*side) / 10
		var offset float32
		if side >= 25 {
			// Whatever the size, the spheres land where four tiles meet.
			apart, offset = float32(side/25*20), float32(side%2*5)
		}
		spacing := geom.V(1, 0, 1).Scale(apart)
		first := geom.V(offset, 1.5, offset).AddScaled(spacing, -4.5)
		spheres := make([]ecs.Entity, 0, drops)
		return Script{
			BeforeStep: func(step int) error {
				if n := len(spheres); n < drops && step == (n+1)*dropEvery {
					spheres = append(spheres, b.place(sphere, lattice(first, spacing, n%10, 0, n/10)))
				}
				return b.err
			},
			CheckAt: 600,
			Check: func() (string, error) {
				resting := b.count(spheres, func(at geom.Vec3) bool { return geom.Abs(at.Y-0.75) <= 0.01 })
				return b.verdict(resting == drops, "every sphere at y = 0.75 ± 0.01",
					"%d of %d spheres rest on the tiles", resting, drops)
			},
		}
	})
}
