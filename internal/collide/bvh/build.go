// Package bvh is the static bounding volume hierarchy under meshes, heightfields and compounds.
//
// A node holds the boxes of eight children in lanes, so that one kernel call tests them all. A child
// is another node or a single item, whose own box has thus been tested by the time it is visited.
//
//   - build.go, split.go: building, by the binned surface area heuristic
//   - path.go: a still or a moving box
//   - walk.go: the items on a path
package bvh

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

const (
	width = kernel.Width
	// shortRun is the most items that two levels of nodes hold.
	shortRun = width * width
	// After maxSplits a run is simply halved, so that no input makes a tree deep.
	maxSplits = 36
)

// Item is a box and the caller's name for it.
type Item struct {
	Bounds geom.AABB
	Index  int32
}

// Tree is a hierarchy of items, which it knows by their places in the order that Build gave them.
type Tree struct {
	nodes  []node // the root comes first
	bounds geom.AABB
}

type node struct {
	boxes kernel.Boxes
	// children holds nodes, the complements of items, and 0 in an unused lane.
	children [width]int32
}

func (n *node) box(lane int) geom.AABB {
	low, high := &n.boxes.Min, &n.boxes.Max
	return geom.AABB{Min: geom.V(low.X[lane], low.Y[lane], low.Z[lane]), Max: geom.V(high.X[lane], high.Y[lane], high.Z[lane])}
}

func (n *node) set(lane int, child int32, box *geom.AABB) {
	low, high := &n.boxes.Min, &n.boxes.Max
	low.X[lane], low.Y[lane], low.Z[lane] = box.Min.X, box.Min.Y, box.Min.Z
	high.X[lane], high.Y[lane], high.Z[lane] = box.Max.X, box.Max.Y, box.Max.Z
	n.children[lane] = child
}

// Bounds returns the bounds of all the items.
func (t *Tree) Bounds() geom.AABB { return t.bounds }

// Build reorders items, of which there must be some, and makes their tree.
func Build(items []Item) Tree {
	b := builder{items: items, nodes: make([]node, 0, len(items)/5+1)}
	_, bounds := b.add(run{to: len(items)})
	return Tree{slices.Clone(b.nodes), bounds}
}

type builder struct {
	items []Item
	nodes []node
}

// run is a range of items, and the number of splits that led to it.
type run struct{ from, to, splits int }

func (r run) size() int { return r.to - r.from }

// add makes the node of a run, and those below it.
func (b *builder) add(whole run) (self int32, bounds geom.AABB) {
	self, bounds = int32(len(b.nodes)), empty()
	b.nodes = append(b.nodes, node{})
	var room [width]run
	parts := b.divide(append(room[:0], whole))
	lane, spare := 0, width-len(parts)
	put := func(child int32, box geom.AABB) {
		b.nodes[self].set(lane, child, &box)
		include(&bounds, &box)
		lane++
	}
	for _, part := range parts {
		if part.size()-1 > spare {
			put(b.add(part))
			continue
		}
		spare -= part.size() - 1
		for i := part.from; i < part.to; i++ {
			put(^int32(i), b.items[i].Bounds)
		}
	}
	for lane < width {
		put(0, empty())
	}
	return self, bounds
}

// divide splits the longest of the parts until they fill a node, or are as short as pays.
func (b *builder) divide(parts []run) []run {
	enough := width
	if parts[0].size() > shortRun {
		enough = shortRun
	}
	for len(parts) < width {
		longest := 0
		for i, part := range parts {
			if part.size() > parts[longest].size() {
				longest = i
			}
		}
		part := parts[longest]
		if part.size() <= enough {
			break
		}
		middle := part.from + b.cut(part)
		parts = slices.Replace(parts, longest, longest+1, run{part.from, middle, part.splits + 1}, run{middle, part.to, part.splits + 1})
	}
	return parts
}

// cut reorders a run into two parts, and returns the size of the first.
func (b *builder) cut(r run) int {
	items := b.items[r.from:r.to]
	if len(items) <= shortRun {
		return splitShort(items)
	}
	if r.splits < maxSplits {
		if first := split(items); first > 0 {
			return first
		}
	}
	return len(items) / 2
}
