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
	mostKept      = 0.998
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
		j := &a.joints[i]
		j.pull, j.twist = j.wrench()
		j.kind.bear(j)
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
	for i := range a.driven() {
		j := &a.joints[i]
		j.kind.brace(j)
	}
}

// carry decides how much momentum the added inertia keeps into the next substep.
func (a *Assembly) carry() {
	var fastest float64
	for i := range a.joints {
		if j := &a.joints[i]; j.a.motion != nil && j.b.motion != nil && (j.a.stiff || j.b.stiff) {
			if bend := j.b.startTurn.Sub(j.a.startTurn); bend.Dot(bend) > fastest {
				fastest = bend.Dot(bend)
			}
		}
	}
	a.kept = mostKept * smoothness(fastest)
}

// lever is an anchor in its member's axes.
type lever struct {
	anchor vec
	length float64
	// spread holds the squares of its direction.
	spread vec
}

func (l *lever) set(anchor vec) {
	const tiny = 1e-30 // m²
	square := anchor.Dot(anchor)
	l.anchor, l.length, l.spread = anchor, math.Sqrt(square), anchor.Mul(anchor).Scale(1/(square+tiny))
}

// bear adds the geometric stiffness of a force f on an arm r. It resists a turn across the arm by
// up to |f||r|, and one about the arm by up to |f×r|.
func (m *member) bear(force vec, size float64, arm *vec, l *lever) {
	across, along := float64(size*l.length), force.Dot(*arm)
	around := math.Sqrt(math.Abs((across - along) * (across + along)))
	m.stiffness = m.stiffness.Add(splat(across)).AddScaled(l.spread, around-across)
}

// stiffen sets A = max(0, k − explicitShare·I), and M⁻¹ for it.
func (m *member) stiffen() {
	k := m.stiffness.AddScaled(m.inertia, -explicitShare)
	m.added = vec{X: positive(k.X), Y: positive(k.Y), Z: positive(k.Z)}
	m.stiff = m.added != vec{}
	m.invert()
}

// outgrown reports whether the stiffness is more than the inertia in use can bear.
func (m *member) outgrown() bool {
	k := m.stiffness.AddScaled(m.inertia.Add(m.added), -outgrowth)
	return k.X > 0 || k.Y > 0 || k.Z > 0
}

// shed takes out of δ what the added inertia's momentum would be at a turn: θ −= I′⁻¹·A·turn.
func (m *member) shed(turn vec) {
	a := &m.axes
	local := vec{X: a[0].Dot(turn), Y: a[1].Dot(turn), Z: a[2].Dot(turn)}
	if m.locked {
		m.turn = m.turn.Sub(m.angular.Times(a.Combine(local.Mul(m.added))))
		return
	}
	local = local.Mul(m.addedShare)
	m.turn = m.turn.Sub(a[0].Scale(local.X).AddScaled(a[1], local.Y).AddScaled(a[2], local.Z))
}
