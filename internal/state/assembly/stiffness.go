package assembly

import "math"

// A force on an arm resists the arm's turning, with a geometric stiffness k. A substep can follow
// that by itself up to explicitShare of the inertia. The excess is added to the inertia, I′ = I + A,
// which slows the zigzag of a taut chain to what a substep can follow (Tournier and others, 2015).
//
// In backward Euler the added inertia has no momentum. That is safe, but a whirling chain loses
// most of its energy in seconds. With all its momentum, a whipping chain blows up. So it keeps
// nearly all while the joints bend slowly, and none once any of them bends fast.
const (
	explicitShare = 0.1
	mostKept      = 0.997
	// fastBend is the turn of a joint in a substep at which half is kept, in rad.
	fastBend = 0.04
	// outgrowth is how many times I′ the stiffness may become before a pass starts again.
	outgrowth = 2
)

// smoothness falls from 1 to 0 with the square of a bend.
func smoothness(square float64) float64 {
	square /= fastBend * fastBend
	return 1 / (1 + float64(square*square))
}

func (a *Assembly) measureStiffness() {
	for i := range a.members {
		a.members[i].stiffness = vec{}
	}
	for i := range a.joints {
		a.joints[i].stiffen()
	}
	for i := range a.contacts {
		a.contacts[i].stiffen()
	}
}

// stiffen takes in the stiffness that was last measured.
func (a *Assembly) stiffen() {
	for i := range a.bodies() {
		a.members[i].stiffen()
	}
	for i := range a.joints {
		j := &a.joints[i]
		j.kind.brace(j)
	}
}

// carry decides how much momentum the added inertia keeps into the next substep.
func (a *Assembly) carry() {
	var fastest float64
	for i := range a.joints {
		if j := &a.joints[i]; j.a.motion != nil && j.b.motion != nil && (j.a.added != vec{} || j.b.added != vec{}) {
			if bend := j.b.startTurn.Sub(j.a.startTurn); bend.Dot(bend) > fastest {
				fastest = bend.Dot(bend)
			}
		}
	}
	kept := mostKept * smoothness(fastest)
	for i := range a.bodies() {
		a.members[i].carry(kept)
	}
	for i := range a.joints {
		a.joints[i].kept = kept
	}
}

// bear adds the geometric stiffness of a force f on an arm r, which is also given in the member's
// axes. It resists a turn across the arm by up to |f||r|, and one about the arm by up to |f×r|.
func (m *member) bear(force vec, size float64, arm, local vec) {
	if square := arm.Dot(arm); square > 0 {
		across, around := float64(size*math.Sqrt(square)), force.Cross(arm).Length()
		m.stiffness = m.stiffness.Add(splat(across)).AddScaled(local.Mul(local), (around-across)/square)
	}
}

// stiffen sets A = max(0, k − explicitShare·I), and M⁻¹ for it.
func (m *member) stiffen() {
	k := m.stiffness.AddScaled(m.inertia, -explicitShare)
	m.added = vec{X: positive(k.X), Y: positive(k.Y), Z: positive(k.Z)}
	m.invert()
}

// outgrown reports whether the stiffness is more than the inertia in use can bear.
func (m *member) outgrown() bool {
	k := m.stiffness.AddScaled(m.inertia.Add(m.added), -outgrowth)
	return k.X > 0 || k.Y > 0 || k.Z > 0
}

// carry notes the share of its momentum that the added inertia keeps, at the start of a substep.
func (m *member) carry(share float64) {
	if m.carried = (vec{}); m.added != (vec{}) {
		m.carried = m.axes.Times(m.startTurn).Mul(m.added).Scale(share)
	}
}

// shed takes the momentum of the added inertia out of a turn.
func (m *member) shed(turn vec) {
	if m.added != (vec{}) {
		m.turn = m.turn.Sub(m.angular.Times(m.axes.Combine(m.axes.Times(turn).Mul(m.added))))
	}
}
