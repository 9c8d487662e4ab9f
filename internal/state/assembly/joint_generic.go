package assembly

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// generic is along a, y and z, or pinned if all of those are locked, and then has a row for each of
// its three angles. A free axis's row is its limit, and one with drives has a node for those.
//
// The angles α, β and γ turn frame A into frame B, about e₁ which is fixed to A, e₂, and e₃ which is
// fixed to B. So θB − θA = δα·e₁ + δβ·e₂ + δγ·e₃, and the rows are the dual basis of those.
type generic struct{ plain }

func (generic) shape(_ *kernel.Joint, l *graph.Linkage) shape {
	s := shape{nodes: 2}
	for i := range l.Axes {
		if l.Axes[i].Free {
			s = s.withAxis(&l.Axes[i].Drive)
		}
	}
	return s
}

// freeAxes visits the free axes with their drives, and the node of those that are driven.
func (j *joint) freeAxes(yield func(int, freeAxis) bool) {
	drives, nodes := j.drives, j.nodes[2:]
	for i := range j.linkage.Axes {
		if def := &j.linkage.Axes[i]; def.Free {
			s := shape{}.withAxis(&def.Drive)
			x := freeAxis{def, cut(&drives, int(s.drives)), nil}
			if s.nodes > 0 {
				x.node = &cut(&nodes, 1)[0]
			}
			if !yield(i, x) {
				return
			}
		}
	}
}

type freeAxis struct {
	def *graph.Axis
	axis
	node *node
}

func (l *linkage) slides() bool { return l.Axes[0].Free || l.Axes[1].Free || l.Axes[2].Free }

// anglesOf returns the angles from frame a to frame b, and their rows, by the letters of their axes.
func anglesOf(a, b *block, order [3]uint8) (angles [3]float64, rows block) {
	const nearlyLocked = 0.1 // cos β: where it is zero, α and γ turn about one line
	first, middle, last, sign := order[0], order[1], order[2], 1.0
	if (first+1)%3 != middle {
		sign = -1
	}
	angle := func(sin, cos float64) float64 { return float64(geom.Atan2(float32(sign*sin), float32(cos))) }
	e1, e3 := a[first], b[last]
	across := e3.Cross(e1).Scale(sign)
	e2, cos := across.Unit(), across.Length()
	angles[first], angles[middle] = angle(-a[middle].Dot(e3), a[last].Dot(e3)), angle(e1.Dot(e3), cos)
	angles[last] = angle(-e1.Dot(b[middle]), e1.Dot(b[first]))
	scale := sign / max(cos, nearlyLocked)
	rows[first], rows[middle], rows[last] = e2.Cross(e3).Scale(scale), e2, e1.Cross(e2).Scale(scale)
	return angles, rows
}

func (generic) place(j *joint) {
	var a, b block
	setAxes(&a, j.frameA)
	setAxes(&b, j.frameB)
	l, n := j.linkage, j.nodes
	if l.slides() {
		j.armA = j.armA.Add(j.gap)
		n[0].along(j.armA, j.armB, a[0], a[1], a[2])
	} else {
		n[0].pin(j.armA, j.armB)
	}
	angles, rows := anglesOf(&a, &b, l.Order)
	n[1].about(rows[0], rows[1], rows[2])
	for i, angle := range angles {
		if l.Axes[3+i].Free && uint8(i) != l.Order[1] {
			angle = nearestTurn(angle, l.coordinates[3+i])
		}
		l.coordinates[i], l.coordinates[3+i] = j.gap.Dot(a[i]), angle
	}
	for i, x := range j.freeAxes {
		if u := i % 3; x.node != nil && i < 3 {
			x.node.along(j.armA, j.armB, a[u], a[u], a[u])
		} else if x.node != nil {
			x.node.about(rows[u], rows[u], rows[u])
		}
	}
}

func (generic) load(j *joint) {
	j.loadLocked(2)
	for i, x := range j.freeAxes {
		x.loadLimit(&j.nodes[i/3], i%3, &x.def.Drive, &x.def.Multipliers)
	}
	for _, x := range j.freeAxes {
		if x.node != nil {
			x.loadDrives(x.node, j.nodes[:2], &x.def.Drive, &x.def.Multipliers)
		}
	}
}

// turningCurve is how far the angles will end from where their rows say, if the members turn as is likely.
func turningCurve(j *joint) (curve vec) {
	var a, b block
	setAxes(&a, turnedBy(j.frameA, j.a.likelyTurn))
	setAxes(&b, turnedBy(j.frameB, j.b.likelyTurn))
	angles, _ := anglesOf(&a, &b, j.linkage.Order)
	linear := j.nodes[1].torqueA.Times(j.b.likelyTurn.Sub(j.a.likelyTurn))
	// It is of the second order, except where the angles leap.
	most := float64(j.a.likelyTurn.Dot(j.a.likelyTurn) + j.b.likelyTurn.Dot(j.b.likelyTurn))
	for i, angle := range angles {
		miss := nearestTurn(angle-j.linkage.coordinates[3+i]-linear.At(i), 0)
		*component(&curve, i) = math.Copysign(min(math.Abs(miss), most), miss)
	}
	// The likely turn has the last correction in it, which would feed on itself in the fastest spins.
	return curve.Scale(1 / (1 + float64(most*most/4)))
}

func (generic) aim(j *joint) {
	l, n := j.linkage, j.nodes
	curves := [2]vec{1: turningCurve(j)}
	if l.slides() {
		curves[0] = n[0].force.Times(j.slidingCurve())
	}
	for i, coordinate := range l.coordinates {
		*component(&n[i/3].target, i%3) = -float64(bias*coordinate) - curves[i/3].At(i%3)
	}
	if !l.slides() {
		j.closeGap()
	}
	for i, x := range j.freeAxes {
		x.aim(&x.def.Drive, l.coordinates[i], bias, curves[i/3].At(i%3))
	}
}

func (generic) hold(j *joint) {
	for i, x := range j.freeAxes {
		x.aim(&x.def.Drive, j.linkage.coordinates[i], 0, 0)
	}
}

func (generic) bear(j *joint) {
	l := j.linkage
	if l.slides() {
		slider{}.bear(j)
	} else {
		j.bearArms(&j.leverA)
	}
	// With two free turns, the axis of a torque moves with both bodies.
	if l.Axes[3+l.Order[0]].Free && l.Axes[3+l.Order[2]].Free {
		j.bearTorque()
	}
}

func (generic) doubts(j *joint) (outgrown, strays bool) {
	return false, j.linkage.slides() && j.slidesAstray(&j.nodes[0])
}

func (generic) store(j *joint) {
	j.storeLocked(6)
	first := true
	for i, x := range j.freeAxes {
		x.store(&x.def.Multipliers)
		if x.def.Coordinate = float32(j.linkage.coordinates[i]); first {
			j.row.Coordinate, first = x.def.Coordinate, false
		}
	}
}
