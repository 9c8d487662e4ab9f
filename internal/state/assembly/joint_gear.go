package assembly

import (
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// gear has one row, made of the free rows of two hinges or sliders:
//
//	C = q₂ − ratio·q₁    J = J₂ − ratio·J₁
//
// C is the joint's coordinate. It is summed from the changes of q₁ and q₂, and so keeps its precision
// over any number of turns.
type gear struct{ plain }

func (gear) shape(*kernel.Joint, *graph.Linkage) shape { return shape{nodes: 1} }
func (gear) hold(*joint)                               {}
func (gear) aim(j *joint)                              { j.nodes[0].target = vec{X: -bias * j.coordinate} }

// bear leaves the arms to the two joints: a gear's load on them is seldom the greater part.
func (gear) bear(*joint) {}

func (gear) place(j *joint) {
	l := j.linkage
	for i, n := range [...]*node{&l.twin, &j.nodes[0]} {
		side, m, scale := &l.sides[i], &l.Meshed[i], [...]float64{-float64(l.Ratio), 1}[i]
		side.locate()
		axis, last := axisOf(side.frameA), m.Last
		if u := axis.Scale(scale); m.Class == graph.Hinge {
			m.Last = float32(side.wrappedAngle())
			n.about(u, vec{}, vec{})
		} else {
			m.Last = float32(side.gap.Dot(axis))
			n.along(side.armA.Add(side.gap), side.armB, u, vec{}, vec{})
		}
		change := float64(m.Last) - float64(last)
		if m.Class == graph.Hinge {
			change = nearestTurn(change, 0)
		}
		if l.Engaged {
			j.coordinate += float64(scale * change)
		}
	}
	l.Engaged, j.armB = true, l.sides[1].armB
}

func (gear) load(j *joint) {
	j.loadLocked(1)
	j.nodes[0].slack = 0b110
}

func (gear) store(j *joint) {
	j.storeLocked(1)
	j.row.Coordinate = narrow(j.coordinate)
}
