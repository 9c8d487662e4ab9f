package hull

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

func randomUnit(rng *rand.Rand) geom.Vec3 {
	return geom.V(float32(rng.NormFloat64()), float32(rng.NormFloat64()), float32(rng.NormFloat64())).Normalize()
}

func sample(n int, point func(i int) geom.Vec3) []geom.Vec3 {
	points := make([]geom.Vec3, n)
	for i := range points {
		points[i] = point(i)
	}
	return points
}

func onSphere(rng *rand.Rand, n int) []geom.Vec3 {
	return sample(n, func(int) geom.Vec3 { return randomUnit(rng) })
}

func onCircle(i, n int, y float32) geom.Vec3 {
	sin, cos := geom.SinCos(2 * math.Pi * float32(i) / float32(n))
	return geom.V(cos, y, sin)
}

// place turns the points at random, then scales and moves them.
func place(rng *rand.Rand, points []geom.Vec3, scale, offset float32) []geom.Vec3 {
	pose := geom.Pose{Position: randomUnit(rng).Scale(offset), Rotation: geom.AxisAngle(randomUnit(rng), 6*rng.Float32())}
	return sample(len(points), func(i int) geom.Vec3 { return pose.Apply(points[i].Scale(scale)) })
}

// check compares a hull with its cloud by brute force, on a sample if they are large.
func check(t *testing.T, points []geom.Vec3, h *Hull) {
	t.Helper()
	tolerance := 8 * newGrid(points).tolerance
	height := func(p geom.Vec3, face int) float64 {
		return vec64.From(h.Planes[face].Normal).Dot(vec64.From(p)) - float64(h.Planes[face].Offset)
	}
	for face, f := range h.Faces {
		polygon, normal := h.Polygon(face), vec64.From(h.Planes[face].Normal)
		if len(polygon) < 3 || math.Abs(normal.Length()-1) > 1e-6 {
			t.Fatalf("face %d: %d corners, normal %v", face, len(polygon), normal)
		}
		for i, p := range polygon {
			next := polygon[(i+1)%len(polygon)]
			if math.Abs(height(p, face)) > tolerance || p != h.Vertices[h.Corners[int(f.First)+i]] {
				t.Fatalf("face %d: corner %d is %g off its plane", face, i, height(p, face))
			}
			if beyond := h.Polygon(int(h.Across[int(f.First)+i])); len(beyond) < 100 &&
				(!slices.Contains(beyond, p) || !slices.Contains(beyond, next)) {
				t.Fatalf("face %d: the face across edge %d does not share it", face, i)
			}
			edge := vec64.From(next).Sub(vec64.From(p))
			chord := vec64.From(polygon[(i+2)%len(polygon)]).Sub(vec64.From(p))
			if edge.Cross(chord).Dot(normal) < -tolerance*chord.Length() {
				t.Fatalf("face %d is concave at corner %d", face, i+1)
			}
		}
	}
	if 2*len(h.Edges) != len(h.Corners) || len(slices.Compact(slices.Sorted(slices.Values(h.Corners))))-len(h.Edges)+len(h.Faces) != 2 {
		t.Fatalf("%d vertices, %d edges and %d faces are no closed surface", len(h.Vertices), len(h.Edges), len(h.Faces))
	}
	for face := 0; face < len(h.Faces); face += len(h.Faces)/100 + 1 {
		for _, p := range points {
			if height(p, face) > tolerance {
				t.Fatalf("%v is %g outside face %d, more than %g", p, height(p, face), face, tolerance)
			}
		}
		if best := h.BestFace(h.Planes[face].Normal); h.Planes[best].Normal.Dot(h.Planes[face].Normal) < 1-1e-6 {
			t.Fatalf("the best face for face %d is %d", face, best)
		}
	}
	rng := rand.New(rand.NewPCG(3, 4))
	for i := range 30 {
		dir := randomUnit(rng)
		if i%2 == 0 {
			dir = h.Planes[rng.IntN(len(h.Planes))].Normal.Scale(float32(i%4 - 1))
		}
		support := h.Vertices[h.Support(dir)]
		for _, p := range points {
			if beyond := float64(p.Sub(support).Dot(dir)); beyond > tolerance {
				t.Fatalf("%v is %g beyond the support point for %v", p, beyond, dir)
			}
		}
	}
	if volume, _, _ := h.Moments(); !(volume > 0) {
		t.Fatalf("the volume is %v", volume)
	}
}

func build(t *testing.T, points []geom.Vec3) *Hull {
	t.Helper()
	h, err := Build(points)
	if err != nil {
		t.Fatal(err)
	}
	check(t, points, h)
	return h
}

func TestAwkwardCloudsGiveConvexHulls(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for name, point := range map[string]func(i int) geom.Vec3{
		"sphere":  func(int) geom.Vec3 { return randomUnit(rng) },
		"ball":    func(int) geom.Vec3 { return randomUnit(rng).Scale(rng.Float32()) },
		"needle":  func(int) geom.Vec3 { return randomUnit(rng).Mul(geom.V(1, 0.003, 0.003)) },
		"pancake": func(int) geom.Vec3 { return randomUnit(rng).Mul(geom.V(1, 0.002, 1)) },
		"prism":   func(i int) geom.Vec3 { return onCircle(i/2, 150, float32(i%2)) },
		"cone": func(i int) geom.Vec3 {
			return onCircle(i, 300, 0).Scale(float32(min(i, 1))).Add(geom.V(0, float32(1-min(i, 1)), 0))
		},
		"rough cube": func(int) geom.Vec3 {
			return geom.V(float32(rng.IntN(4)), float32(rng.IntN(4)), float32(rng.IntN(4))).AddScaled(randomUnit(rng), 4e-5)
		},
	} {
		t.Run(name, func(t *testing.T) {
			for i := range 12 {
				points := sample(300>>(i%2*3), point)
				build(t, points)
				build(t, place(rng, points, [...]float32{1, 1e-4, 1e3}[i%3], [...]float32{100, 0, 1e5}[i%3]))
			}
		})
	}
}

func TestCubeHasSixQuads(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for round := range 200 {
		points := sample(250, func(i int) geom.Vec3 {
			return geom.V(float32(i%5), float32(i/5%5), float32(i/25%5)).AddScaled(randomUnit(rng), float32(round%2)*2e-6)
		})
		rng.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
		if round > 1 {
			points = place(rng, points, 1, float32(round%3*500))
		}
		if h := build(t, points); len(h.Vertices) != 8 || len(h.Faces) != 6 || len(h.Edges) != 12 {
			t.Fatalf("round %d: %d vertices, %d faces, %d edges", round, len(h.Vertices), len(h.Faces), len(h.Edges))
		}
	}
}

func TestPrismHasWholeCaps(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for _, n := range []int{3, 6, 16, 64, 256} {
		points := place(rng, sample(2*n, func(i int) geom.Vec3 { return onCircle(i/2, n, float32(i%2)) }), 1, 3)
		if h := build(t, points); len(h.Faces) != n+2 || len(h.Vertices) != 2*n {
			t.Errorf("%d sides: %d faces, %d vertices", n, len(h.Faces), len(h.Vertices))
		}
	}
}

func TestLargeClouds(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	build(t, onSphere(rng, 100_000))
	build(t, place(rng, sample(20_000, func(i int) geom.Vec3 { return onCircle(i/2, 10_000, float32(i%2)) }), 1, 0))
}

func TestCloudsWithoutVolumeAreRefused(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 12))
	for want, points := range map[string][]geom.Vec3{
		"at least 4": onSphere(rng, 3),
		"coincide":   make([]geom.Vec3, 9),
		"one line":   place(rng, sample(9, func(i int) geom.Vec3 { return geom.V(float32(i), 0, 0) }), 1, 100),
		"flat":       place(rng, sample(9, func(i int) geom.Vec3 { return onCircle(i, 9, 0) }), 1, 1000),
	} {
		if _, err := Build(points); err == nil || !strings.HasPrefix(err.Error(), "hull: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzHull reads each coordinate as a coarse step and a nudge, so that near ties are common.
func FuzzHull(f *testing.F) {
	f.Add([]byte("a cloud of points, six bytes to each, that has some volume"), uint8(16), uint8(0))
	f.Add([]byte("0a0b0c1d0e0f0g1h0i0j0k1l1m1n1o2p2q0r3s0t0u"), uint8(22), uint8(9))
	f.Fuzz(func(t *testing.T, data []byte, fineness, seed uint8) {
		at := func(i int) float32 {
			return float32(data[i]%4) + float32(math.Ldexp(float64(data[i+1]), -int(fineness%32)))
		}
		points := sample(len(data)/6, func(i int) geom.Vec3 { return geom.V(at(6*i), at(6*i+2), at(6*i+4)) })
		if seed > 0 {
			points = place(rand.New(rand.NewPCG(uint64(seed), 0)), points, 1, float32(seed%4*50))
		}
		if h, err := Build(points); err == nil {
			check(t, points, h)
		}
	})
}

func BenchmarkBuild(b *testing.B) {
	for _, n := range []int{32, 100_000} {
		points := onSphere(rand.New(rand.NewPCG(1, 2)), n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, err := Build(points); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

var sink int

func BenchmarkSearch(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	dirs := [1 << 14]geom.Vec3(onSphere(rng, 1<<14))
	for _, n := range []int{12, 32, 64, 1000} {
		h, err := Build(onSphere(rng, n))
		if err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint("support/", n), func(b *testing.B) {
			for i := range b.N {
				sink += h.Support(dirs[i%len(dirs)])
			}
		})
		b.Run(fmt.Sprint("face/", n), func(b *testing.B) {
			for i := range b.N {
				sink += h.BestFace(dirs[i%len(dirs)])
			}
		})
	}
}
