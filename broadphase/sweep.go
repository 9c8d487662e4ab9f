package broadphase

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
)

// sweep is a moving box, prepared for the slab test: along each axis it overlaps a box between the
// distances (near side − its front)/direction and (far side − its back)/direction.
//
// A zero direction makes those infinite, or NaN where the sides touch exactly. The tests pass over
// NaN, so touching counts.
type sweep struct {
	axes  [3]sweepAxis
	limit float32 // finite, so that an infinite entry is a miss; negative once the cast has stopped
}

type sweepAxis struct {
	nearRow, farRow     uint32
	front, back         float32
	nearScale, farScale float32 // 1/direction, erring towards an early entry and a late exit
}

// sweepSlack is the relative error allowed for in a distance: several times its four roundings.
const sweepSlack = 1.0 / (1 << 20)

func (s *sweep) start(from *geom.AABB, dir geom.Vec3, maxDistance float32) {
	s.axes[0].set(minX, maxX, from.Min.X, from.Max.X, dir.X)
	s.axes[1].set(minY, maxY, from.Min.Y, from.Max.Y, dir.Y)
	s.axes[2].set(minZ, maxZ, from.Min.Z, from.Max.Z, dir.Z)
	s.limit = math.MaxFloat32
	s.shorten(maxDistance)
	if !dir.IsFinite() || math.IsNaN(float64(maxDistance)) || !from.Overlaps(*from) {
		s.limit = -1
	}
}

func (a *sweepAxis) set(minRow, maxRow uint32, lo, hi, dir float32) {
	inverse := 1 / dir
	a.nearScale, a.farScale = inverse*(1-sweepSlack), inverse*(1+sweepSlack)
	if inverse > 0 {
		a.nearRow, a.farRow, a.front, a.back = minRow, maxRow, hi, lo
	} else {
		a.nearRow, a.farRow, a.front, a.back = maxRow, minRow, lo, hi
	}
}

func (s *sweep) shorten(distance float32) { lower(&s.limit, distance) }

// clip narrows the distances from enter to exit to those at which the sweep lies between two sides.
func (a *sweepAxis) clip(near, far, enter, exit float32) (float32, float32) {
	if t := (near - a.front) * a.nearScale; t > enter {
		enter = t
	}
	if t := (far - a.back) * a.farScale; t < exit {
		exit = t
	}
	return enter, exit
}

// cheapest returns the one of some lanes that has the least value. Values must not be negative;
// those that differ only in their last three bits count as equal, and NaN as the greatest.
func cheapest(values *[width]float32, lanes laneSet) int {
	best := uint32(math.MaxUint32)
	for ; lanes != 0; lanes = lanes.rest() {
		lane := lanes.first()
		value := min(math.Float32bits(values[lane])&math.MaxInt32, infinityBits)
		best = min(best, value&^(width-1)|uint32(lane))
	}
	return int(best % width)
}
