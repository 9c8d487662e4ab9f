package bvh

import (
	"math/bits"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
)

// wide is a second form of a tree, for small boxes. A node is one cache line and has four children,
// whose bounds are rounded to a grid and packed as four 16-bit lanes of a word. Six subtractions
// then test all four without a branch, on any processor. Its leaves are single items, in rising order.
type wide struct {
	origin, scale geom.Vec3 // of the grid; scale is in cells a metre
	nodes         []wideNode
}

type wideNode struct {
	packed
	children [4]int32 // a node, or the complement of an item
}

// packed holds four boxes. The top bit of each lane of high is set, for a subtraction to borrow.
type packed struct{ low, high [3]uint64 }

const (
	eachLane = 0x0001_0001_0001_0001
	topBit   = 1 << 15
	// lastCell leaves a greater value for the low side of a child that is not there.
	lastCell = topBit - 2
)

// cell never falls as x rises, so boxes that overlap still do on the grid.
func cell(x, origin, scale float32) uint64 {
	x = (x - origin) * scale
	if !(x > 0) {
		return 0
	}
	if x > lastCell {
		return lastCell
	}
	return uint64(int32(x))
}

// pack puts box in all four lanes.
func (t *wide) pack(box *geom.AABB, to *packed) {
	to.low[0] = cell(box.Min.X, t.origin.X, t.scale.X) * eachLane
	to.low[1] = cell(box.Min.Y, t.origin.Y, t.scale.Y) * eachLane
	to.low[2] = cell(box.Min.Z, t.origin.Z, t.scale.Z) * eachLane
	to.high[0] = (cell(box.Max.X, t.origin.X, t.scale.X) | topBit) * eachLane
	to.high[1] = (cell(box.Max.Y, t.origin.Y, t.scale.Y) | topBit) * eachLane
	to.high[2] = (cell(box.Max.Z, t.origin.Z, t.scale.Z) | topBit) * eachLane
}

// overlaps returns a bit for each lane in which the boxes overlap.
func (p *packed) overlaps(q *packed) int32 {
	const together = 1<<48 | 1<<33 | 1<<18 | 1<<3 // moves bits 0, 16, 32 and 48 next to one another
	tops := (p.high[0] - q.low[0]) & (p.high[1] - q.low[1]) & (p.high[2] - q.low[2]) &
		(q.high[0] - p.low[0]) & (q.high[1] - p.low[1]) & (q.high[2] - p.low[2])
	return int32(tops >> 15 & eachLane * together >> 48)
}

// resolves reports whether the grid is fine enough to sort out what is near a box.
func (t *wide) resolves(box *geom.AABB) bool {
	cells := box.Max.Sub(box.Min).Mul(t.scale)
	return cells.X >= 1 && cells.Y >= 1 && cells.Z >= 1
}

// nextWide is Next for a box. Each entry of the stack holds a node, and below it a bit for each
// child that is still to visit.
func (w *Walk) nextWide(nodes []wideNode) (from, to int) {
	for w.size > 0 {
		w.size--
		for entry := w.stack[w.size]; entry&15 != 0; {
			child, rest := nodes[entry>>4].children[bits.TrailingZeros32(uint32(entry))&3], entry&(entry-1)
			w.stack[w.size] = rest
			w.size += int(rest&15+15) >> 4
			if child < 0 {
				return int(^child), int(^child) + 1
			}
			entry = child<<4 | nodes[child].overlaps(&w.box)
		}
	}
	return 0, 0
}

// widener makes the wide form. It names a part of the tree as a wide node names a child.
type widener struct {
	wide
	binary []node
	items  []Item
}

func widenTree(nodes []node, items []Item) wide {
	const leastSize = 1e-3 // m: a flat tree has no thickness to divide
	bounds := nodes[0].bounds
	size := bounds.Max.Sub(bounds.Min).Max(geom.V(leastSize, leastSize, leastSize))
	w := widener{wide{origin: bounds.Min, scale: geom.V(lastCell/size.X, lastCell/size.Y, lastCell/size.Z)}, nodes, items}
	w.add(0)
	w.nodes = slices.Clone(w.nodes)
	return w.wide
}

// add makes the wide node of a binary one, by opening its largest parts for as long as they fit.
func (w *widener) add(root int32) int32 {
	var room, scratch [4]int32
	parts := w.open(room[:0], root)
	for {
		best, largest := -1, float32(-1)
		for i, part := range parts {
			if part < 0 || len(parts)-1+len(w.open(scratch[:0], part)) > len(room) {
				continue
			}
			if area := cost(&w.binary[part].bounds, 1); area > largest {
				best, largest = i, area
			}
		}
		if best < 0 {
			break
		}
		parts = slices.Replace(parts, best, best+1, w.open(scratch[:0], parts[best])...)
	}

	self := int32(len(w.nodes))
	w.nodes = append(w.nodes, wideNode{})
	var n wideNode
	for lane := range n.children {
		const never, always = (lastCell + 1) * eachLane, topBit * eachLane
		box := packed{low: [3]uint64{never, never, never}, high: [3]uint64{always, always, always}}
		switch {
		case lane >= len(parts):
		case parts[lane] < 0:
			w.pack(&w.items[^parts[lane]].Bounds, &box)
			n.children[lane] = parts[lane]
		default:
			w.pack(&w.binary[parts[lane]].bounds, &box)
			n.children[lane] = w.add(parts[lane])
		}
		for axis := range 3 {
			n.low[axis] |= box.low[axis] & (0xffff << (16 * lane))
			n.high[axis] |= box.high[axis] & (0xffff << (16 * lane))
		}
	}
	w.nodes[self] = n
	return self
}

// open appends a binary node's children, or a leaf's items.
func (w *widener) open(parts []int32, at int32) []int32 {
	n := &w.binary[at]
	for i := range n.count {
		parts = append(parts, ^(n.first + i))
	}
	if n.count > 0 {
		return parts
	}
	for _, child := range [2]int32{at + 1, n.first} {
		if leaf := &w.binary[child]; leaf.count == 1 {
			child = ^leaf.first
		}
		parts = append(parts, child)
	}
	return parts
}
