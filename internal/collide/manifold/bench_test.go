package manifold

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/convextest"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// poses is large enough that the branch predictor cannot learn the sequence.
const poses = 2048

// run times pairs whose caches date from a pose up to 4° and 2 cm away.
func run(b *testing.B, name string, first, second *solid.Shape, pose func(*rand.Rand, *Workspace) geom.Pose) {
	b.Run(name, func(b *testing.B) {
		r := rand.New(rand.NewPCG(1, 1))
		w := new(Workspace)
		var inputs [poses]Input
		var caches [poses]Cache
		for i := range poses {
			p, now := newPair(first, second, false), pose(r, w)
			before := turned(now, convextest.Vec(r), 4*r.Float32())
			before.Position = before.Position.AddScaled(convextest.Vec(r), 0.007)
			p.collide(w, before)
			inputs[i], caches[i] = p.in, p.cache
			inputs[i].Pose = now
		}
		var out Result
		for i := 0; b.Loop(); i++ {
			cache := caches[i%poses]
			w.Collide(&inputs[i%poses], &cache, &out)
		}
	})
}

func BenchmarkConvex(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	cube, ball, pill, pebble, boulder := box(0.25, 0.25, 0.25), sphere(0.25), capsule(0.15, 0.2), rock(r, 12, 0.3), rock(r, 32, 2)
	drum := cylinder(0.25, 0.25)
	for _, c := range []struct {
		name string
		a, b *solid.Shape
	}{
		{"sphere-sphere", ball, ball}, {"capsule-capsule", pill, pill}, {"box-sphere", cube, ball},
		{"box-capsule", cube, pill}, {"box-box", cube, cube}, {"hull12-sphere", pebble, ball},
		{"hull12-capsule", pebble, pill}, {"box-hull12", cube, pebble}, {"hull12-hull12", pebble, pebble},
		{"hull32-hull32", boulder, boulder}, {"cylinder-box", drum, cube}, {"cylinder-cylinder", drum, drum},
	} {
		run(b, c.name+"/touching", c.a, c.b, func(r *rand.Rand, w *Workspace) geom.Pose {
			return w.poseAtGap(r, c.a, c.b, 0.005-0.02*r.Float32())
		})
		run(b, c.name+"/apart", c.a, c.b, func(r *rand.Rand, w *Workspace) geom.Pose {
			return w.poseAtGap(r, c.a, c.b, (0.2+0.3*r.Float32())*c.b.Reach())
		})
	}
	run(b, "box-box/stacked", cube, cube, func(r *rand.Rand, _ *Workspace) geom.Pose {
		return turned(turned(at(0.3*r.Float32(), 0.499, 0.3*r.Float32()), up, 90*r.Float32()), convextest.Vec(r), 0.02)
	})
}

func BenchmarkMesh(b *testing.B) {
	hills := grid(40, 3, func(x, z float32) float32 { return float32(5 * math.Sin(float64(x)/6) * math.Cos(float64(z)/6)) })
	pyramid := must(solid.NewHull([]geom.Vec3{{Y: 1}, {X: 1}, {X: -1}, {Z: 1}, {Z: -1}}))
	for _, c := range []named{{"sphere", sphere(0.5)}, {"capsule", capsule(0.5, 0.75)}, {"box", box(0.5, 0.75, 1)}, {"hull5", pyramid}} {
		run(b, c.name, hills, c.shape, func(r *rand.Rand, w *Workspace) geom.Pose {
			pose := geom.Pose{Position: geom.V(100*r.Float32()-50, 7, 100*r.Float32()-50), Rotation: randomRotation(r)}
			for p := newPair(hills, c.shape, false); len(p.collide(w, pose)) == 0; {
				pose.Position.Y -= p.out.Gap + 0.03
			}
			return pose
		})
	}
}
