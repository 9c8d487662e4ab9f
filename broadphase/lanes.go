package broadphase

import (
	"unsafe"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// batch is how many nodes one call of overlapping tests.
const batch = 16

// found holds the entries of a batch of nodes.
type found [batch * width]int32

// overlapping lists the entries of up to batch nodes that overlap a box or are stale. It
// passes over a node that holds none of some groups.
func overlapping(nodes []node, indices []int32, box *geom.AABB, among Groups, out *found) int {
	var hits kernel.BoxHits
	count := 0
	for _, index := range indices {
		n := &nodes[index]
		if n.groups&among == 0 {
			continue
		}
		kernel.OverlapBoxes(&n.boxes, (*kernel.Box)(box), &hits)
		// Few lanes are met. Writing four entries whatever their number leaves no branch to mispredict.
		for met := (laneSet(hits.Met) | n.stale) & n.used; ; {
			to, many := (*[4]int32)(out[count:]), met.len()
			to[0], met = n.entries[met.first()], met.rest()
			to[1], met = n.entries[met.first()], met.rest()
			to[2], met = n.entries[met.first()], met.rest()
			to[3], met = n.entries[met.first()], met.rest()
			if count += min(many, len(to)); met == 0 {
				break
			}
		}
	}
	return count
}

// unite finds the bounds of a node's lanes, ignoring NaN. The sign of a zero is unspecified.
func unite(n *node, bounds *geom.AABB) {
	n.boxes.Unite(bounds)
}

func (e *Entry) row() *kernel.BoxRow { return (*kernel.BoxRow)(unsafe.Pointer(e)) }

func (n *node) rows() *kernel.BoxRows { return (*kernel.BoxRows)(unsafe.Pointer(&n.boxes)) }

// fitAll gives every lane of a node the bounds of its child.
func (t *Tree) fitAll(n *node) {
	var children kernel.Children
	for lane := range width {
		child := n.entries[n.used.first()]
		if n.used.has(lane) {
			child = n.entries[lane]
		}
		children.Boxes[lane] = t.nodes[child].rows()
	}
	kernel.UniteBoxes(&children, &n.boxes)
	for free := ^n.used; free != 0; free = free.rest() {
		n.vacate(free.first())
	}
}
