package impact

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

const (
	// tolerance is the share of a blow that may be left unsolved.
	tolerance = 1e-4
	// A solve takes leastSweeps even when the cluster's visits are spent, and at most sweepsPerRoot times
	// the root of its conditioning. With much friction it may never settle.
	leastSweeps, sweepsPerRoot = 4, 32
)

// limitSweeps estimates the conditioning as the number of bodies, times their mass over the least among them.
func (c *Cluster) limitSweeps() {
	var count, mass, lightest float64
	for i := range c.Bodies {
		if inverse := c.Bodies[i].InverseMass.Largest(); inverse > 0 {
			count, mass, lightest = count+1, mass+1/inverse, max(lightest, inverse)
		}
	}
	const alone = 8 // that of one body on four points
	c.sweeps = int(sweepsPerRoot * math.Sqrt(min(max(count*mass*lightest, alone), 1e8)))
}

// solve runs Gauss-Seidel sweeps until no velocity changes by more than a share of the blow. They alone
// would need as many as the ratio of the masses. Nesterov's momentum brings that down to about its root.
// It starts afresh when it overshoots, as O'Donoghue and Candès propose. Conjugate directions were tried:
// friction makes them start afresh too often.
func (c *Cluster) solve(blow float64) {
	enough := (tolerance * blow) * (tolerance * blow)
	if len(c.rows) == 1 {
		c.rows[0].solveAlone(enough)
		return
	}
	var last, run float64
	for i := range c.rows {
		c.rows[i].momentum = vec64.Vec{}
	}
	for sweep := 1; ; sweep++ {
		size, largest, along := c.sweep()
		if c.visits -= len(c.rows); largest <= enough || sweep >= c.sweeps || c.visits <= 0 && sweep >= leastSweeps {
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
		impulse := r.answer(r.impulse, r.velocity())
		r.change = impulse.Sub(r.impulse)
		r.setImpulse(impulse)
		effect := r.mobility.Times(r.change)
		size, largest, along = size+effect.Dot(r.change), max(largest, effect.Dot(effect)), along+effect.Dot(r.momentum)
	}
	return size, largest, along
}

// solveAlone is solve for a point that is the only row, as most are. Its bodies are pushed just once.
func (r *row) solveAlone(enough float64) {
	k, velocity := &r.mobility, r.velocity()
	adjugate := vec64.Mat{X: k.Y.Cross(k.Z), Y: k.Z.Cross(k.X), Z: k.X.Cross(k.Y)}
	impulse := adjugate.Times(velocity).Scale(-1 / k.X.Dot(adjugate.X))
	if limit := r.point.Friction * impulse.X; impulse.X > r.least && float64(impulse.Y*impulse.Y)+float64(impulse.Z*impulse.Z) < limit*limit {
		r.setImpulse(impulse) // it sticks
		return
	}
	impulse = vec64.Vec{}
	for range sweepsPerRoot {
		next := r.answer(impulse, velocity)
		effect := k.Times(next.Sub(impulse))
		if impulse, velocity = next, velocity.Add(effect); effect.Dot(effect) <= enough {
			break
		}
	}
	r.setImpulse(impulse)
}
