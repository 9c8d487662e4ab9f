package broadphase

import (
	"math"
	"math/bits"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// width is the number of lanes in a node.
const width = kernel.Width

// node holds up to eight entries, one a lane, in four cache lines. The entries of a leaf are the
// caller's ids; those of any other node are nodes one lower in height.
type node struct {
	boxes   kernel.Boxes // a free lane holds emptyBox
	entries [width]int32
	nodeState
}

type nodeState struct {
	used    laneSet
	stale   laneSet // a box beneath has moved, so the lane's own box means nothing until it is refitted
	changed laneSet // something beneath awaits Optimize; includes stale
	height  uint8   // 0 for a leaf
	parent  slot    // noSlot for the root
	count   int64   // ids beneath, as of the last Optimize
	wear    int64   // changes to them since they were last rebuilt
	groups  Groups  // at least those of the ids beneath
}

// laneSet has a bit for each lane.
type laneSet uint8

const allLanes laneSet = 1<<width - 1

func only(lane int) laneSet      { return 1 << (lane & (width - 1)) }
func (s laneSet) first() int     { return bits.TrailingZeros8(uint8(s)) & (width - 1) }
func (s laneSet) rest() laneSet  { return s & (s - 1) }
func (s laneSet) len() int       { return bits.OnesCount8(uint8(s)) }
func (s laneSet) has(l int) bool { return s&only(l) != 0 }

// slot names a lane of a node. Node 0 is never used, so the zero slot is none.
type slot uint32

const noSlot slot = 0

func slotOf(index int32, lane int) slot { return slot(index)*width + slot(lane) }
func (s slot) node() int32              { return int32(s / width) }
func (s slot) lane() int                { return int(s % width) }

const infinityBits = 0x7f800000

func infinity() float32 { return math.Float32frombits(infinityBits) }

// emptyBox adds nothing to a union.
func emptyBox() geom.AABB {
	inf := infinity()
	return geom.AABB{Min: geom.V(inf, inf, inf), Max: geom.V(-inf, -inf, -inf)}
}

func (n *node) box(lane int) geom.AABB {
	return geom.AABB{Min: n.boxes.Min.At(lane), Max: n.boxes.Max.At(lane)}
}

// copyBox is box for hot loops, where returning the value would copy it twice.
func (n *node) copyBox(lane int, box *geom.AABB) {
	r := &n.boxes
	box.Min.X, box.Min.Y, box.Min.Z = r.Min.X[lane], r.Min.Y[lane], r.Min.Z[lane]
	box.Max.X, box.Max.Y, box.Max.Z = r.Max.X[lane], r.Max.Y[lane], r.Max.Z[lane]
}

func (n *node) setBox(lane int, box *geom.AABB) {
	r := &n.boxes
	r.Min.X[lane], r.Min.Y[lane], r.Min.Z[lane] = box.Min.X, box.Min.Y, box.Min.Z
	r.Max.X[lane], r.Max.Y[lane], r.Max.Z[lane] = box.Max.X, box.Max.Y, box.Max.Z
}

// grow makes a lane's box hold another and reports whether it had to. Unlike Union it ignores NaN,
// which would hide the lane's other boxes from every query.
func (n *node) grow(lane int, box *geom.AABB) bool {
	r := &n.boxes
	return lower(&r.Min.X[lane], box.Min.X)|raise(&r.Max.X[lane], box.Max.X)|
		lower(&r.Min.Y[lane], box.Min.Y)|raise(&r.Max.Y[lane], box.Max.Y)|
		lower(&r.Min.Z[lane], box.Min.Z)|raise(&r.Max.Z[lane], box.Max.Z) != 0
}

// lower moves a bound down to x, and returns 1 if it did.
func lower(bound *float32, x float32) int {
	if x < *bound {
		*bound = x
		return 1
	}
	return 0
}

// raise moves a bound up to x, and returns 1 if it did.
func raise(bound *float32, x float32) int {
	if x > *bound {
		*bound = x
		return 1
	}
	return 0
}

// vacate frees a lane.
func (n *node) vacate(lane int) {
	empty := emptyBox()
	n.setBox(lane, &empty)
	n.used &^= only(lane)
	n.stale &^= only(lane)
	n.changed &^= only(lane)
}

// allocate returns the index of a node, with whatever it last held. It may move all the others.
func (t *Tree) allocate() (index int32) {
	if last := len(t.free) - 1; last >= 0 {
		index, t.free = t.free[last], t.free[:last]
	} else {
		index = int32(max(len(t.nodes), 1))
		t.nodes = slices.Grow(t.nodes, int(index)+1-len(t.nodes))[:index+1]
	}
	return index
}

// newNode returns the index of an empty node. It may move all the others.
func (t *Tree) newNode(height uint8) int32 {
	index := t.allocate()
	n, inf := &t.nodes[index], infinity()
	*n = node{nodeState: nodeState{height: height}}
	lo, hi := &n.boxes.Min, &n.boxes.Max
	for lane := range width {
		lo.X[lane], hi.X[lane] = inf, -inf
	}
	lo.Y, lo.Z, hi.Y, hi.Z = lo.X, lo.X, hi.X, hi.X
	return index
}

// extend lengthens s with zeros until it has at least n elements. It grows as append does: the spare
// elements of buffer.Extend would be 64 KB of nodes in every tree.
func extend[T any](s []T, n int) []T {
	old := len(s)
	if n <= old {
		return s
	}
	if n > cap(s) {
		return append(s, make([]T, n-old)...)
	}
	clear(s[old:n])
	return s[:n]
}

// place puts an entry in a free lane and points it back there.
func (t *Tree) place(index int32, lane int, entry int32, box *geom.AABB) {
	n := &t.nodes[index]
	n.setBox(lane, box)
	n.entries[lane] = entry
	n.used |= only(lane)
	if n.height == 0 {
		*t.slots.At(entry) = slotOf(index, lane)
		n.groups |= t.Group(entry).Only()
		return
	}
	child := &t.nodes[entry]
	child.parent = slotOf(index, lane)
	n.groups |= child.groups
	if child.stale != 0 {
		n.stale |= only(lane)
	}
}

// bit is 1 for true. It compiles to no branch.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
