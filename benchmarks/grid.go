package benchmarks

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func jointGrid() Scene {
	return Scene{
		Name: "joint_grid", About: "a hanging net of 10,000 spheres and 19,800 ball joints (Box3D's scene)",
		Steps: 100, Bodies: 10_000,
		Config: archipelago.Config{Gravity: box3dGravity(), NoSleep: true},
	}.with(func(b *builder, bodies int) Script {
		side := root(bodies, 2)
		sphere := b.body(shape.Sphere(0.4))
		sphere.Collider.Ignore = ^uint32(0)
		var spheres []ecs.Entity
		for k := range side {
			for i := range side {
				body := sphere
				if i == 0 {
					body = static(body)
				}
				e := b.place(body, geom.V(float32(k), float32(-i), 0))
				if i > 0 {
					b.joinMidway(spheres[len(spheres)-1], e)
				}
				if k > 0 {
					b.joinMidway(spheres[len(spheres)-side], e)
				}
				spheres = append(spheres, e)
			}
		}
		return Script{Check: b.stayWithin(spheres, 1.5)}
	})
}

func (b *builder) joinMidway(first, second ecs.Entity) {
	anchor := b.position(first).Lerp(b.position(second), 0.5)
	_, err := b.Join(first, second, anchor, geom.V(1, 0, 0), components.JointDef{Type: components.Ball})
	b.note(err)
}
