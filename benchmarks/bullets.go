package benchmarks

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

const roomHalfWidth = 20 // m

func bullets() Scene {
	// Bounces slow a bullet, so each is fired again this often, in steps.
	const reload = 10
	return Scene{
		Name: "bullets", About: "2,000 swept bodies at 100 to 400 m/s among 500 crates, in a closed mesh room",
		Steps: 300, Bodies: 2500,
	}.with(func(b *builder, bodies int) Script {
		b.place(static(b.body(shape.Mesh(room()))), geom.Vec3{})
		var all []ecs.Entity

		const stack = 4
		crates := bodies / 5
		side := root((crates+stack-1)/stack, 2)
		spacing := 2 * roomHalfWidth / float32(side+1)
		size := min(1, float32(spacing/2))
		crate := b.box(size/2, size/2, size/2)
		crate.RigidBody.Mass = 30
		first := geom.V(spacing-roomHalfWidth, float32(size/2)-roomHalfWidth, spacing-roomHalfWidth)
		for i := range crates {
			all = append(all, b.place(crate, lattice(first, geom.V(spacing, size, spacing), i/stack%side, i%stack, i/stack/side)))
		}

		r := random(1)
		fire := func() components.Velocity {
			return components.Velocity{Linear: r.direction().Scale(250 + float32(150*r.signed()))}
		}
		bullet := b.body(shape.Sphere(0.05))
		bullet.RigidBody = components.RigidBody{CCD: true, Mass: 0.02}
		bullet.Collider.Material = b.material(components.Material{Friction: 0.1, Restitution: 0.9})
		for range bodies - crates {
			bullet.Velocity = fire()
			all = append(all, b.place(bullet, r.within(geom.V(19, 15, 19))))
		}

		return Script{
			BeforeStep: func(step int) error {
				for i := crates + step%reload; i < len(all); i += reload {
					b.note(b.SetVelocity(all[i], fire()))
				}
				return b.err
			},
			Check: b.stayInRoom(all, roomHalfWidth),
		}
	})
}

// room returns a cube about the origin whose triangles face inwards.
func room() (mesh shape.MeshDef) {
	const cells = 10
	floor := terrain(cells, cells, 2*roomHalfWidth/cells, func(int, int) float32 { return 0 })
	for wall := range 6 {
		first := int32(len(mesh.Vertices))
		for _, v := range floor.Vertices {
			// Swapping and negating coordinates turns the floor exactly, so the walls share their edges.
			v = v.Sub(geom.V(roomHalfWidth, roomHalfWidth, roomHalfWidth))
			if wall >= 3 {
				v = geom.V(-v.X, -v.Y, v.Z)
			}
			for range wall % 3 {
				v = geom.V(v.Y, v.Z, v.X)
			}
			mesh.Vertices = append(mesh.Vertices, v)
		}
		for _, t := range floor.Triangles {
			mesh.Triangles = append(mesh.Triangles, [3]int32{first + t[0], first + t[1], first + t[2]})
		}
	}
	return mesh
}
