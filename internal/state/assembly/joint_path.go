package assembly

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// path is a slider along a curve in frame A. With (t, y, z) the curve's axes at the place nearest to
// B's anchor, its first node is along y, z and t, and the last of those is the limit. If B follows
// the curve, whose axes turn by w in a metre, a second node is about X, Y and Z, less w·along(t).
// Another has the drives.
type path struct{ plain }

func (path) lockedNodes(l *graph.Linkage) int32 {
	if l.Follows {
		return 2
	}
	return 1
}

func (p path) shape(row *kernel.Joint, l *graph.Linkage) shape {
	return shape{nodes: p.lockedNodes(l)}.withAxis(&row.Drive)
}

func (path) place(j *joint) {
	var inA, axes block
	setAxes(&inA, j.frameA)
	l, n := j.linkage, j.nodes
	j.coordinate, j.armA = l.Curve.Follow(inA.Times(j.gap), j.coordinate), j.armA.Add(j.gap)
	point, slope, _ := l.Curve.At(j.coordinate)
	j.gap, j.frameA = j.gap.Sub(inA.Combine(point)), j.frameA.Mul(l.Curve.Frame(j.coordinate))
	setAxes(&axes, j.frameA)
	t := axes[0]
	if n[0].along(j.armA, j.armB, axes[1], axes[2], t); axis(j.drives).driven() {
		n[len(n)-1].along(j.armA, j.armB, t, t, t)
	}
	if l.coordinates[0] = slope.Length(); !l.Follows {
		return
	}
	reach := l.Curve.Length() / float64(64*l.Curve.Spans())
	turn := l.Curve.Frame(j.coordinate + reach).Mul(l.Curve.Frame(j.coordinate - reach).Inverse())
	w := inA.Combine(vec64.From(turn.RotationVector())).Scale(0.5 / (float64(reach*l.coordinates[0]) + leastLength*leastLength))
	for i, about := range (block{{X: 1}, {Y: 1}, {Z: 1}}) {
		force := t.Scale(-w.At(i))
		n[1].setRow(i, force, about.Add(j.armA.Cross(force)), about.Add(j.armB.Cross(force)))
	}
}

func (p path) load(j *joint) {
	x, locked := axis(j.drives), j.nodes[:p.lockedNodes(j.linkage.Linkage)]
	j.loadLocked(len(locked))
	if x.loadLimit(&j.nodes[0], 2, &j.row.Drive, &j.row.Free); x.driven() {
		x.loadDrives(&j.nodes[len(locked)], locked, &j.row.Drive, &j.row.Free)
	}
}

func (path) aim(j *joint) {
	// The curve leaves its tangent by this much on the way to where the anchor is likely to end.
	l, n := j.linkage, j.nodes
	ahead := n[0].force[2].Dot(j.passing()) / max(l.coordinates[0], 0.25)
	here, _, _ := l.Curve.At(j.coordinate)
	there, _, _ := l.Curve.At(j.coordinate + ahead)
	frame := l.Curve.Frame(j.coordinate)
	bend := frame.Unrotate(there.Sub(here).Round())

	curve := n[0].force.Times(j.slidingCurve())
	n[0].target = n[0].force.Times(j.gap).Scale(-bias).Sub(curve).Add(vec64.From(geom.V(bend.Y, bend.Z, 0)))
	axis(j.drives).aim(&j.row.Drive, j.coordinate, bias, curve.Z)
	if l.Follows {
		q := shortest(j.frameB.Mul(j.frameA.Mul(l.Bearing).Inverse()))
		n[1].target = vec64.From(geom.V(q.X, q.Y, q.Z)).Scale(-2 * bias)
	}
}

func (path) hold(j *joint) { axial{}.hold(j) }
func (path) bear(j *joint) { slider{}.bear(j) }

func (path) doubts(j *joint) (outgrown, strays bool) {
	// A wrong guess at the speed misjudges the bend by ½κ(s² − s′²).
	const tolerance = 1e-4 // m
	n := &j.nodes[0]
	_, _, bend := j.linkage.Curve.At(j.coordinate)
	is, likely := n.motion().Z, n.force[2].Dot(j.passing())
	miss := bend.Scale((is - likely) * (is + likely) / 2)
	return false, miss.Dot(miss) > tolerance*tolerance || j.slidesAstray(n)
}

func (p path) store(j *joint) {
	j.storeLocked(3 * int(p.lockedNodes(j.linkage.Linkage)))
	j.row.Coordinate = float32(j.coordinate)
	axis(j.drives).store(&j.row.Free)
}
