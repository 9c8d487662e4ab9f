package bvh

import (
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
)

const bins = 16

// key is twice the item's centre along an axis.
func (it *Item) key(axis int) float32 { return it.Bounds.Min.At(axis) + it.Bounds.Max.At(axis) }

// spread returns the axis along which the keys of every stride-th item spread most, and their range.
func spread(items []Item, stride int) (axis int, low, extent float32) {
	centers := empty()
	for i := 0; i < len(items); i += stride {
		c := items[i].Bounds.Min.Add(items[i].Bounds.Max)
		include(&centers, &geom.AABB{Min: c, Max: c})
	}
	size := centers.Max.Sub(centers.Min)
	for other := 1; other < 3; other++ {
		if size.At(other) > size.At(axis) {
			axis = other
		}
	}
	return axis, centers.Min.At(axis), size.At(axis)
}

// splitShort sorts a short run along its longest axis, and returns the size of a first part that
// fills whole nodes. Half-empty nodes at the bottom would be most of a tree's memory.
func splitShort(items []Item) int {
	var order [shortRun]uint64
	var unsorted [shortRun]Item
	axis, low, _ := spread(items, 1)
	for i := range items {
		order[i] = uint64(math.Float32bits(geom.Abs(items[i].key(axis)-low)))<<32 | uint64(i)
	}
	slices.Sort(order[:copy(unsorted[:], items)])
	for i := range items {
		items[i] = unsorted[uint32(order[i])]
	}
	return (len(items) + width) / (2 * width) * width
}

// split partitions items across the axis along which their centres spread most. It returns the
// size of the first part, or 0 if it cannot tell them apart. A long run is judged by a sample.
func split(items []Item) int {
	const sampleSize = 256
	stride := len(items)/sampleSize | 1
	axis, low, extent := spread(items, stride)
	if extent < 1e-20 {
		return 0
	}
	scale := bins / extent
	var boxes [bins]geom.AABB
	var counts [bins]int
	for i := range bins {
		boxes[i] = empty()
	}
	for i := 0; i < len(items); i += stride {
		bin := min(int((items[i].key(axis)-low)*scale), bins-1)
		include(&boxes[bin], &items[i].Bounds)
		counts[bin]++
	}
	cut := float32(cheapestCut(boxes[:], counts[:]))
	left := 0
	for i := range items {
		if (items[i].key(axis)-low)*scale < cut {
			items[i], items[left] = items[left], items[i]
			left++
		}
	}
	return left
}

// cheapestCut returns the first bin of the right part. The first and last bins are never empty.
func cheapestCut(boxes []geom.AABB, counts []int) int {
	var rightCost [bins]float32
	box, count := empty(), 0
	for i := len(boxes) - 1; i > 0; i-- {
		include(&box, &boxes[i])
		count += counts[i]
		rightCost[i] = cost(&box, count)
	}
	box, count = empty(), 0
	best, least := 1, float32(math.MaxFloat32)
	for i := 1; i < len(boxes); i++ {
		include(&box, &boxes[i-1])
		count += counts[i-1]
		if c := cost(&box, count) + rightCost[i]; c < least {
			best, least = i, c
		}
	}
	return best
}

// cost is the surface area heuristic: the chance of visiting a box, times the work inside it.
func cost(box *geom.AABB, count int) float32 {
	d := box.Max.Sub(box.Min)
	return float32(d.Dot(geom.V(d.Y, d.Z, d.X)) * float32(count))
}

func empty() geom.AABB {
	const huge = math.MaxFloat32
	return geom.AABB{Min: geom.V(huge, huge, huge), Max: geom.V(-huge, -huge, -huge)}
}

// include grows a box. Plain comparisons are far cheaper here than min and max, which mind NaN.
func include(box, other *geom.AABB) {
	widen(&box.Min.X, &box.Max.X, other.Min.X, other.Max.X)
	widen(&box.Min.Y, &box.Max.Y, other.Min.Y, other.Max.Y)
	widen(&box.Min.Z, &box.Max.Z, other.Min.Z, other.Max.Z)
}

func widen(low, high *float32, otherLow, otherHigh float32) {
	if otherLow < *low {
		*low = otherLow
	}
	if otherHigh > *high {
		*high = otherHigh
	}
}
