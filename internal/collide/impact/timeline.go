package impact

import "math"

// Rules are the same for all of a world's clusters.
type Rules struct {
	// Step is in s. Lag is how old the velocities are at its start: half a substep.
	Step, Lag float64
	// MinBlow is the least approach that begins an impact, and MinBounce the least that bounces, in m/s.
	MinBlow, MinBounce float64
	// Visits is how often points may be solved in all.
	Visits int
}

const (
	// Slack is how far from touching a point may end the step and still be struck in it, in m. Were
	// it to touch after all, the solver would stop it without a bounce.
	Slack = 0.003
	// touching is the gap within which a point takes part in an impact, in m.
	touching = 0.001
	// echo is the share of the hardest blow below which those that follow are left to the solver.
	echo = 0.02
	// mostStrikes is how often an elastic point is struck by itself. A light body would rattle
	// between two heavy ones without end, so from then on it takes part in every impact.
	mostStrikes = 3
	// A point that has been struck so often is being squeezed by what nothing can stop, and is left to the solver.
	hopeless = 8
)

// Resolve runs the impacts of a step, and returns how many there were.
func (c *Cluster) Resolve(rules *Rules) (impacts int) {
	c.visits = rules.Visits
	c.limitSweeps()
	c.findAccelerations(rules)
	now, least, hardest := -rules.Step, rules.MinBlow, 0.0
	for ; c.visits > 0; impacts++ {
		first := c.nextStruck(rules, &now, least, impacts == 0)
		if first == nil {
			break
		}
		blow := c.gather(rules, first, now, least, &hardest)
		c.strike(min(now, rules.Step), blow, hardest > rules.MinBounce)
		least = min(rules.MinBlow, echo*hardest)
	}
	return impacts
}

func (c *Cluster) findAccelerations(rules *Rules) {
	for i := range c.Locks {
		c.Bodies[c.Locks[i].A].held, c.Bodies[c.Locks[i].B].held = true, true
	}
	for i := range c.Points {
		if p := &c.Points[i]; p.Gap < touching && math.Abs(c.velocity(p).Dot(p.Normal)) < rules.MinBlow {
			c.Bodies[p.A].held, c.Bodies[p.B].held = true, true
		}
	}
	for i := range c.Points {
		p := &c.Points[i]
		p.closing = c.Bodies[p.A].acceleration().Sub(c.Bodies[p.B].acceleration()).Dot(p.Normal)
	}
}

// at returns a point's gap and its speed of approach at a time.
func (c *Cluster) at(rules *Rules, p *Point, t float64) (gap, approach float64) {
	start := float64(p.closing*rules.Lag) - c.velocity(p).Dot(p.Normal)
	approach = start + float64(p.closing*t)
	return p.Gap + c.Opening(p) - float64(0.5*t*(start+approach)), approach
}

// nextStruck returns the point that closes next, faster than least, and sets now to that time. The
// first may have closed during the last step, in which it was too far off to have a contact.
func (c *Cluster) nextStruck(rules *Rules, now *float64, least float64, isFirst bool) (first *Point) {
	from, earliest := *now, math.Inf(1)
	if isFirst {
		from = 0
	}
	c.visits -= len(c.Points)
	for i := range c.Points {
		p := &c.Points[i]
		gap, approach := c.at(rules, p, from)
		finalSq := float64(approach*approach) + float64(2*p.closing*gap)
		if approach <= least || finalSq <= least*least || p.strikes >= hopeless {
			continue
		}
		mean := float64(0.5 * (approach + math.Sqrt(finalSq)))
		t := from + gap/mean
		if t < *now {
			t = from // an overlap that the approach does not explain
		}
		if t < earliest && t < rules.Step+Slack/mean {
			first, earliest = p, t
		}
	}
	*now = earliest
	return first
}

// gather makes a row for each point that takes part in an impact, and returns the fastest approach.
// An elastic point that merely touches is left out, to be struck next: that is how a blow travels.
func (c *Cluster) gather(rules *Rules, first *Point, now, least float64, hardest *float64) (blow float64) {
	_, blow = c.at(rules, first, now)
	elastic, fallen := max(*hardest, blow) > rules.MinBounce, min(now, rules.Step)+rules.Lag
	c.rows = c.rows[:0]
	for i := range c.Points {
		p := &c.Points[i]
		gap, approach := c.at(rules, p, now)
		switch {
		case gap > touching && p != first:
			continue
		case approach > least || p == first:
			p.strikes++
			p.Approach, blow = max(p.Approach, approach), max(blow, approach)
		case elastic && p.Restitution > 0 && !p.Loaded && !c.Bodies[p.A].Fixed && p.strikes < mostStrikes:
			continue
		}
		c.addRow(p, nil, fallen)
	}
	for i := range c.Locks {
		c.addRow(&c.Locks[i].Point, &c.Locks[i], fallen)
	}
	*hardest = max(*hardest, blow)
	return blow
}

// strike solves the rows, and shifts the bodies to make up for their velocities changing only now.
func (c *Cluster) strike(now, blow float64, elastic bool) {
	for i := range c.Bodies {
		c.Bodies[i].before = c.Bodies[i].Velocity
	}
	lost := -c.phase(blow, 0)
	var restitution float64
	for i := range c.rows {
		r := &c.rows[i]
		if r.lock != nil {
			continue
		}
		if r.point.Burden = max(r.point.Burden, r.impulse.X*r.mobility.X.X/blow); elastic && r.impulse.X > 0 {
			r.least, restitution = r.point.Restitution*r.impulse.X, max(restitution, r.point.Restitution)
		}
	}
	if restitution > 0 {
		c.phase(blow, restitution*restitution*max(lost, 0))
	}
	for i := range c.Bodies {
		b := &c.Bodies[i]
		b.Shift = b.Shift.addScaled(b.Velocity.addScaled(b.before, -1), -now)
	}
}
