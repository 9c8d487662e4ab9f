package broadphase

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// insert adds an absent id to the leaf that suits it best.
func (t *Tree) insert(id int32, box *geom.AABB, wear int64) {
	t.count++
	t.changes++
	if t.root == 0 {
		t.root = t.newNode(0)
	}
	index, groups := t.root, t.Group(id).Only()
	for n := &t.nodes[index]; n.height > 0; n = &t.nodes[index] {
		lane := n.bestLane(box)
		n.grow(lane, box)
		n.changed |= only(lane)
		n.groups |= groups
		index = n.entries[lane]
	}
	t.nodes[index].wear += wear
	t.add(index, id, box)
}

// bestLane returns the lane whose box grows least to hold another, measured in the sum of its sides.
// Among equals it prefers the small.
func (n *node) bestLane(box *geom.AABB) int {
	var costs kernel.BoxCosts
	kernel.GrowBoxes(&n.boxes, (*kernel.Box)(box), &costs)
	return cheapest(&costs.Cost, n.used)
}

// add puts an entry in a node, whose ancestors must be marked as changed and hold its box. A full
// node is split, and so on upwards.
func (t *Tree) add(index, entry int32, box *geom.AABB) {
	n := &t.nodes[index]
	if n.used != allLanes {
		lane := (^n.used).first()
		t.place(index, lane, entry, box)
		if n.height > 0 {
			n.changed |= only(lane)
		}
		return
	}
	sibling := t.split(index, entry, box)
	if index == t.root {
		t.root = t.newNode(t.nodes[index].height + 1)
		t.adopt(t.root, index)
	}
	up := t.nodes[index].parent
	var bounds geom.AABB
	unite(&t.nodes[index], &bounds)
	t.place(up.node(), up.lane(), index, &bounds)
	t.adopt(up.node(), sibling)
}

func (t *Tree) adopt(parent, child int32) {
	var bounds geom.AABB
	unite(&t.nodes[child], &bounds)
	t.add(parent, child, &bounds)
}

// split shares a full node's entries and one more with a new sibling, which it returns.
func (t *Tree) split(index, entry int32, box *geom.AABB) int32 {
	sibling := t.newNode(t.nodes[index].height)
	n := &t.nodes[index]
	var points [width + 1]point
	var laneBox geom.AABB
	for lane := range width {
		if n.stale.has(lane) { // place will mark it again only if the child's own lanes are stale
			unite(&t.nodes[n.entries[lane]], &laneBox)
			n.setBox(lane, &laneBox)
		}
		n.copyBox(lane, &laneBox)
		points[lane].set(&laneBox, lane)
	}
	points[width].set(box, width)
	const leaving = width / 2
	spread := spreadOf(points[:])
	selectLowest(points[:], leaving, spread.longestAxis())

	home := index // of the new entry
	for _, p := range points[:leaving] {
		lane := int(p.item)
		if lane == width {
			home = sibling
			continue
		}
		n.copyBox(lane, &laneBox)
		t.add(sibling, n.entries[lane], &laneBox)
		n.vacate(lane)
	}
	t.add(home, entry, box)
	t.nodes[sibling].wear = n.wear / 2
	n.wear -= n.wear / 2
	return sibling
}
