package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// bounce applies restitution along the points' own rows, with multipliers that start at zero. Only
// the lowest points take part, and only if their approach u = −Jᵢδ before the solve was fast enough:
//
//	Jᵢδ ≥ rebound(u)
//	λᵢ ← max(0, λᵢ − mᵢ(Jᵢδ − rebound(u)))
func (class contactClass) bounce(k *Kernel) {
	c, links, t := class.load(k), Batch[ContactLinks](k, "links"), Uniform[Tuning](k, "tuning")
	m := links.Manifold.Gather()
	bouncy, a, b := c.isBouncy(m, t), c.a.Current, c.b.Current
	var lambdas [4]Float
	// Several sweeps, so that a box that lands flat leaves flat.
	c.gaussSeidel(8, func(i int, motion Float) pointRow {
		approach := c.at(i, c.Approach).Neg()
		// The faster the blow, the more the passes tilt a body that landed flat.
		level := c.leastSeparation().Add(t.Slop).Add(approach.Times(0.25))
		struck := approach.Greater(t.MinBounce).And(c.Points[i].Separation.Less(level))
		mass := struck.Select(c.Points[i].Mass, Const(0))
		return pointRow{&lambdas[i], mass.Mul(c.rebound(approach, m.Material.Restitution).Sub(motion)), mass}
	})
	// The other lanes keep their very bits, so no result depends on which contacts share a batch.
	choose := func(after, before Displacement) Displacement {
		return Displacement{Move: bouncy.SelectVec(after.Move, before.Move), Turn: bouncy.SelectVec(after.Turn, before.Turn)}
	}
	c.a.Current, c.b.Current = choose(c.a.Current, a), choose(c.b.Current, b)
	report := &m.Report
	report.Pushed = bouncy.Select(report.Pushed.Add(Sum(lambdas[:c.points]...)), report.Pushed)
}

// rebound returns the displacement to leave with. The step began and ended away from the surface,
// and the difference in height must not become energy: under a closing acceleration g, the
// integrator conserves (u + g/2)² + 2gC, of which a restitution ε keeps ε². With C₀ the least
// separation before the step, and C after it:
//
//	rebound(u) = √(ε²((u + g/2)² + 2gC₀) − 2gC) + g/2
func (c contact) rebound(approach, restitution Float) Float {
	g, half := c.Closing, c.Closing.Times(0.5)
	energy := approach.Add(half).Square().Add(g.Add(g).Mul(c.Start))
	left := restitution.Square().Mul(energy).Sub(g.Add(g).Mul(c.leastSeparation()))
	return left.Max(Const(0)).Sqrt().Add(half)
}

func (c contact) leastSeparation() Float {
	least := c.Points[0].Separation
	for _, p := range c.Points[1:c.points] {
		least = least.Min(p.Separation)
	}
	return least
}

func (c contact) fastestApproach() Float {
	slowest := c.at(0, c.Approach)
	for i := 1; i < c.points; i++ {
		slowest = slowest.Min(c.at(i, c.Approach))
	}
	return slowest.Neg()
}

func (c contact) isBouncy(m *Manifold, t *Tuning) Mask {
	return m.Material.Restitution.Positive().And(c.Pushed.Positive()).And(c.fastestApproach().Greater(t.MinBounce))
}
