package broadphase

import (
	"sync/atomic"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

// Tree holds boxes that move. Use it in rounds: [Tree.Set] the boxes that moved, [Tree.Optimize],
// then query. The zero value is empty and ready to use.
//
// It is an R-tree: all leaves are equally deep, whatever the boxes and their order.
type Tree struct {
	nodes  []node
	free   []int32             // unused nodes
	slots  buffer.Paged[slot]  // by id; paged, so that a high id costs no more than a low one
	groups buffer.Paged[Group] // by id
	root   int32               // 0 while empty
	count  int

	changes   int    // since the last Optimize
	topWear   int64  // changes since the top of the tree was rebuilt
	piecemeal bool   // the tree is too large to be rebuilt whole
	dice      uint32 // picks the moves that are reinserted
	builder   builder
	slid      []atomic.Int32 // by node, the moves of a round of slides
}

const (
	// jumpSizes is how far a box moves at once, in sums of its sides, for it to need a new leaf.
	jumpSizes = 2
	// reinsertOdds is how many moves there are for each one that finds a new leaf in a tree that is
	// rebuilt piecemeal. Nothing else would carry a slow traveller from one piece to the next.
	reinsertOdds = 32
)

// Set stores the box of an id, in place of any it had. It ignores a negative id.
//
// A move only marks the path to the root. Queries follow every marked path until [Tree.Optimize].
func (t *Tree) Set(id int32, box geom.AABB) {
	at := t.find(id)
	if at == noSlot {
		if id >= 0 {
			t.insert(id, &box, wearLimit)
		}
		return
	}
	leaf := &t.nodes[at.node()]
	if leaf.jumps(at.lane(), &box) || t.piecemeal && t.roll() {
		t.Remove(id)
		t.insert(id, &box, 1)
		return
	}
	leaf.setBox(at.lane(), &box)
	t.noteMoves(leaf, 1)
}

func (t *Tree) noteMoves(leaf *node, moves int) {
	leaf.wear += int64(moves)
	t.changes += moves
	for up := leaf.parent; up != noSlot; {
		n := &t.nodes[up.node()]
		if n.stale.has(up.lane()) {
			break
		}
		n.stale |= only(up.lane())
		n.changed |= only(up.lane())
		up = n.parent
	}
}

// jumps reports whether a box is far, for its size, from the one in a lane.
func (n *node) jumps(lane int, box *geom.AABB) bool {
	step, size := box.Min.Sub(n.boxes.Min.At(lane)), box.Max.Sub(box.Min)
	reach := jumpSizes * (size.X + size.Y + size.Z)
	return step.LengthSq() > reach*reach
}

// roll is true once in reinsertOdds calls, in no rhythm that the order of ids could match.
func (t *Tree) roll() bool {
	t.dice = t.dice*1664525 + 1013904223
	return t.dice < 1<<32/reinsertOdds
}

// enlarge makes the box of a stored id hold another. Its ancestors grow too, so no lane goes stale.
func (t *Tree) enlarge(id int32, box *geom.AABB) {
	for at := t.find(id); at != noSlot; {
		n := &t.nodes[at.node()]
		if !n.grow(at.lane(), box) {
			return
		}
		at = n.parent
	}
}

// Remove forgets an id. It does nothing if the id is absent.
func (t *Tree) Remove(id int32) {
	at := t.find(id)
	if at == noSlot {
		return
	}
	*t.slots.At(id) = noSlot
	t.count--
	t.changes++
	n := &t.nodes[at.node()]
	n.wear++
	for n.vacate(at.lane()); n.used == 0; n.vacate(at.lane()) {
		t.free = append(t.free, at.node())
		if at = n.parent; at == noSlot {
			t.root = 0
			return
		}
		n = &t.nodes[at.node()]
	}
	for up := n.parent; up != noSlot; up = n.parent {
		n = &t.nodes[up.node()]
		n.changed |= only(up.lane())
	}
}

// Box returns the box of an id, and whether it has one.
func (t *Tree) Box(id int32) (geom.AABB, bool) {
	at := t.find(id)
	if at == noSlot {
		return geom.AABB{}, false
	}
	return t.nodes[at.node()].box(at.lane()), true
}

// Len returns the number of boxes.
func (t *Tree) Len() int { return t.count }

// Clear removes every box, puts every id in group 0, and keeps the memory.
func (t *Tree) Clear() {
	t.slots.Clear()
	t.groups.Clear()
	t.empty()
}

func (t *Tree) empty() {
	*t = Tree{nodes: t.nodes[:0], free: t.free[:0], slots: t.slots, groups: t.groups, builder: t.builder, slid: t.slid}
}

func (t *Tree) find(id int32) slot {
	if at := t.slots.Peek(id); at != nil {
		return *at
	}
	return noSlot
}
