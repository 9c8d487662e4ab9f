package impact

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// phase solves compression or expansion, and returns the work that it did, which is at most allowed.
// With P a point's impulse, and γ and γ′ its velocities before and after, a share σ of the impulses does
//
//	W(σ) = σ·ΣP·γ + ½σ²·ΣP·(γ′ − γ)
//
// γ is that of free fall even for a body that rests, so W includes what the shifts do against gravity.
func (c *Cluster) phase(blow, allowed float64) (work float64) {
	for i := range c.rows {
		r := &c.rows[i]
		r.start, r.impulse = r.velocity(), vec64.Vec{}
	}
	c.solve(blow)

	var slope, curve float64
	for i := range c.rows {
		r := &c.rows[i]
		slope += r.impulse.Dot(r.start.Add(r.unfallen))
		curve += r.impulse.Dot(r.velocity().Sub(r.start))
	}
	share := 1.0
	if work = slope + float64(0.5*curve); work > allowed {
		if share, work = 0, 0; curve > 0 {
			share, work = (math.Sqrt(float64(slope*slope)+float64(2*curve*allowed))-slope)/curve, allowed
		}
	}
	for i := range c.rows {
		r := &c.rows[i]
		if share < 1 {
			r.setImpulse(r.impulse.Scale(share))
		}
		if r.lock != nil {
			r.lock.Total = r.lock.Total.Add(r.axes.Times(r.impulse))
		} else {
			r.point.Impulse += r.impulse.X
		}
	}
	return work
}
