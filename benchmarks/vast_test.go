package benchmarks

import (
	"runtime"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// vast holds a heightfield of two million triangles about the origin, within 1 m of y = 0.
func vast(tb testing.TB) (*run, *builder) {
	const side = 1000
	heights, height := make([][]float32, side+1), hills(1)
	for z := range heights {
		heights[z] = make([]float32, side+1)
		for x := range heights[z] {
			heights[z][x] = height(x, z)
		}
	}
	var kept *builder
	r := Scene{}.with(func(b *builder, _ int) Script {
		ground := b.body(shape.Heightfield(shape.HeightfieldDef{Heights: heights, CellX: 1, CellZ: 1}))
		ground.RigidBody.Type = components.Kinematic // sensors pass over what is static
		b.place(ground, geom.V(-side/2, 0, -side/2))
		kept = b
		return Script{}
	}).on(1).start(tb, 0)
	r.step(1)
	return r, kept
}

func TestVastShapesTakeLittleMemory(t *testing.T) {
	const radius, mostBytes = 300, 4 << 20 // a list of the triangles in their bounds would take 100 MB
	r, b := vast(t)
	ball, slab := b.body(shape.Sphere(radius)), b.box(radius, 0.5, radius)
	up, at := geom.V(0, 1, 0), func(y float32) components.Transform { return components.Transform{Position: geom.V(0, y, 0)} }
	// sensed drops a sensor for one step, and reports whether it met the ground.
	sensed := func(body archipelago.Body, y float32, spin geom.Vec3) bool {
		body.Collider.Sensor, body.Velocity = true, components.Velocity{Linear: up.Scale(-360), Angular: spin}
		e := b.place(body, up.Scale(y))
		r.step(1)
		events := r.Events()
		r.must(r.Remove(e))
		return len(events) > 0 && events[0].Kind == archipelago.Enter
	}
	for name, finds := range map[string]func() bool{
		"overlap": func() bool {
			hits, err := r.Overlap(nil, b.Shape(ball.Collider.Shape), at(0), archipelago.Filter{})
			return err == nil && len(hits) == 1
		},
		"cast": func() bool {
			hit, err := r.ShapeCast(b.Shape(ball.Collider.Shape), at(2*radius), up.Neg(), 2*radius, archipelago.Filter{})
			return err == nil && geom.Abs(hit.Distance-radius) <= 1
		},
		"closest point": func() bool {
			hit, err := r.ClosestPoint(up.Scale(radius), 2*radius, archipelago.Filter{})
			return err == nil && geom.Abs(hit.Distance-radius) <= 1
		},
		"sensor":         func() bool { return sensed(ball, 0, geom.Vec3{}) },
		"falling sensor": func() bool { return sensed(slab, 3, geom.Vec3{}) },
		"turning sensor": func() bool { return sensed(slab, 3, up) },
		"character": func() bool {
			giant := b.character(b.body(shape.Capsule(radius, 1)), at(radius))
			r.must(r.Walk(giant, geom.V(5, 0, 0)))
			r.step(10)
			end := b.position(giant)
			r.must(r.Remove(giant))
			return end.X > 0.5 && end.Y > radius+1.5 && end.Y < radius+2.5
		},
	} {
		r.step(1)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		found := finds()
		runtime.ReadMemStats(&after)
		if r.must(b.err); !found || after.TotalAlloc-before.TotalAlloc > mostBytes {
			t.Errorf("%s: finds the ground: %v, and allocates %d bytes", name, found, after.TotalAlloc-before.TotalAlloc)
		}
	}
}

// BenchmarkVastShapes times a step with one shape of radius 300 m that moves over a heightfield.
func BenchmarkVastShapes(b *testing.B) {
	const radius = 300
	for _, name := range []string{"sensor", "character"} {
		b.Run(name, func(b *testing.B) {
			r, scene := vast(b)
			move, body := r.Walk, scene.body(shape.Capsule(radius, 1))
			var e ecs.Entity
			if name == "character" {
				e = scene.character(body, components.Transform{Position: geom.V(0, radius+2, 0)})
			} else {
				body.Collider.Sensor = true
				e, move = scene.place(body, geom.Vec3{}), r.SetLinearVelocity
			}
			b.ReportAllocs()
			for b.Loop() {
				r.must(move(e, geom.V(float32(5-r.steps/100%2*10), 0, 0)))
				r.step(1)
			}
		})
	}
}
