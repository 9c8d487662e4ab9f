// Package bvh is the static bounding volume hierarchy under meshes, heightfields and compounds.
// build.go splits boxes by the binned surface area heuristic; walk.go finds those on a path, and
// wide.go does so faster for a short one.
package bvh

import (
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
)

const (
	bins = 16
	// Below splitDepth a run is simply halved, so no input makes a tree deeper than maxDepth.
	splitDepth = 36
	maxDepth   = 64
)

// Item is a box and the caller's name for it.
type Item struct {
	Bounds geom.AABB
	Index  int32
}

// Tree is a hierarchy whose leaves are runs of items. Each left child follows its parent.
type Tree struct {
	nodes []node
	wide  wide
}

type node struct {
	bounds geom.AABB
	first  int32 // a leaf's first item, or a branch's right child
	count  int32 // 0 for a branch
}

// Bounds returns the bounds of all the items.
func (t *Tree) Bounds() geom.AABB { return t.nodes[0].bounds }

// Build reorders items, of which there must be some, into leaves of at most leafSize ≤ 4.
func Build(items []Item, leafSize int) Tree {
	b := builder{items: items, leafSize: leafSize, nodes: make([]node, 0, 3*len(items)/leafSize+1)}
	b.build(0, len(items), 0)
	return Tree{slices.Clone(b.nodes), widenTree(b.nodes, items)}
}

type builder struct {
	items    []Item
	nodes    []node
	leafSize int
}

func (b *builder) build(from, to, depth int) {
	self, items := len(b.nodes), b.items[from:to]
	if len(items) <= b.leafSize {
		bounds := items[0].Bounds
		for i := range items {
			include(&bounds, &items[i].Bounds)
		}
		b.nodes = append(b.nodes, node{bounds, int32(from), int32(len(items))})
		return
	}
	left := 0
	if depth < splitDepth {
		left = split(items)
	}
	if left == 0 {
		left = len(items) / 2
	}
	b.nodes = append(b.nodes, node{})
	b.build(from, from+left, depth+1)
	right := len(b.nodes)
	b.build(from+left, to, depth+1)
	bounds := b.nodes[self+1].bounds
	include(&bounds, &b.nodes[right].bounds)
	b.nodes[self] = node{bounds: bounds, first: int32(right)}
}

// key is twice the item's centre along an axis.
func (it *Item) key(axis int) float32 { return it.Bounds.Min.At(axis) + it.Bounds.Max.At(axis) }

// split partitions items across the axis along which their centres spread most. It returns the
// size of the first part, or 0 if it cannot tell them apart. A long run is judged by a sample.
func split(items []Item) int {
	const sampleSize = 256
	stride := len(items)/sampleSize | 1
	centers := empty()
	for i := 0; i < len(items); i += stride {
		c := items[i].Bounds.Min.Add(items[i].Bounds.Max)
		include(&centers, &geom.AABB{Min: c, Max: c})
	}
	extent, axis := centers.Max.Sub(centers.Min), 0
	for other := 1; other < 3; other++ {
		if extent.At(other) > extent.At(axis) {
			axis = other
		}
	}
	if extent.At(axis) < 1e-20 {
		return 0
	}
	used, low := min(bins, len(items)), centers.Min.At(axis)
	scale := float32(used) / extent.At(axis)
	var boxes [bins]geom.AABB
	var counts [bins]int
	for i := range used {
		boxes[i] = empty()
	}
	for i := 0; i < len(items); i += stride {
		bin := min(int((items[i].key(axis)-low)*scale), used-1)
		include(&boxes[bin], &items[i].Bounds)
		counts[bin]++
	}
	cut := float32(cheapestCut(boxes[:used], counts[:used]))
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
