// Package pointset bounds and welds lists of points.
package pointset

import (
	"math"
	"math/bits"

	"github.com/archipelago-physics/archipelago/geom"
)

// Bounds returns the box around some points.
func Bounds(points []geom.Vec3) geom.AABB {
	box := geom.AABB{Min: points[0], Max: points[0]}
	for _, p := range points[1:] {
		Include(&box, p)
	}
	return box
}

// Include grows a box to hold a point. Comparisons are faster than min and max, which look out for NaN.
func Include(box *geom.AABB, p geom.Vec3) {
	widen(&box.Min.X, &box.Max.X, p.X)
	widen(&box.Min.Y, &box.Max.Y, p.Y)
	widen(&box.Min.Z, &box.Max.Z, p.Z)
}

func widen(low, high *float32, x float32) {
	if x < *low {
		*low = x
	} else if x > *high {
		*high = x
	}
}

// FirstAtPosition returns, for each vertex, the first one that is in the same place.
func FirstAtPosition(vertices []geom.Vec3) []int32 {
	width := bits.Len(uint(2 * len(vertices)))
	table := make([]int32, 1<<width) // open addressing; a vertex's index + 1
	first := make([]int32, len(vertices))
	for i, v := range vertices {
		slot := hash(v) >> (64 - width)
		for table[slot] != 0 && vertices[table[slot]-1] != v {
			slot = (slot + 1) & (1<<width - 1)
		}
		if table[slot] == 0 {
			table[slot] = int32(i + 1)
		}
		first[i] = table[slot] - 1
	}
	return first
}

// hash gives equal positions equal values, also where one has 0 and the other −0.
func hash(v geom.Vec3) uint64 {
	const golden = 0x9e3779b97f4a7c15
	var h uint64
	for _, x := range [...]float32{v.X, v.Y, v.Z} {
		if x == 0 {
			x = 0
		}
		h = (h ^ h>>32 ^ uint64(math.Float32bits(x))) * golden
	}
	return h
}
