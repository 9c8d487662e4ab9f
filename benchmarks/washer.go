package benchmarks

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// The drum's measures, in m.
const (
	drumPaddle     = 14
	drumInner      = 16
	drumOuter      = 18
	drumHalfLength = 10
)

func washer() Scene {
	return Scene{
		Name: "washer", About: "8,000 cubes that tumble in a kinematic drum (Box3D's scene)",
		Steps: 1000, Bodies: 8000,
		Config: archipelago.Config{Gravity: box3dGravity()},
	}.with(func(b *builder, bodies int) Script {
		b.floor(60, 0)
		drum := b.drum()
		side := root(bodies, 3)
		// More cubes than the default would not fit the drum, so they shrink.
		scale := min(1, 20/float32(side))
		half := geom.V(0.2, 0.2, 0.2).Scale(scale)
		cube := b.body(shape.Box(half))
		cubes := make([]ecs.Entity, bodies)
		for i := range cubes {
			cubes[i] = b.place(cube, lattice(geom.V(-8, 13, -8), half.Scale(4), i/(side*side), i/side%side, i%side))
		}

		leaks := leakWatch{builder: b, drum: drum, inside: append([]ecs.Entity(nil), cubes...)}
		return Script{
			BeforeStep: func(step int) error {
				if step%10 == 0 {
					leaks.look()
				}
				return nil
			},
			Check: func() (string, error) {
				leaks.look()
				_, depth := b.contacts(cubes)
				return b.verdict(leaks.count == 0 && depth < 0.05, "no cube through the wall, and 99% of contacts under 5 cm deep",
					"%d cubes through the wall, 99%% of contacts within %.1f cm", leaks.count, 100*depth)
			},
		}
	})
}

// drum adds a turning tube of 36 overlapping hulls, with four paddles.
func (b *builder) drum() ecs.Entity {
	var children []shape.Child
	sector := func(from, to int, inner, outer float32) {
		var corners []geom.Vec3
		for _, angle := range []int{from, to} {
			sin, cos := geom.SinCos(float32(float32(angle) * degree))
			for _, r := range []float32{inner, outer} {
				corners = append(corners, geom.V(r*cos, r*sin, -drumHalfLength), geom.V(r*cos, r*sin, drumHalfLength))
			}
		}
		children = append(children, b.part(shape.Hull(corners)))
	}
	for angle := 0; angle < 360; angle += 10 {
		sector(angle-1, angle+11, drumInner, drumOuter)
		if angle%90 == 0 {
			sector(angle, angle+10, drumPaddle, drumInner)
		}
	}
	drum := b.body(shape.Compound(children))
	drum.RigidBody.Type = components.Kinematic
	drum.Velocity = components.Velocity{Linear: geom.V(0.001, -0.002, 0), Angular: geom.V(0, 0, 25*degree)}
	return b.place(drum, geom.V(0, 21, 0))
}

// leakWatch tells the cubes that pass through the drum's wall from those that spill from its open
// ends. Both finish on the floor, so it has to look while they leave.
type leakWatch struct {
	*builder
	drum   ecs.Entity
	inside []ecs.Entity
	count  int
}

func (w *leakWatch) look() {
	centre := w.position(w.drum)
	kept := w.inside[:0]
	for _, cube := range w.inside {
		switch at := w.position(cube).Sub(centre); {
		case geom.Abs(at.Z) > drumHalfLength:
		case geom.V(at.X, at.Y, 0).Length() > (drumInner+drumOuter)/2:
			w.count++
		default:
			kept = append(kept, cube)
		}
	}
	w.inside = kept
}
