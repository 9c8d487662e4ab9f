package impact

import "github.com/archipelago-physics/archipelago/internal/base/vec64"

// solve runs Gauss-Seidel sweeps until no velocity changes by more than a share of the blow. They alone
// would need as many as the ratio of the masses. Nesterov's momentum brings that down to about its root.
// It starts afresh when it overshoots, as O'Donoghue and Candès propose. Conjugate directions were tried:
// friction makes them start afresh too often.
func (c *Cluster) solve(blow float64) {
	const tolerance, leastSweeps = 1e-4, 4
	enough := (tolerance * blow) * (tolerance * blow)
	var last, run float64
	for i := range c.rows {
		c.rows[i].momentum = vec64.Vec{}
	}
	for sweep := 1; ; sweep++ {
		size, largest, along := c.sweep()
		if c.visits -= len(c.rows); largest <= enough || c.visits <= 0 && sweep >= leastSweeps {
			return
		}
		if run++; along < 0 || size > 2*last {
			run = 1
		}
		for i := range c.rows {
			r := &c.rows[i]
			r.momentum = r.momentum.Add(r.change).Scale((run - 1) / (run + 0.5))
			r.setImpulse(r.impulse.Add(r.momentum))
		}
		last = size
	}
}

// sweep solves each row in turn. It returns ΣΔP·K·ΔP, the largest |K·ΔP|², and Σmomentum·K·ΔP.
func (c *Cluster) sweep() (size, largest, along float64) {
	for i := range c.rows {
		r := &c.rows[i]
		impulse := r.answer()
		r.change = impulse.Sub(r.impulse)
		r.setImpulse(impulse)
		effect := r.mobility.MulVec(r.change)
		size, largest, along = size+effect.Dot(r.change), max(largest, effect.Dot(effect)), along+effect.Dot(r.momentum)
	}
	return size, largest, along
}
