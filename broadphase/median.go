package broadphase

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
)

// point is twice the centre of an item's box. Its coordinates are ranks, which compare without
// branches and have a total order.
type point struct {
	at   [3]int32
	item int32
}

func (p *point) set(box *geom.AABB, item int) {
	p.at[0], p.at[1], p.at[2] = rank(box.Min.X+box.Max.X), rank(box.Min.Y+box.Max.Y), rank(box.Min.Z+box.Max.Z)
	p.item = int32(item)
}

// rank maps floats to integers in the same order, and every NaN to the rank of zero.
func rank(x float32) int32 {
	b := int32(math.Float32bits(x))
	if b&math.MaxInt32 > infinityBits {
		b = 0
	}
	return b ^ b>>31&math.MaxInt32
}

func unrank(r int32) float32 { return math.Float32frombits(uint32(r ^ r>>31&math.MaxInt32)) }

// spread bounds some points.
type spread struct{ min, max [3]int32 }

func spreadOf(points []point) spread {
	loX, loY, loZ := points[0].at[0], points[0].at[1], points[0].at[2]
	hiX, hiY, hiZ := loX, loY, loZ
	for i := range points {
		at := &points[i].at
		loX, loY, loZ = min(loX, at[0]), min(loY, at[1]), min(loZ, at[2])
		hiX, hiY, hiZ = max(hiX, at[0]), max(hiY, at[1]), max(hiZ, at[2])
	}
	return spread{[3]int32{loX, loY, loZ}, [3]int32{hiX, hiY, hiZ}}
}

func (s *spread) length(axis int) float32 { return unrank(s.max[axis]) - unrank(s.min[axis]) }

func (s *spread) longestAxis() int {
	x, y, z := s.length(0), s.length(1), s.length(2)
	return max(bit(y > x), 2*(bit(z > x)&bit(z > y)))
}

// selectLowest moves the count lowest points along an axis to the front: Hoare's quickselect.
// It gives up after more passes than any but a contrived order needs, which costs the tree some
// quality but keeps the time linear.
func selectLowest(points []point, count, axis int) {
	const mostPasses = 48
	for pass := 0; pass < mostPasses && 0 < count && count < len(points); pass++ {
		n := len(points)
		a, b, c := points[n/4].at[axis], points[n/2].at[axis], points[n-1-n/8].at[axis]
		pivot := max(min(a, b), min(max(a, b), c))
		below := partition(points, axis, pivot)
		if below == 0 { // the pivot is the least: set its equals aside
			if below = partition(points, axis, pivot+1); count <= below {
				return
			}
		}
		if count < below {
			points = points[:below]
		} else {
			points, count = points[below:], count-below
		}
	}
}

// partition moves the points below a limit to the front and counts them. It swaps whatever the
// comparison says, since a branch on it would be mispredicted half the time.
func partition(points []point, axis int, limit int32) (below int) {
	for i := range points {
		isBelow := bit(points[i].at[axis] < limit)
		points[i], points[below] = points[below], points[i]
		below += isBelow
	}
	return below
}
