package broadphase

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// sweep is a moving box, prepared for the slab test. Its Limit is negative once the cast has stopped.
type sweep struct{ kernel.BoxCast }

// sweepSlack is the relative error allowed for in a distance: several times its four roundings.
const sweepSlack = 1.0 / (1 << 20)

func (s *sweep) start(from *geom.AABB, dir geom.Vec3, maxDistance float32) {
	inverse := geom.V(1/dir.X, 1/dir.Y, 1/dir.Z)
	s.Min, s.Max, s.Limit = from.Min, from.Max, math.MaxFloat32
	s.NearScale, s.FarScale = inverse.Scale(1-sweepSlack), inverse.Scale(1+sweepSlack)
	s.shorten(maxDistance)
	if !dir.IsFinite() || math.IsNaN(float64(maxDistance)) || !from.Overlaps(*from) {
		s.Limit = -1
	}
}

func (s *sweep) shorten(distance float32) { lower(&s.Limit, distance) }

// cheapest returns the one of some lanes that has the least value. Values must not be negative;
// those that differ only in their last three bits count as equal, and NaN as the greatest.
func cheapest(values *kernel.Lanes, lanes laneSet) int {
	best := uint32(math.MaxUint32)
	for ; lanes != 0; lanes = lanes.rest() {
		lane := lanes.first()
		value := min(math.Float32bits(values[lane])&math.MaxInt32, infinityBits)
		best = min(best, value&^(width-1)|uint32(lane))
	}
	return int(best % width)
}
