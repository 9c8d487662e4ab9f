package assembly

import (
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// axial is what joints with five locked rows share. The sixth row is the limit, and a third node
// has the other drives.
type axial struct{ plain }

func (axial) shape(row *kernel.Joint, _ *graph.Linkage) shape {
	return shape{nodes: 2}.withAxis(&row.Drive)
}

func (axial) load(j *joint) {
	j.loadLocked(2)
	x := axis(j.drives)
	if x.loadLimit(&j.nodes[1], 2, &j.row.Drive, &j.row.Free); x.driven() {
		x.loadDrives(&j.nodes[2], j.nodes[:2], &j.row.Drive, &j.row.Free)
	}
}

func (axial) hold(j *joint) { axis(j.drives).aim(&j.row.Drive, j.coordinate, 0, 0) }

func (axial) store(j *joint) {
	j.storeLocked(5)
	j.row.Coordinate = float32(j.coordinate)
	axis(j.drives).store(&j.row.Free)
}

// hinge is along X, Y and Z, and then about y, z and a.
type hinge struct{ axial }

func (hinge) place(j *joint) {
	var axes block
	setAxes(&axes, j.frameA)
	a, n := axes[0], j.nodes
	j.coordinate = j.angle()
	n[0].pin(j.armA, j.armB)
	if n[1].about(axes[1], axes[2], a); len(n) > 2 {
		n[2].about(a, a, a)
	}
}

func (hinge) aim(j *joint) {
	j.closeGap()
	// B's axis must end where A's does. Both arcs start from a: that of b would feed a fast wheel's tilt.
	n := &j.nodes[1]
	a, b := n.torqueA[2], axisOf(j.frameB)
	apart := b.Scale(bias).Add(arc(j.b.likelyTurn, a)).Sub(arc(j.a.likelyTurn, a))
	n.target = n.torqueA.Times(apart.Cross(a))
	axis(j.drives).aim(&j.row.Drive, j.coordinate, bias, 0)
}

// slider is about X, Y and Z, and then along y, z and a.
type slider struct{ axial }

func (slider) place(j *joint) {
	var axes block
	setAxes(&axes, j.frameA)
	a, n := axes[0], j.nodes
	// The line turns with A, so A's lever reaches to B's anchor.
	j.coordinate, j.armA = j.gap.Dot(a), j.armA.Add(j.gap)
	n[0].aboutWorld()
	if n[1].along(j.armA, j.armB, axes[1], axes[2], a); len(n) > 2 {
		n[2].along(j.armA, j.armB, a, a, a)
	}
}

// slidingCurve is curve for a joint whose armA reaches to B's anchor. Seen from A, which turns by θ,
// that goes from r to R(−θ)·(r + Δ).
func (j *joint) slidingCurve() vec {
	a, b := j.a, j.b
	arcB := arc(b.likelyTurn, j.armB)
	shift := b.likelyMove.Sub(a.likelyMove).Add(b.likelyTurn.Cross(j.armB)).Add(arcB)
	return arcB.Sub(a.likelyTurn.Cross(shift)).Add(arc(a.likelyTurn.Scale(-1), j.armA.Add(shift)))
}

func (slider) aim(j *joint) {
	n := j.nodes
	curve := n[1].force.Times(j.slidingCurve())
	n[0].target, n[1].target = j.misalignment().Scale(-bias), n[1].force.Times(j.gap).Scale(-bias).Sub(curve)
	axis(j.drives).aim(&j.row.Drive, j.coordinate, bias, curve.Z)
}

func (slider) bear(j *joint) {
	var l lever
	l.set(j.a.axes.Times(j.armA))
	j.bearArms(&l)
}

func (slider) doubts(j *joint) (outgrown, strays bool) { return false, j.slidesAstray(&j.nodes[1]) }

// slidesAstray reports whether the motion along a node's rows belies the last slidingCurve.
func (j *joint) slidesAstray(n *node) bool {
	miss := j.a.turn.Cross(n.force.Combine(n.motion()).Sub(j.passing()))
	return miss.Dot(miss) > stray*stray*(j.armA.Dot(j.armA)+j.armB.Dot(j.armB)+leastLength)
}
