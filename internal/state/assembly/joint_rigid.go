package assembly

import (
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// pivot is a ball joint that is wholly free to turn. Its one node is along X, Y and Z.
type pivot struct{ plain }

func (pivot) shape(*kernel.Joint, *graph.Linkage) shape { return shape{nodes: 1} }
func (pivot) place(j *joint)                            { j.nodes[0].pin(j.armA, j.armB) }
func (pivot) load(j *joint)                             { j.loadLocked(1) }
func (pivot) aim(j *joint)                              { j.closeGap() }
func (pivot) hold(*joint)                               {}
func (pivot) store(j *joint)                            { j.storeLocked(3) }

// assistant is a pivot beside a joint that the kernels solve. Their soft rows then see no gap, and
// the load passes to this one.
type assistant struct{ pivot }

func (assistant) load(*joint)    {}
func (assistant) store(j *joint) { j.force = j.force.Add(vec64.From(j.row.Force)) }

// fixed has a second node, about X, Y and Z.
type fixed struct{ plain }

func (fixed) shape(*kernel.Joint, *graph.Linkage) shape { return shape{nodes: 2} }
func (fixed) load(j *joint)                             { j.loadLocked(2) }
func (fixed) hold(*joint)                               {}
func (fixed) store(j *joint)                            { j.storeLocked(6) }

func (fixed) place(j *joint) {
	j.nodes[0].pin(j.armA, j.armB)
	j.nodes[1].aboutWorld()
}

func (fixed) aim(j *joint) {
	j.closeGap()
	j.nodes[1].target = j.misalignment().Scale(-bias)
}

func (n *node) aboutWorld() { n.about(vec{X: 1}, vec{Y: 1}, vec{Z: 1}) }
