package benchmarks

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func highSpeed() Scene {
	const halfWidth, halfThickness = 50, 0.2 // m
	return Scene{
		Name: "high_speed", About: "5,000 swept bodies that bounce about a room at 250 m/s (Jolt's scene)",
		Steps: 500, Bodies: 5000,
		Config: archipelago.Config{MaxSpeed: 500},
	}.with(func(b *builder, bodies int) Script {
		elastic := b.material(components.Material{Friction: 1, Restitution: 1})
		const outer = halfWidth + 2*halfThickness
		for _, axis := range []geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
			wall := static(b.body(shape.Box(geom.V(1, 1, 1).Sub(axis).Scale(outer).AddScaled(axis, halfThickness))))
			wall.Collider.Material = elastic
			b.place(wall, axis.Scale(-halfWidth-halfThickness))
			b.place(wall, axis.Scale(halfWidth+halfThickness))
		}

		upright, arm := b.part(shape.Capsule(0.125, 0.5)), b.part(shape.Box(geom.V(0.5, 0.125, 0.125)))
		upright.Position.Y, arm.Position.X = 0.5, 0.5
		kinds := []archipelago.Body{
			b.body(shape.Sphere(0.5)), b.box(0.25, 0.5, 0.5), b.body(shape.Compound([]shape.Child{upright, arm})),
		}
		r := random(1)
		all := make([]ecs.Entity, bodies)
		for i := range all {
			body := damped(kinds[i%len(kinds)])
			body.RigidBody.CCD = true
			body.Collider.Material = b.material(components.Material{
				Friction: 0.75 + float32(0.25*r.signed()), Restitution: min(1, 0.95+float32(0.05*r.signed())),
			})
			body.Transform.Rotation, body.Velocity.Linear = r.rotation(), r.direction().Scale(250)
			all[i] = b.place(body, r.within(geom.V(45, 45, 45)))
		}
		return Script{Check: b.stayInRoom(all, halfWidth+halfThickness)}
	})
}
