package impact

import "github.com/archipelago-physics/archipelago/internal/base/vec64"

// solve runs Gauss-Seidel sweeps until no velocity changes by more than a share of the blow. They alone
// would need as many as the ratio of the masses. Conjugate directions, as in Silcowitz-Hansen and
// others' nonsmooth nonlinear conjugate gradients (2010), bring that down to about its root.
func (c *Cluster) solve(blow float64) {
	const tolerance, leastSweeps = 1e-4, 4
	enough, last := (tolerance*blow)*(tolerance*blow), 0.0
	for sweep := 1; ; sweep++ {
		size, largest := c.sweep()
		if c.visits -= len(c.rows); largest <= enough || c.visits <= 0 && sweep >= leastSweeps {
			return
		}
		restart := !(size < last)
		for i := range c.rows {
			r := &c.rows[i]
			var onward vec64.Vec
			if !restart {
				onward = r.direction.Scale(size / last)
				r.setImpulse(r.impulse.Add(onward))
			}
			r.direction = onward.Add(r.change)
		}
		last = size
	}
}

// sweep solves each row in turn. It returns ΣΔP·K·ΔP, and the largest square of a change of velocity.
func (c *Cluster) sweep() (size, largest float64) {
	for i := range c.rows {
		r := &c.rows[i]
		impulse := r.answer()
		r.change = impulse.Sub(r.impulse)
		r.setImpulse(impulse)
		effect := r.mobility.MulVec(r.change)
		size, largest = size+effect.Dot(r.change), max(largest, effect.Dot(effect))
	}
	return size, largest
}
