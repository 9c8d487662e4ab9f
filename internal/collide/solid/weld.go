package solid

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/pointset"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/bvh"
)

// Weld returns the triangles with each index replaced by that of the first vertex at its position.
func Weld(vertices []geom.Vec3, triangles [][3]int32) [][3]int32 {
	first := pointset.FirstAtPosition(vertices)
	welded := make([][3]int32, len(triangles))
	for i, t := range triangles {
		welded[i] = [3]int32{first[t[0]], first[t[1]], first[t[2]]}
	}
	return welded
}

// distinctTriangles returns the bounds of the triangles that have an area and repeat no earlier
// one. The reverse of a one-sided triangle is no repeat: it faces the other way.
func distinctTriangles(vertices []geom.Vec3, triangles [][3]int32, twoSided bool) []bvh.Item {
	// name gives all copies of a triangle the same three indices, the least first.
	name := func(i int32) [3]int32 {
		t := triangles[i]
		for t[0] > t[1] || t[0] > t[2] {
			t = [3]int32{t[1], t[2], t[0]}
		}
		if twoSided && t[1] > t[2] {
			t[1], t[2] = t[2], t[1]
		}
		return t
	}
	repeats := make([]bool, len(triangles))
	sorted := sortByKeys(len(triangles), len(vertices), func(i int32) (int32, uint64) {
		t := name(i)
		return t[0], uint64(t[1])<<32 | uint64(t[2])
	})
	for k := 1; k < len(sorted); k++ {
		repeats[sorted[k]] = name(sorted[k]) == name(sorted[k-1])
	}
	items := make([]bvh.Item, 0, len(triangles))
	for i, t := range triangles {
		corners := [3]geom.Vec3{vertices[t[0]], vertices[t[1]], vertices[t[2]]}
		if !repeats[i] && area(&corners) != (vec64.Vec{}) {
			items = append(items, bvh.Item{Bounds: triangleBounds(&corners), Index: int32(i)})
		}
	}
	return items
}

// sortByKeys orders the numbers below count by a major key below buckets, then by a minor key,
// then by value. Counting the major keys makes it linear on a mesh, where few share one.
func sortByKeys(count, buckets int, keys func(int32) (major int32, minor uint64)) []int32 {
	next := make([]int32, buckets+1)
	for i := range int32(count) {
		major, _ := keys(i)
		next[major+1]++
	}
	for b := range buckets {
		next[b+1] += next[b]
	}
	sorted := make([]int32, count)
	for i := range int32(count) {
		major, _ := keys(i)
		sorted[next[major]] = i
		next[major]++
	}
	type entry struct {
		minor uint64
		value int32
	}
	var entries []entry
	from := int32(0)
	for _, to := range next[:buckets] {
		bucket := sorted[from:to]
		if from, entries = to, entries[:0]; len(bucket) < 2 {
			continue
		}
		for _, i := range bucket {
			_, minor := keys(i)
			entries = append(entries, entry{minor, i})
		}
		slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.minor, b.minor) })
		for k, e := range entries {
			bucket[k] = e.value
		}
	}
	return sorted
}
