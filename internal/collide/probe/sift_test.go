package probe

import (
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

func TestSiftingDropsOnlyWhatIsNeverStruck(t *testing.T) {
	const samples = 16
	r, heights := seeded(1), make([][]float32, 20)
	for z := range heights {
		for range heights {
			heights[z] = append(heights[z], between(r, -0.05, 0.05))
		}
	}
	ground := must(solid.NewHeightfield(solid.HeightfieldDef{Heights: heights, CellX: 0.2, CellZ: 0.2}))
	var w Workspace
	var missed, dropped int
	for seed := range uint64(150) {
		r := seeded(seed)
		s, a := randomConvex(r, int(seed%5), 0.3), still(ground)
		if seed%3 == 0 {
			a.Turn = direction(r).Scale(0.05)
		}
		b := sweepFrom(s, standing(s, rotation(r), geom.Identity(), 2, 2, between(r, 0.02, 0.1)), direction(r).Scale(0.15), direction(r).Scale(0.3))
		w.targets = w.targets[:0]
		w.Stop(&a, &b, 1, 0)
		for i := range w.targets {
			least := never
			for k := range samples + 1 {
				w.pair.target = &w.targets[i]
				w.seek(float32(k)/samples, w.motion.piece)
				gap := w.pair.measure(up).gap
				if least = min(least, gap); k == 0 && gap < contactMargin && len(w.open) > 0 && !slices.Contains(w.near, int32(i)) {
					t.Fatalf("seed %d: a triangle that starts at %v is not near", seed, gap)
				}
			}
			if least > 0 {
				missed++
			}
			if !slices.Contains(w.open, int32(i)) {
				if dropped++; least < -grazeDepth/2-1e-4 {
					t.Fatalf("seed %d: a triangle was dropped that comes to %v", seed, least)
				}
			}
		}
	}
	if dropped < 500 || dropped < missed*3/4 {
		t.Errorf("%d triangles were dropped, of %d that are missed", dropped, missed)
	}
}
