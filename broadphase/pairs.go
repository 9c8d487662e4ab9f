package broadphase

import (
	"encoding/binary"
	"math/bits"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// Parts returns how many parts [Tree.EachPair] divides its work into.
func (t *Tree) Parts() int { return len(t.nodes) }

// EachPair visits one part's share of the pairs of ids whose boxes overlap. All the parts together
// visit each pair once, several times as fast as a query for each box would. The tree must have been
// optimized since a box last moved.
//
// partners holds, for each group, those that it pairs with, and must be symmetric. It rules pairs
// out as [Tree.AppendOverlapsAmong] does ids.
func (t *Tree) EachPair(part int, partners *[GroupCount]Groups, visit func(a, b int32)) {
	// A part is a parent of leaves. It is crossed with itself, and with the later ones that it overlaps.
	n := &t.nodes[part]
	if n.used == 0 || n.height != min(t.nodes[t.root].height, 1) {
		return
	}
	c := crossing{tree: t, partners: partners, visit: visit, part: int32(part)}
	if c.among = c.partnersOf(n); c.among == 0 {
		return
	}
	unite(n, &c.bounds)
	c.descend(t.root)
}

// crossing is the state of one EachPair.
type crossing struct {
	tree     *Tree
	partners *[GroupCount]Groups
	visit    func(a, b int32)
	part     int32
	bounds   geom.AABB // of the part
	among    Groups    // the part's partners
}

func (c *crossing) partnersOf(n *node) (all Groups) {
	for groups := uint64(n.groups); groups != 0; groups &= groups - 1 {
		all |= c.partners[bits.TrailingZeros64(groups)]
	}
	return all
}

func (c *crossing) descend(index int32) {
	switch n := &c.tree.nodes[index]; {
	case n.height <= 1 && index < c.part || n.groups&c.among == 0:
	case n.height <= 1:
		c.cross(&c.tree.nodes[c.part], n)
	default:
		var hits kernel.BoxHits
		kernel.OverlapBoxes(&n.boxes, (*kernel.Box)(&c.bounds), &hits)
		for lanes := laneSet(hits.Met) & n.used; lanes != 0; lanes = lanes.rest() {
			c.descend(n.entries[lanes.first()])
		}
	}
}

// cross visits the pairs of an id beneath a and one beneath b, which are of one height.
func (c *crossing) cross(a, b *node) {
	// Byte i of a word has a bit for each lane of b that meets lane i of a.
	const eachByte, diagonal, aboveDiagonal = 0x0101_0101_0101_0101, 0x8040_2010_0804_0201, 0x0080_c0e0_f0f8_fcfe
	var hits kernel.BoxCrossings
	kernel.CrossBoxes(&b.boxes, a.rows(), &hits)
	met := binary.LittleEndian.Uint64(hits.Met[:]) & (eachByte * uint64(b.used))
	switch {
	case a != b:
	case a.height == 0:
		met &= aboveDiagonal
	default:
		met &= aboveDiagonal | diagonal
	}
	for ; met != 0; met &= met - 1 {
		at := bits.TrailingZeros64(met)
		if !a.used.has(at / width) {
			continue
		}
		x, y := a.entries[at/width%width], b.entries[at%width]
		if a.height == 0 {
			c.visit(x, y)
		} else if x, y := &c.tree.nodes[x], &c.tree.nodes[y]; c.partnersOf(x)&y.groups != 0 {
			c.cross(x, y)
		}
	}
}
