package broadphase

import "github.com/archipelago-physics/archipelago/geom"

const (
	// wearLimit is how many moves a subtree takes, for each box in it, before it is rebuilt.
	// An insertion counts as that many, so a tree that was filled at once is rebuilt at once.
	wearLimit = 6
	// A round may rebuild this many boxes for each change in it, and at least leastBudget.
	budgetPerChange = 8
	leastBudget     = 1024
	// manyLanes cost as much to refit one by one as all eight do at once.
	manyLanes = 3
)

// round is the state of one Optimize.
type round struct {
	largest int64 // the most boxes in one rebuild
	budget  int64 // boxes that may still be rebuilt
}

// Optimize makes queries fast again after changes. It refits the nodes above the changed boxes and
// rebuilds the parts that have seen the most change. Its time follows the number of changes since
// the last call, not the size of the tree.
func (t *Tree) Optimize() {
	if t.changes == 0 {
		return
	}
	budget := max(leastBudget, budgetPerChange*int64(t.changes))
	t.topWear += int64(t.changes)
	t.changes = 0
	t.piecemeal = int64(t.count) > budget
	if t.root == 0 {
		return
	}
	t.refit(t.root, &round{largest: budget, budget: budget})
	if !t.piecemeal {
		if t.nodes[t.root].worn() {
			t.rebuildTop(0)
		}
		return
	}
	// Rebuild the top over the lowest nodes that are few enough.
	floor, entries := uint8(0), int64(t.count)
	for entries > budget {
		floor, entries = floor+1, entries/width
	}
	if floor < t.nodes[t.root].height && t.topWear >= width*wearLimit*entries {
		t.rebuildTop(floor)
	}
}

// settle optimizes a tree that has no rounds, at a constant cost for each change.
func (t *Tree) settle() {
	if t.changes > max(leastBudget, t.count/2) {
		t.Optimize()
	}
}

func (n *node) worn() bool { return n.height > 0 && n.wear >= wearLimit*n.count }

// refit brings the boxes and totals of the changed part of a subtree up to date. If the subtree is
// too large to be rebuilt whole, it rebuilds the worn pieces that are not.
func (t *Tree) refit(index int32, r *round) {
	n := &t.nodes[index]
	changed := n.changed
	for lanes := changed; lanes != 0 && n.height > 1; lanes = lanes.rest() {
		t.refit(n.entries[lanes.first()], r)
		n = &t.nodes[index]
	}
	if changed.len() >= manyLanes {
		t.fitAll(n)
	} else {
		for lanes := changed; lanes != 0; lanes = lanes.rest() {
			var bounds geom.AABB
			unite(&t.nodes[n.entries[lanes.first()]], &bounds)
			n.setBox(lanes.first(), &bounds)
		}
	}
	n.changed, n.stale = 0, 0
	t.total(n)
	if n.count <= r.largest {
		return
	}
	for lanes := changed; lanes != 0 && r.budget > 0; lanes = lanes.rest() {
		child := &t.nodes[t.nodes[index].entries[lanes.first()]]
		if child.count <= r.largest && child.worn() {
			r.budget -= child.count
			t.rebuildBeneath(slotOf(index, lanes.first()))
		}
	}
	t.total(&t.nodes[index])
}

// total sums the counts and the wear of a node's children.
func (t *Tree) total(n *node) {
	if n.height == 0 {
		return
	}
	var count, wear int64
	n.groups = 0
	for lanes := n.used; lanes != 0; lanes = lanes.rest() {
		child := &t.nodes[n.entries[lanes.first()]]
		if child.height == 0 {
			child.count = int64(child.used.len())
		}
		count += child.count
		wear += child.wear
		n.groups |= child.groups
	}
	n.count, n.wear = count, wear
}
