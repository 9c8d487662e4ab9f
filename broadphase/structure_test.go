package broadphase

import (
	"testing"
)

func checkStructure(t *testing.T, x index) {
	t.Helper()
	switch x := x.(type) {
	case *Tree:
		checkTree(t, x)
	case *Grid:
		checkTree(t, &x.occupied)
		checkTree(t, &x.overflow)
		if cells := len(x.cells) - len(x.freeCells); cells != x.byKey.count || cells != x.occupied.count {
			t.Fatalf("%d cells, %d keys, %d bounds", cells, x.byKey.count, x.occupied.count)
		}
	}
}

// checkTree checks the links, marks and bounds of every node, and that none has leaked.
func checkTree(t *testing.T, tree *Tree) {
	t.Helper()
	nodes := 0
	var check func(index int32, parent slot) int64
	check = func(index int32, parent slot) (count int64) {
		nodes++
		n := &tree.nodes[index]
		if n.parent != parent || n.used == 0 || n.stale&^n.changed != 0 || n.changed&^n.used != 0 {
			t.Fatalf("node %d under slot %d is %+v", index, parent, *n)
		}
		for lanes := n.used; lanes != 0; lanes = lanes.rest() {
			lane := lanes.first()
			if n.height == 0 {
				if count++; tree.find(n.entries[lane]) != slotOf(index, lane) {
					t.Fatalf("id %d does not know its slot", n.entries[lane])
				}
				continue
			}
			child := &tree.nodes[n.entries[lane]]
			bounds := scalarBounds(child)
			if child.height != n.height-1 || child.changed != 0 && !n.changed.has(lane) ||
				!n.stale.has(lane) && (child.stale != 0 || !n.box(lane).Contains(bounds)) {
				t.Fatalf("lane %d of %+v does not match %+v", lane, *n, *child)
			}
			count += check(n.entries[lane], slotOf(index, lane))
		}
		if tree.changes == 0 && n.height > 0 && (n.count != count || n.changed != 0) {
			t.Fatalf("optimized node %+v holds %d boxes", *n, count)
		}
		return count
	}
	if tree.root != 0 && check(tree.root, noSlot) != int64(tree.count) {
		t.Fatalf("the leaves do not hold %d boxes", tree.count)
	}
	if nodes+len(tree.free) != max(len(tree.nodes)-1, 0) {
		t.Fatalf("%d nodes in use and %d free, of %d", nodes, len(tree.free), len(tree.nodes))
	}
}
