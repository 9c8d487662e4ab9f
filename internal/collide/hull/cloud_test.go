package hull

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
)

func TestCloudsAgreeWithAScan(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 0))
	random := func() geom.Vec3 {
		return geom.V(float32(r.NormFloat64()), float32(r.NormFloat64()), float32(r.NormFloat64()))
	}
	// Whole coordinates make ties.
	whole := func() geom.Vec3 { return geom.V(float32(r.IntN(5)-2), float32(r.IntN(5)-2), float32(r.IntN(5)-2)) }
	for count := 1; count <= 3*blockSize+1; count++ {
		for _, vector := range []func() geom.Vec3{random, whole} {
			points := make([]geom.Vec3, count)
			for i := range points {
				points[i] = vector()
			}
			c := newCloud(count, func(i int) geom.Vec3 { return points[i] })
			for range 50 {
				dir, want := vector(), 0
				for i, p := range points {
					if p.Dot(dir) > points[want].Dot(dir) {
						want = i
					}
				}
				if got := c.farthest(dir); got != want {
					t.Fatalf("of %d points, number %d is farthest along %v, want %d", count, got, dir, want)
				}
			}
			m := geom.Mat3{X: vector(), Y: vector(), Z: vector()}
			want := geom.AABB{Min: m.MulVec(points[0]), Max: m.MulVec(points[0])}
			for _, p := range points[:min(count, blockSize)] {
				want = want.Union(geom.AABB{Min: m.MulVec(p), Max: m.MulVec(p)})
			}
			if got := c.bounds(&m); got != want {
				t.Fatalf("%d points have the bounds %v, want %v", count, got, want)
			}
		}
	}
}

func TestAnyDirectionFindsSomething(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, count := range []int{5, 12, 40, 100} {
		h, err := Build(onSphere(rand.New(rand.NewPCG(1, 2)), count))
		if err != nil {
			t.Fatal(err)
		}
		for _, dir := range []geom.Vec3{{}, {X: nan}, {Y: inf}, {X: inf, Y: -inf}, {Z: 1e-40}} {
			if vertex, face := h.Support(dir), h.BestFace(dir); vertex >= len(h.Vertices) || face >= len(h.Planes) {
				t.Errorf("%d points: along %v, vertex %d and face %d", count, dir, vertex, face)
			}
		}
	}
}
