package broadphase

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// Entry is an id with its box and its group.
type Entry struct {
	Box   geom.AABB
	ID    int32
	Group Group
}

// Load replaces all the boxes, and leaves the tree optimized. The ids must be distinct and not
// negative.
//
// It packs the boxes in their order along a Hilbert curve (Kamel and Faloutsos, 1993). That is several
// times as fast as a rebuild and gives a slightly worse tree, so it suits boxes that all move far in every round.
func (t *Tree) Load(entries []Entry) {
	if t.count > 0 {
		t.slots.Clear()
	}
	if t.empty(); len(entries) == 0 {
		return
	}
	b := &t.builder
	b.keys, b.spare = buffer.Resize(b.keys, len(entries)), buffer.Resize(b.spare, len(entries))
	for i := range entries {
		if b.keys[i] = uint64(i); t.Group(entries[i].ID) != entries[i].Group {
			*t.groups.At(entries[i].ID) = entries[i].Group
		}
	}
	if b.strides == nil {
		b.strides = newStrides()
	}
	const samples = 128
	b.sortAlongCurve(entries, b.keys, len(entries)/samples|1)
	height := uint8(0)
	for capacity(height) < int64(len(entries)) {
		height++
	}
	t.count, t.root = len(entries), t.pack(entries, b.keys, height)
}

// pack makes a subtree over the entries that the keys name, and fills all but its last nodes.
func (t *Tree) pack(entries []Entry, keys []uint64, height uint8) int32 {
	if height == 0 {
		return t.packLeaf(entries, keys)
	}
	index := t.newNode(height)
	for lane := 0; len(keys) > 0; lane++ {
		part := keys[:min(int64(len(keys)), capacity(height-1))]
		t.place(index, lane, t.pack(entries, part, height-1), &geom.AABB{})
		keys = keys[len(part):]
	}
	t.fitAll(&t.nodes[index])
	t.total(&t.nodes[index])
	return index
}

func (t *Tree) packLeaf(entries []Entry, keys []uint64) int32 {
	index := t.allocate()
	n, links, none := &t.nodes[index], kernel.BoxLinks{}, Entry{Box: emptyBox()}
	for lane := range width {
		e := &none
		if lane < len(keys) {
			e = &entries[uint32(keys[lane])]
		}
		links.Row[lane] = e.row()
	}
	kernel.GatherBoxes(&links, &n.boxes)
	n.nodeState = nodeState{used: 1<<len(keys) - 1}
	for lane, key := range keys {
		e := &entries[uint32(key)]
		n.entries[lane%width], n.groups = e.ID, n.groups|e.Group.Only()
		*t.slots.At(e.ID) = slotOf(index, lane)
	}
	return index
}
