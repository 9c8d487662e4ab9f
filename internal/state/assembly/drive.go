package assembly

import "math"

// drive is a row with bounds: a limit, a spring, a motor or friction. It keeps its motion between
// lower and upper, with a multiplier of no more than cap. It is either held at one of the two, or
// slack: at its cap, or at zero with its motion between them.
type drive struct {
	node         *node
	lower, upper float64
	cap          float64
	// last is the multiplier with which the pass began. The row's give acts on the change from it,
	// so that a motor does not creep under a steady load.
	last    float64
	index   int
	atUpper bool
	// ok is what settled last said.
	ok bool
}

func (d *drive) lambda() *float64 { return component(&d.node.lambda, d.index) }

func (d *drive) isSlack() bool { return d.node.slack>>d.index&1 != 0 }

func (d *drive) setSlack(slack bool) {
	if d.node.slack &^= 1 << d.index; slack {
		d.node.slack |= 1 << d.index
	}
}

// start binds a drive to a row.
func (d *drive) start(n *node, index int) {
	*d = drive{node: n, index: index}
	n.bounded |= 1 << index
	give := component(&n.give, index)
	*give = max(*give, driveGive)
}

// startLimit starts a step for a limit, which is held if it bore a load.
func (d *drive) startLimit(lambda float64, rigid bool) {
	d.cap, d.atUpper, *d.lambda() = math.Inf(1), lambda < 0, lambda
	d.setSlack(lambda == 0 && !rigid)
}

// setCapped gives a drive its multiplier and its cap. It is held if it is below that.
func (d *drive) setCapped(lambda, limit float64) {
	d.cap = limit
	*d.lambda() = max(-d.cap, min(lambda, d.cap))
	d.setSlack(math.Abs(lambda) >= d.cap*(1-1e-6))
}

// aim sets the range of the motion.
func (d *drive) aim(lower, upper float64) { d.lower, d.upper, d.last = lower, upper, *d.lambda() }

// setTarget gives the row the end of the range at which it is held.
func (d *drive) setTarget() {
	target := d.lower
	if d.atUpper {
		target = d.upper
	}
	*component(&d.node.target, d.index) = target + float64(d.node.given.At(d.index)*d.last)
}

// settled reports whether the last solve kept the drive's bounds.
func (d *drive) settled(mayHold bool) (ok bool, atUpper bool) {
	lambda := *d.lambda()
	if !d.isSlack() {
		pulls := d.lower < d.upper && (d.atUpper && lambda > 0 || !d.atUpper && lambda < 0)
		return !pulls && math.Abs(lambda) <= d.cap, d.atUpper
	}
	if !mayHold || d.cap == 0 {
		return true, d.atUpper
	}
	const noise = 1e-8 // m or rad
	motion := d.node.motion().At(d.index) + float64(d.node.compliance.At(d.index)*lambda)
	switch {
	case motion < d.lower-noise && lambda < d.cap, motion > d.lower+noise && lambda > 0:
		return false, false
	case motion > d.upper+noise && lambda > -d.cap, motion < d.upper-noise && lambda < 0:
		return false, true
	}
	return true, d.atUpper
}

// clamp brings the multiplier within its bounds.
func (d *drive) clamp() {
	least, most := -d.cap, d.cap
	if d.lower < d.upper && d.atUpper {
		most = 0
	} else if d.lower < d.upper {
		least = 0
	}
	var change vec
	lambda := max(least, min(*d.lambda(), most))
	*component(&change, d.index) = lambda - *d.lambda()
	d.node.push(change)
	*d.lambda() = lambda
}

// allowedMove is how far a substep may go towards a limit that is room away. Past the limit, it
// is the share bias of the way back.
func allowedMove(room, bias float64) float64 { return max(room, float64(room*bias)) }

// steer sets up friction that is capped in length, though a drive is only capped along its row. The
// first drive's row lies along the force, and bears all of it. While that slips, the others are as
// viscous as it takes to bring the force round against the slip.
func steer(d []drive, force, limit, slip float64) {
	d[0].setCapped(force, limit)
	for i := 1; i < len(d); i++ {
		d[i].setCapped(0, limit)
		if compliance := component(&d[i].node.compliance, d[i].index); limit > 0 {
			*compliance = slip / limit
		}
	}
}
