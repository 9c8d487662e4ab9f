package assembly

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// distance has its limit along g. Its tension resists the anchors' passing each other with a
// geometric stiffness of its own, |λ|/|g|. As mass added to the bodies that would drag on all their
// motion, so it is the mass of two rows across g, the brace.
type distance struct{ plain }

const braceRows = 0b011

func (distance) shape(row *kernel.Joint, _ *graph.Linkage) shape {
	return shape{nodes: 1}.withAxis(&row.Drive)
}

func (distance) place(j *joint) {
	a, n := j.gap.Unit(), j.nodes
	y, z := tangents(a)
	across := n[0].force.Combine(vec{X: n[0].lambda.X, Y: n[0].lambda.Y})
	j.coordinate, n[0].lambda.X, n[0].lambda.Y = j.gap.Length(), across.Dot(y), across.Dot(z)
	if n[0].along(j.armA, j.armB, y, z, a); len(n) > 1 {
		n[1].along(j.armA, j.armB, a, a, a)
	}
}

func (distance) load(j *joint) {
	x, n := axis(j.drives), &j.nodes[0]
	n.slack, n.lambda = braceRows, vec{}
	if x.loadLimit(n, 2, &j.row.Drive, &j.row.Free); x.driven() {
		x.loadDrives(&j.nodes[1], j.nodes[:1], &j.row.Drive, &j.row.Free)
	}
}

func (d distance) aim(j *joint) {
	// The length ends as |g + δ|, of which the rows see the part along g.
	a, curve := j.nodes[0].force[2], j.curve()
	across := j.passing().Add(curve).Cross(a).Length()
	lengthening := float64(across * min(1, across/(j.coordinate+leastLength)) / 2)
	d.aimBrace(j)
	axis(j.drives).aim(&j.row.Drive, j.coordinate, bias, curve.Dot(a)+lengthening)
}

func (d distance) hold(j *joint) {
	d.aimBrace(j)
	axis(j.drives).aim(&j.row.Drive, j.coordinate, 0, 0)
}

// aimBrace gives the brace the momentum with which the substep began.
func (distance) aimBrace(j *joint) {
	a, b, n := j.a, j.b, &j.nodes[0]
	passing := b.startMove.Add(b.startTurn.Cross(j.armB)).Sub(a.startMove.Add(a.startTurn.Cross(j.armA)))
	n.target = n.force.Times(passing)
	// A joint that swings fast bends a chain of them.
	swing := n.target.Scale(2 / (j.coordinate + leastLength))
	n.target = n.target.Scale(*j.kept * smoothness(float64(swing.X*swing.X)+float64(swing.Y*swing.Y)))
}

func (distance) store(j *joint) {
	j.row.Coordinate = float32(j.coordinate)
	axis(j.drives).store(&j.row.Free)
}

// leastLength keeps a joint whose anchors meet from having a stiffness without bound, in m.
const leastLength = 1e-4

// sway returns the joint's geometric stiffness, and the mass that its bodies have against it.
func (distance) sway(j *joint) (stiffness, mass float64) {
	return math.Abs(j.pull.Dot(j.gap.Unit())) / (j.coordinate + leastLength), 1 / j.a.linear.Add(j.b.linear).Largest()
}

func (d distance) brace(j *joint) {
	n := &j.nodes[0]
	stiffness, mass := d.sway(j)
	if excess := stiffness - float64(explicitShare*mass); excess > 0 {
		n.slack, n.compliance.X, n.compliance.Y = n.slack&^braceRows, 1/excess, 1/excess
	} else {
		n.slack, n.compliance.X, n.compliance.Y, n.lambda.X, n.lambda.Y = n.slack|braceRows, 0, 0, 0, 0
	}
}

func (d distance) doubts(j *joint) (outgrown, strays bool) {
	n := &j.nodes[0]
	stiffness, mass := d.sway(j)
	if n.compliance.X > 0 {
		mass += 1 / n.compliance.X
	}
	likely, is := n.force.Times(j.passing()), n.motion()
	likely.Z, is.Z = 0, 0
	return stiffness > outgrowth*mass, math.Abs(is.Dot(is)-likely.Dot(likely)) > stray*j.coordinate*j.coordinate
}
