package assembly

import "github.com/archipelago-physics/archipelago/internal/base/vec64"

// precess finds the gyroscopic terms of the rotors. They go by the velocities in the middle of the
// change from one substep to the next, which keep to the rows as they stand: Jδ = 0.
func (a *Assembly) precess() {
	for round := range retries {
		changed := false
		for i := range a.bodies() {
			changed = a.members[i].precess(round == 0) || changed
		}
		if !changed {
			return
		}
		a.hold()
		a.solveAfresh()
	}
}

// precess takes Euler's equations at the middle of the substep, with the constraints' turn, and
// reports whether that changed much. The body kernels take them without it. That only ever loses
// energy, which will do for a link that spins about its length, but a gyroscope would sink steadily.
func (m *member) precess(first bool) (changed bool) {
	const slow, fast, slender, tolerance = 1e-3, 1, 0.15, 3e-6 // rad², rad², and two shares
	was, square := m.precession, m.startTurn.Dot(m.startTurn)
	if m.precession = (vec{}); square < slow || square > fast {
		return false
	}
	if i := m.inertia; m.added != (vec{}) || min(i.X, i.Y, i.Z) < slender*i.Largest() {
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
	was = was.Sub(m.precession)
	return was.Dot(was) > tolerance*tolerance*square
}
