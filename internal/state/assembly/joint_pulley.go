package assembly

import (
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// pulley is a rope from each anchor to a fixed point, of lengths l₁ and l₂ and directions u₁ and u₂.
// Its one node has a stop for each side, which keeps the anchor from running into the point, and the limit:
//
//	l₁ ≥ stop    l₂ ≥ stop    0 ≤ l₁ + ratio·l₂ ≤ rope
type pulley struct{ plain }

const ropeRow = 2

// The stops are at this share of the rope, but no further than mostStop, in m.
const stopShare, mostStop = 0.01, 0.1

func (pulley) shape(*kernel.Joint, *graph.Linkage) shape { return shape{nodes: 1, drives: 3} }

func (pulley) place(j *joint) {
	l, none := j.linkage, vec{}
	first, second := j.a.position.Add(j.armA).Sub(vec64.From(l.Over[0])), j.b.position.Add(j.armB).Sub(vec64.From(l.Over[1]))
	u, v := first.Unit(), second.Unit()
	l.twin.along(none, j.armA, u, none, u)
	j.nodes[0].along(none, j.armB, none, v, v.Scale(float64(l.Ratio)))
	l.coordinates[0], l.coordinates[1] = first.Length(), second.Length()
	j.coordinate = l.coordinates[0] + float64(float64(l.Ratio)*l.coordinates[1])
}

func (pulley) load(j *joint) {
	for i := range ropeRow {
		j.drives[i].start(&j.nodes[0], i)
		give := component(&j.nodes[0].give, i)
		*give = max(*give, loopGive) // a stop lies along the rope
		j.drives[i].startLimit(float64(j.row.Locked[i]), false)
	}
	axis(j.drives[ropeRow:]).loadLimit(&j.nodes[0], ropeRow, &j.row.Drive, &j.row.Free)
}

func (p pulley) aim(j *joint) {
	l := j.linkage
	p.aimRows(j, bias, lengthening(j.a, j.armA, l.twin.force[0], l.coordinates[0]), lengthening(j.b, j.armB, j.nodes[0].force[1], l.coordinates[1]))
}

func (p pulley) hold(j *joint) { p.aimRows(j, 0, 0, 0) }

func (pulley) aimRows(j *joint, bias, curveA, curveB float64) {
	l := j.linkage
	stop := min(float64(stopShare*float64(j.row.Drive.Upper)), mostStop)
	for i, curve := range [...]float64{curveA, curveB} {
		j.drives[i].aim(-allowedMove(l.coordinates[i]-stop, bias)-curve, far)
	}
	axis(j.drives[ropeRow:]).aim(&j.row.Drive, j.coordinate, bias, curveA+float64(float64(l.Ratio)*curveB))
}

// lengthening is the second-order growth of a rope to the end of a member's arm.
func lengthening(m *member, arm, along vec, length float64) float64 {
	curve := arc(m.likelyTurn, arm)
	across := m.likelyMove.Add(m.likelyTurn.Cross(arm)).Add(curve).Cross(along).Length()
	return curve.Dot(along) + float64(across*min(1, across/(length+leastLength))/2)
}

func (pulley) bear(j *joint) {
	onA, _, _ := j.linkage.twin.wrench(j.nodes[0].lambda)
	j.a.bear(onA, onA.Length(), &j.armA, &j.leverA)
	j.b.bear(j.pull, j.pull.Length(), &j.armB, &j.leverB)
}

func (pulley) store(j *joint) {
	j.storeLocked(ropeRow)
	j.row.Coordinate = float32(j.coordinate)
	axis(j.drives[ropeRow:]).store(&j.row.Free)
}
