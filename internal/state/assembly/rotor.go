package assembly

import (
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// The body kernels take Euler's equations before they know what the constraints will do. That
// loses a little energy, which will do for a link that spins about its length, but a gyroscope
// sinks steadily. So for a rotor they are taken again, at the middle of the true change of spin.

// isStout reports whether a body has enough inertia about every axis to act as a gyroscope.
func isStout(m *kernel.Mass) bool {
	const slender = 0.15
	i := m.InverseInertia
	return min(i.X, i.Y, i.Z) > slender*largest(i)
}

// whirls reports whether the member is a rotor, and a turn fast enough for that to matter.
func (m *member) whirls(turn vec) bool {
	const slow = 0.02 // rad
	return m.rotor && !m.stiff && turn.Dot(turn) > slow*slow
}

// precess finds the rotors' gyroscopic terms by iteration. The spin at the middle of the change
// keeps to the rows as they stand, so these solves are for Jδ = 0.
func (a *Assembly) precess() {
	for round := range retries {
		changed := false
		for i := range a.bodies() {
			if m := &a.members[i]; m.rotor {
				changed = m.precess(round == 0) || changed
			}
		}
		if !changed {
			return
		}
		a.hold()
		a.solveAfresh()
	}
}

// precess sets the member's term for its present turn, and reports whether that needs another round.
func (m *member) precess(first bool) bool {
	const fast, tolerance = 1, 3e-6 // rad², and a share of the turn
	was, square := m.precession, m.startTurn.Dot(m.startTurn)
	// The kernels may have capped a fast turn.
	if m.precession = (vec{}); square > fast || !m.whirls(m.startTurn) {
		return false
	}
	w := m.axes.Times(m.startTurn.Add(m.turn).Scale(0.5))
	if w.Dot(w) > fast {
		return was != vec{}
	}
	unturned := vec64.From(m.batch.ExternalTurn.At(m.lane)).AddScaled(m.startTurn, float64(m.mass.AngularDecay))
	taken := vec64.From(m.batch.PredictedTurn.At(m.lane)).Sub(unturned)
	m.precession = m.axes.Combine(vec64.From(m.mass.Euler).Mul(vec{X: w.Y * w.Z, Y: w.Z * w.X, Z: w.X * w.Y})).Sub(taken)
	if first {
		// The turn is still the last substep's guess, which is as wrong as the term is large.
		return taken.Dot(taken) > tolerance*tolerance || m.precession.Dot(m.precession) > tolerance*tolerance*square
	}
	change := was.Sub(m.precession)
	return change.Dot(change) > tolerance*tolerance*square
}
