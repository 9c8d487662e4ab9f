package benchmarks

import (
	"testing"
	"time"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// BenchmarkShapes compares 2,000 bodies of a shape with as many cubes, over the 300 steps in which
// they fall in a heap, or one by one on the hills of a mesh.
func BenchmarkShapes(b *testing.B) {
	type maker func(*builder) (*shape.Shape, error)
	rock := func(corners int) maker {
		return func(*builder) (*shape.Shape, error) {
			points, r := make([]geom.Vec3, corners), random(3)
			for i := range points {
				points[i] = r.direction().Mul(geom.V(0.5, 0.35, 0.45))
			}
			return shape.Hull(points)
		}
	}
	scaled := func(inner maker, by geom.Vec3) maker {
		return func(b *builder) (*shape.Shape, error) { return shape.Scaled(b.part(inner(b)).Shape, by) }
	}
	ball := func(*builder) (*shape.Shape, error) { return shape.Sphere(0.4) }
	cube := func(*builder) (*shape.Shape, error) { return shape.Box(geom.V(0.35, 0.35, 0.35)) }
	fall := func(b *testing.B, build maker, onMesh bool) func() time.Duration {
		s := Scene{}.on(1).with(func(b *builder, bodies int) Script {
			body, r := b.body(build(b)), random(1)
			side, corner, spacing := 14, geom.V(0, 1.3, 0), geom.V(1.3, 1.3, 1.3)
			if onMesh {
				side, corner, spacing = 45, geom.V(8, 3, 8), geom.V(3, 3, 3)
				b.place(static(b.body(shape.Mesh(terrain(150, 150, 1, hills(1))))), geom.Vec3{})
			} else {
				b.floor(100, 0)
			}
			for i := range bodies {
				body.Transform.Rotation = r.rotation()
				b.place(body, lattice(corner, spacing, i%side, i/side/side, i/side%side))
			}
			return Script{}
		})
		s.Config.NoSleep = true
		return func() time.Duration {
			r := s.warm(b, 2000, 1)
			defer r.close()
			return r.step(300) / 300
		}
	}
	for _, c := range []struct {
		name  string
		build maker
	}{
		{"capsule", func(*builder) (*shape.Shape, error) { return shape.Capsule(0.25, 0.35) }},
		{"cylinder", func(*builder) (*shape.Shape, error) { return shape.Cylinder(0.4, 0.4) }},
		{"hull20", rock(20)}, {"hull100", rock(100)},
		{"scaled", scaled(rock(20), geom.V(1.05, 1.05, 1.05))}, {"stretched", scaled(rock(20), geom.V(1.1, 0.9, 1))},
		{"cone", func(*builder) (*shape.Shape, error) { return shape.Cone(0.4, 0.4) }},
		{"tapered", func(*builder) (*shape.Shape, error) { return shape.TaperedCapsule(0.3, 0.18, 0.3) }},
		{"ellipsoid", scaled(ball, geom.V(1, 1.4, 0.8))},
	} {
		for i, ground := range []string{"heap", "mesh"} {
			b.Run(c.name+"/"+ground, func(b *testing.B) {
				reportRatio(b, "shape", fall(b, c.build, i == 1), "cube", fall(b, cube, i == 1))
			})
		}
	}
}
