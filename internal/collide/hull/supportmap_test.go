package hull

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
)

func TestSupportMapAgreesWithScan(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 0))
	random := func() geom.Vec3 {
		return geom.V(float32(r.NormFloat64()), float32(r.NormFloat64()), float32(r.NormFloat64()))
	}
	// Whole coordinates make ties, and directions on the cells' borders.
	whole := func() geom.Vec3 { return geom.V(float32(r.IntN(9)-4), float32(r.IntN(9)-4), float32(r.IntN(9)-4)) }
	clouds := []func() geom.Vec3{
		func() geom.Vec3 { return random().Normalize() },
		func() geom.Vec3 { return random().Mul(geom.V(50, 0.1, 2)) },
		func() geom.Vec3 { return random().Normalize().Add(geom.V(300, -20, 0)) },
		whole,
	}
	for kind, cloud := range clouds {
		listed, tried := 0, 0
		for count := 10; count <= climbAbove; count += 2 {
			points := make([]geom.Vec3, count)
			for i := range points {
				points[i] = cloud()
			}
			h, err := Build(points)
			if err != nil {
				t.Fatal(err)
			}
			dirs := []geom.Vec3{{}, {X: float32(math.NaN())}, {Y: float32(math.Inf(1))}, {Z: 1e-40}}
			for range 500 {
				dirs = append(dirs, random(), whole(), h.Planes[r.IntN(len(h.Planes))].Normal)
			}
			for _, dir := range dirs {
				if got, want := h.Support(dir), h.scanVertices(dir); got != want {
					t.Fatalf("cloud %d of %d: vertex %d along %v, want %d", kind, count, got, dir, want)
				}
				if got, want := h.BestFace(dir), h.scanFaces(dir); got != want {
					t.Fatalf("cloud %d of %d: face %d along %v, want %d", kind, count, got, dir, want)
				}
				if tried++; h.toVertex.cell(dir) != nil && h.toFace.cell(dir) != nil {
					listed++
				}
			}
		}
		if kind == 0 && listed < tried*3/4 {
			t.Errorf("only %d of %d searches of round hulls had a shortlist", listed, tried)
		}
	}
}
