package benchmarks

import (
	"math"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func junkyard() Scene {
	const side, halfWidth = 21, 50
	return Scene{
		Name: "junkyard", About: "10,584 rocks in a yard, stirred by a kinematic post (Box3D's scene)",
		Steps: 500, Bodies: 24 * side * side,
		Config: archipelago.Config{Gravity: box3dGravity()},
	}.with(func(b *builder, bodies int) Script {
		b.floor(120, 0)
		alongZ, alongX := static(b.box(1, 8, halfWidth)), static(b.box(halfWidth, 8, 1))
		for _, offset := range []float32{-halfWidth, halfWidth} {
			b.place(alongZ, geom.V(offset, 7, 0))
			b.place(alongX, geom.V(0, 7, offset))
		}

		rock := b.body(shape.Hull(spiral(10, 1.5)))
		rocks := make([]ecs.Entity, bodies)
		for i := range rocks {
			rocks[i] = b.place(rock, lattice(geom.V(-40, 25, -40), geom.V(4, 4, 4), i/side%side, i/(side*side), i%side))
		}

		const orbit = 35 // m
		body := b.body(prism(16, 4, 0, 24))
		body.RigidBody.Type = components.Kinematic
		post := b.place(body, geom.V(orbit, 0, 0))
		return Script{
			BeforeStep: func(step int) error {
				sin, cos := geom.SinCos(float32(step+1) * (-0.1 * degree))
				return b.MoveKinematic(post, components.Transform{Position: geom.V(cos, 0, sin).Scale(orbit)})
			},
			Check: func() (string, error) {
				sunk := b.count(rocks, func(at geom.Vec3) bool {
					return at.Y < 0.9 && max(geom.Abs(at.X), geom.Abs(at.Z)) < halfWidth
				})
				return b.verdict(sunk == 0, "no rock below y = 0.9 inside the walls", "%d of %d rocks below y = 0.9", sunk, bodies)
			},
		}
	})
}

// spiral returns the points of a Fibonacci lattice on a sphere.
func spiral(count int, radius float32) []geom.Vec3 {
	points := make([]geom.Vec3, count)
	for i := range points {
		z := 1 - float32(2*i+1)/float32(count)
		across := geom.Sqrt(1 - float32(z*z))
		sin, cos := geom.SinCos(float32(i) * (2 * math.Pi / math.Phi))
		points[i] = geom.V(across*cos, across*sin, z).Scale(radius)
	}
	return points
}
