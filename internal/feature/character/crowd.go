package character

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

const (
	// partingSpeed is that at which characters leave each other's overlap, in m/s.
	partingSpeed = 2
	// heap is more centres than a cube as wide as a character holds, unless they overlap.
	heap = 6
)

// findHeaps marks the walkers of which too many are in one place to look at each other, since that
// would cost the square of their number. They scatter until they have thinned out.
func (s *Characters) findHeaps() {
	if len(s.walkers) < heap {
		return
	}
	s.cells = s.cells[:0]
	for i := range s.walkers {
		s.cells = append(s.cells, radix.Item{Key: s.cellOf(&s.walkers[i]), A: int32(i)})
	}
	radix.Sort(s.cells)
	for rest := s.cells; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].Key == rest[0].Key {
			count++
		}
		for _, cell := range rest[:count] {
			s.walkers[cell.A].heaped = count >= heap
		}
		rest = rest[count:]
	}
}

// cellOf hashes a walker's place in a grid of its own width, and its layers. Those that pass through
// their own kind share no cell.
func (s *Characters) cellOf(w *walker) uint64 {
	collider, radius := s.bodies.Collider(w.slot), w.of.Piece().Radius
	key := sim.Mix(uint64(collider.Layer)<<32|uint64(collider.Ignore), uint64(math.Float32bits(radius)>>23))
	if max(collider.Layer, 1)&^collider.Ignore == 0 {
		return sim.Mix(key, uint64(s.bodies.Slots[w.slot].Serial))
	}
	// The width is rounded down to a power of two, so that like sizes share a grid.
	width := 2 * float64(math.Float32frombits(math.Float32bits(radius)&^(1<<23-1)))
	for axis := range 3 {
		key = sim.Mix(key, math.Float64bits(math.Floor(float64(s.bodies.Pose(w.slot).Position.At(axis))/width)))
	}
	return key
}

// scatterOf returns a level velocity that is a walker's own. Those of many fill a disc evenly, as
// the seeds of a sunflower do.
func (s *Characters) scatterOf(w *walker) geom.Vec3 {
	const golden, silver = 0x9e3779b9, 0x6a09e668 // the fractions of φ and √2
	serial := s.bodies.Slots[w.slot].Serial
	share := func(ratio uint32) float32 { return float32(serial*ratio>>8+1) / (1 << 24) }
	sin, cos := geom.SinCos(2 * math.Pi * share(golden))
	return s.bodies.Pose(w.slot).Rotation.Rotate(geom.V(cos, 0, sin)).Scale(partingSpeed * geom.Sqrt(share(silver)))
}
