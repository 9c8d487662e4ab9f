package broadphase

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
)

const (
	// A cell's side is 2 to the power of its level's exponent, in metres.
	leastExponent = -6
	mostExponent  = 100
	// A key holds a level and three cell coordinates of coordinateBits each, counted from cellOrigin.
	coordinateBits = 19
	cellOrigin     = 1 << (coordinateBits - 1)
)

// level describes the cells of one size. A box belongs to the one cell that holds its lowest
// corner, so a query must look back by the length of the level's longest box.
type level struct {
	exponent  int
	perMetre  float64    // cells
	cells     int        // that are occupied
	reach     [3]float64 // the longest side of any box so far, in metres, rounded up
	occupied  cellRange  // holds every cell so far
	low, high float32    // hold the height of every box so far
}

// cellRange includes both its ends.
type cellRange struct{ first, last [3]int32 }

// exponentFor picks cells two to four times as long as a box, or larger if it is too far out for
// their coordinates. It reports false for a box that no level can hold.
func exponentFor(box *geom.AABB) (exponent int, ok bool) {
	size, far := box.Max.Sub(box.Min), box.Min.Abs()
	if !(size.X >= 0 && size.Y >= 0 && size.Z >= 0) {
		return 0, false
	}
	// Positive floats are in the order of their bits, and adding all but one of a mantissa rounds up.
	longest, farthest := greatestBits(size), greatestBits(far)
	const mantissaBits, bias = 23, 127
	ceilLog2 := func(bits uint32) int { return int((bits+1<<mantissaBits-1)>>mantissaBits) - bias }
	exponent = max(leastExponent, ceilLog2(longest)+1, ceilLog2(farthest)-(coordinateBits-2))
	return exponent, exponent <= mostExponent
}

func greatestBits(v geom.Vec3) uint32 {
	const magnitude = math.MaxInt32
	return max(math.Float32bits(v.X)&magnitude, math.Float32bits(v.Y)&magnitude, math.Float32bits(v.Z)&magnitude)
}

func newLevel(exponent int) level {
	const end = 1 << coordinateBits
	return level{
		exponent: exponent,
		perMetre: math.Ldexp(1, -exponent),
		occupied: cellRange{first: [3]int32{end, end, end}},
		low:      infinity(), high: -infinity(),
	}
}

// coordinate converts metres to cells. The whole part of the result names the cell.
func (l *level) coordinate(x float64) float64 { return float64(x*l.perMetre) + cellOrigin }

func (l *level) key(x, y, z int32) uint64 {
	key := uint64(l.exponent - leastExponent + 1)
	return ((key<<coordinateBits|uint64(x))<<coordinateBits|uint64(y))<<coordinateBits | uint64(z)
}

func exponentOf(key uint64) int { return int(key>>(3*coordinateBits)) + leastExponent - 1 }

// admit widens the level for a box and returns the key of its cell.
func (l *level) admit(box *geom.AABB) uint64 {
	l.low, l.high = min(l.low, box.Min.Y), max(l.high, box.Max.Y)
	return l.key(l.admitAxis(0, box.Min.X, box.Max.X), l.admitAxis(1, box.Min.Y, box.Max.Y), l.admitAxis(2, box.Min.Z, box.Max.Z))
}

func (l *level) admitAxis(axis int, lo, hi float32) int32 {
	const roundUp = 1 + 1e-9
	if length := float64((float64(hi) - float64(lo)) * roundUp); length > l.reach[axis] {
		l.reach[axis] = length
	}
	at := int32(l.coordinate(float64(lo)))
	l.occupied.first[axis] = min(l.occupied.first[axis], at)
	l.occupied.last[axis] = max(l.occupied.last[axis], at)
	return at
}

// cover finds the cells whose boxes may overlap a box, and returns their number.
func (l *level) cover(box *geom.AABB, r *cellRange) int64 {
	// Height rules out the most: a cell of floor tiles is far taller than they are.
	if box.Min.Y > l.high || box.Max.Y < l.low {
		return 0
	}
	return l.coverAxis(1, box.Min.Y, box.Max.Y, r) * l.coverAxis(0, box.Min.X, box.Max.X, r) * l.coverAxis(2, box.Min.Z, box.Max.Z, r)
}

func (l *level) coverAxis(axis int, lo, hi float32, r *cellRange) int64 {
	from, to := l.coordinate(float64(lo)-l.reach[axis]), l.coordinate(float64(hi))
	first, last := l.occupied.first[axis], l.occupied.last[axis]
	if !(from < float64(last+1) && to >= float64(first)) {
		return 0
	}
	if from > float64(first) {
		first = int32(from)
	}
	if to < float64(last) {
		last = int32(to)
	}
	r.first[axis], r.last[axis] = first, last
	return int64(max(0, last-first+1))
}
