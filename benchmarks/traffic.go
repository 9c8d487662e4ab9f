package benchmarks

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func traffic() Scene {
	const spacing, cell, cruise = 24, 3, 6
	return Scene{
		Name: "traffic", About: "500 cars with engines that drive in circles over mesh hills, among 500 crates",
		Steps: 600, Bodies: 1000,
	}.with(func(b *builder, bodies int) Script {
		cars := make([]ecs.Entity, max(bodies/2, 1))
		side := root(len(cars), 2)
		cells, height := (side+2)*spacing/cell, hills(0.6)
		mesh := static(b.body(shape.Mesh(terrain(cells, cells, cell, height))))
		aboveGround := b.above(b.place(mesh, geom.Vec3{}), mesh.Collider.Shape)

		chassis, crate := b.box(0.85, 0.25, 1.9), b.box(0.4, 0.4, 0.4)
		chassis.RigidBody.Mass, crate.RigidBody.Mass = 1200, 20
		def := components.Car(geom.V(0.8, -0.35, 1.3), 0.33, 1200)
		for i := range def.Wheels {
			def.Wheels[i].Width = 0
		}
		over := func(x, z int, by float32) geom.Vec3 {
			return geom.V(float32(x*cell), float32(height(x, z))+by, float32(z*cell))
		}
		for i := range cars {
			x, z := (1+i%side)*spacing/cell, (1+i/side)*spacing/cell
			cars[i] = b.place(chassis, over(x, z, 0.9))
			b.note(b.SetVehicle(cars[i], def))
			b.place(crate, over(x+2+i%3, z+2, 0.5))
		}
		return Script{
			BeforeStep: func(int) error {
				for _, e := range cars {
					state, _ := b.Vehicle(e)
					b.note(b.Drive(e, components.Controls{Throttle: max(0, min(cruise-state.Speed, 0.6)), Steer: 0.6}))
				}
				return b.err
			},
			Check: func() (string, error) {
				overturned, speed := 0, float32(0)
				for _, e := range cars {
					if b.Transform(e).Rotation.Rotate(geom.V(0, 1, 0)).Y < 0.5 {
						overturned++
					}
					speed += b.Velocity(e).Linear.Length() / float32(len(cars))
				}
				sunk := len(cars) - b.count(cars, func(at geom.Vec3) bool { return aboveGround(at.Sub(geom.V(0, 0.3, 0))) })
				return b.verdict(overturned+sunk == 0 && speed > cruise/2, "all to drive on, upright and above the ground",
					"%d of %d cars overturned and %d sunk, at a mean of %.1f m/s", overturned, len(cars), sunk, speed)
			},
		}
	})
}
