package benchmarks

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func characters() Scene {
	const side, turnEvery = 10, 120
	return Scene{
		Name: "characters", About: "100 characters that run over hills, steps and 100 crates (Jolt's scene)",
		Steps: 500,
	}.with(func(b *builder, _ int) Script {
		mesh := static(b.body(shape.Mesh(terrain(100, 100, 0.5, func(x, z int) float32 {
			sin, _ := geom.SinCos(0.2 * float32(x))
			_, cos := geom.SinCos(0.2 * float32(z))
			return 2 * sin * cos
		}))))
		aboveGround := b.above(b.place(mesh, geom.V(-25, 0, -25)), mesh.Collider.Shape)
		pillar := static(b.box(0.1, 2.5, 0.1))
		for i := range 10 {
			half := 4 - float32(0.4*float32(i))
			b.place(static(b.box(half, 0.15, half)), lattice(geom.V(-4, -1, 0), geom.V(0, 0.3, 0), 0, i, 0))
			b.place(pillar, lattice(geom.V(2, 1, 2), geom.V(0, 0, 0.2), 0, 0, i))
		}

		gridPoint := func(i int, y float32) geom.Vec3 {
			return lattice(geom.V(-20, y, -20), geom.V(4, 0, 4), i%side, 0, i/side)
		}
		crate, capsule := damped(b.box(0.25, 0.25, 0.25)), b.body(shape.Capsule(0.3, 0.675))
		crate.RigidBody.Mass = 1
		walkers, goals := make([]ecs.Entity, side*side), make([]geom.Vec3, side*side)
		for i := range walkers {
			b.place(crate, gridPoint(i, 5))
			walkers[i] = b.character(capsule, components.Transform{Position: gridPoint(i, 2.975)})
		}

		r := random(1)
		return Script{
			BeforeStep: func(step int) error {
				for i, e := range walkers {
					if step%turnEvery == 0 {
						goals[i] = gridPoint(r.below(side*side), 0)
					}
					way := goals[i].Sub(b.position(e))
					way.Y = 0
					b.note(b.Walk(e, way.Normalize().Scale(float32(10+i%10)/2)))
				}
				return b.err
			},
			Check: func() (string, error) {
				fallen := len(walkers) - b.count(walkers, aboveGround)
				return b.verdict(fallen == 0, "no character through the mesh", "%d of %d characters through the mesh", fallen, len(walkers))
			},
		}
	})
}
