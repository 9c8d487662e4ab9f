package benchmarks

import (
	"math"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func convexPile() Scene {
	const side, fullSize = 8, 5120
	return Scene{
		Name: "convex_pile", About: "a tower of 5,120 hulls of 32 points that falls into a heap (Box3D's scene)",
		Steps: 500, Bodies: fullSize,
		Config: archipelago.Config{Gravity: box3dGravity()},
	}.with(func(b *builder, bodies int) Script {
		b.floor(250, 0)
		var points []geom.Vec3
		for r := random(42); len(points) < 32; {
			if v := geom.V(r.lowBits(), r.lowBits(), r.lowBits()); v.Length() <= 0.5 {
				points = append(points, v.Normalize().Scale(2))
			}
		}
		rock := b.body(shape.Hull(points))
		rocks := make([]ecs.Entity, bodies)
		for i := range rocks {
			rocks[i] = b.place(rock, lattice(geom.V(-16, 2, -16), geom.V(4, 4, 4), i%side, i/(side*side), i/side%side))
		}
		return Script{Check: func() (string, error) {
			sum, lowest := 0.0, math.Inf(1)
			for _, e := range rocks {
				y := float64(b.position(e).Y)
				sum, lowest = sum+y, min(lowest, y)
			}
			mean := sum / float64(bodies)
			// The height of the heap is known only for the full size.
			heaped := bodies != fullSize || mean >= 7 && mean <= 7.9
			return b.verdict(heaped && lowest >= 1.3, "a mean height of 7.0 to 7.9 m, and none below 1.3 m",
				"mean height %.2f m, lowest %.2f m", mean, lowest)
		}}
	})
}

func convexVsMesh() Scene {
	return Scene{
		Name: "convex_vs_mesh", About: "1,764 mixed bodies that bounce on hills of 20,000 triangles (Jolt's scene)",
		Steps: 500,
	}.with(func(b *builder, _ int) Script {
		bouncy := b.material(components.Material{Friction: 0.5, Restitution: 0.6})
		ground := static(b.body(shape.Mesh(terrain(100, 100, 3, hills(5)))))
		ground.Collider.Material = bouncy
		b.place(ground, geom.V(-150, 5, -150))

		kinds := []archipelago.Body{
			b.box(0.5, 0.75, 1),
			b.body(shape.Sphere(0.5)),
			b.body(shape.Capsule(0.5, 0.75)),
			b.body(shape.Hull([]geom.Vec3{{Y: 1}, {X: 1}, {X: -1}, {Z: 1}, {Z: -1}})),
		}
		var bodies []ecs.Entity
		for x := -10; x <= 10; x++ {
			for y, kind := range kinds {
				kind.Collider.Material = bouncy
				for z := -10; z <= 10; z++ {
					bodies = append(bodies, b.place(damped(kind), lattice(geom.V(0, 15, 0), geom.V(7.5, 2, 7.5), x, y, z)))
				}
			}
		}
		return Script{Check: b.restOnMesh(bodies)}
	})
}

// restOnMesh returns a check that the bodies neither fell through the ground nor sank into anything.
func (b *builder) restOnMesh(bodies []ecs.Entity) func() (string, error) {
	return func() (string, error) {
		fallen := b.fallenThrough(bodies)
		_, depth := b.contacts(bodies)
		return b.verdict(fallen == 0 && depth < 0.03, "none through the mesh, and 99% of contacts under 3 cm deep",
			"%d bodies through the mesh, 99%% of contacts within %.1f cm", fallen, 100*depth)
	}
}
