package broadphase

import "github.com/archipelago-physics/archipelago/geom"

// builder is the scratch memory of a rebuild.
type builder struct {
	items       []item
	points      []point  // the items' centres, which are what gets sorted
	keys, spare []uint64 // for Load: each item's place on the curve, above its index
	strides     *strides
	floor       uint8 // the height of the nodes that hold the items
}

// item is an entry that was taken out of its node.
type item struct {
	box   geom.AABB
	entry int32
}

// rebuildTop rebuilds every node of height floor or more, as low as its entries allow.
func (t *Tree) rebuildTop(floor uint8) {
	t.dismantle(t.root, floor)
	if floor == 0 {
		t.nodes, t.free = t.nodes[:0], t.free[:0] // so that neighbours are near in memory too
	}
	height := floor
	for capacity(height-floor) < int64(len(t.builder.points)) {
		height++
	}
	t.root = t.build(t.builder.points, height)
	t.topWear = 0
}

// rebuildBeneath rebuilds the subtree in a slot. It keeps its height and its bounds.
func (t *Tree) rebuildBeneath(at slot) {
	parent := &t.nodes[at.node()]
	bounds, height := parent.box(at.lane()), parent.height-1
	t.dismantle(parent.entries[at.lane()], 0)
	t.place(at.node(), at.lane(), t.build(t.builder.points, height), &bounds)
}

// capacity is how many items fit beneath a node that is so many levels above those that hold them.
func capacity(levels uint8) int64 { return width << (3 * min(levels, 16)) }

// dismantle frees a subtree's nodes down to the height floor, and keeps their entries as items.
func (t *Tree) dismantle(index int32, floor uint8) {
	b := &t.builder
	b.items, b.points, b.floor = b.items[:0], b.points[:0], floor
	t.gather(index)
}

func (t *Tree) gather(index int32) {
	n, b := &t.nodes[index], &t.builder
	t.free = append(t.free, index)
	for lanes := n.used; lanes != 0; lanes = lanes.rest() {
		lane := lanes.first()
		if n.height > b.floor {
			t.gather(n.entries[lane])
			continue
		}
		last := len(b.items)
		b.items, b.points = append(b.items, item{}), append(b.points, point{})
		it := &b.items[last]
		n.copyBox(lane, &it.box)
		it.entry = n.entries[lane]
		b.points[last].set(&it.box, last)
	}
	n.used = 0
}

// build makes a subtree of a given height over some items, with as few nodes as will hold them.
func (t *Tree) build(points []point, height uint8) int32 {
	index := t.newNode(height)
	if b := &t.builder; height == b.floor {
		for lane := range points {
			it := &b.items[points[lane].item]
			t.place(index, lane, it.entry, &it.box)
		}
	} else {
		each := capacity(height - 1 - b.floor)
		t.divide(index, points, int((int64(len(points))+each-1)/each), spreadOf(points))
	}
	t.total(&t.nodes[index])
	return index
}

// divide cuts points into equal parts, across the longest axis each time, and makes each part a
// child of a node.
func (t *Tree) divide(index int32, points []point, parts int, s spread) {
	if parts == 1 {
		child := t.build(points, t.nodes[index].height-1)
		var bounds geom.AABB
		unite(&t.nodes[child], &bounds)
		t.place(index, (^t.nodes[index].used).first(), child, &bounds)
		return
	}
	axis, lowParts := s.longestAxis(), parts/2
	cut := int(int64(len(points)) * int64(lowParts) / int64(parts))
	selectLowest(points, cut, axis)
	low, high := s, s
	low.max[axis], high.min[axis] = points[cut].at[axis], points[cut].at[axis]
	t.divide(index, points[:cut], lowParts, low)
	t.divide(index, points[cut:], parts-lowParts, high)
}
