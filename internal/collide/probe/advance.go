package probe

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// maxSteps bounds an advance. One that runs out stops at the last time known to be safe.
const maxSteps = 128

// goal is the gap at which an advance stops.
type goal struct {
	gap, tolerance float32 // it stops between gap and gap + tolerance
	centroid       bool    // the gap is that of the mover's centroid alone
}

// shortOfTouching returns the goal of a pair that starts apart.
func shortOfTouching() goal { return goal{gap: clearance, tolerance: clearance / 2} }

// sinkTo returns the goal of going deeper than start by between three quarters of depth and all of it.
func sinkTo(start, depth float32) goal {
	return goal{gap: start - depth, tolerance: float32(depth / 4)}
}

// seek puts the pair at time t, and returns the velocity of the mover's centroid.
func (w *Workspace) seek(t float32, mover *solid.Piece) vec64.Vec {
	p, m := &w.pair, &w.motion
	if t != m.placed.t || mover != p.mover {
		now := m.start
		if t > 0 {
			now = m.at(t)
		}
		p.placeMover(mover, now.center, &now.rotation)
		m.placed.t, m.placed.velocity = t, now.velocity
	}
	p.setTarget(p.target)
	return m.placed.velocity
}

// advance returns the first time from t at which the pair is at its goal and may be closing, or
// false if there is none before end. It leaves the pair there, and its normal in axis.
//
// Each step takes the plane that parts the pair best, and goes on for as long as the mover cannot
// use up the room before that plane. Overlap is a negative gap, so the goal may be a depth.
func (w *Workspace) advance(t, end float32, g goal, axis *geom.Vec3) (float32, bool) {
	p, mover := &w.pair, w.motion.piece
	if g.centroid {
		mover = &dot
	}
	for step := 0; ; step++ {
		velocity := w.seek(t, mover)
		// The last plane often settles it, and costs no search.
		if room := p.gapAlong(*axis) - g.gap; room > 0 {
			if safe, _ := w.safeTime(*axis, room, velocity); t+safe >= end {
				return end, false
			}
		}
		c, sunk := p.inFace()
		if !sunk {
			c = p.measure(*axis)
		}
		if g.centroid {
			p.keepSide(&c)
		}
		*axis = c.normal
		safe, closing := w.safeTime(c.normal, max(c.gap-g.gap, 0), velocity)
		if t+safe >= end {
			return end, false
		}
		if closing && c.gap <= g.gap+g.tolerance || step == maxSteps || !(safe >= 0) {
			return t, true
		}
		t += safe
	}
}

// safeTime returns a time within which the mover cannot come nearer along −axis by more than
// room, and whether it may be coming nearer now.
func (w *Workspace) safeTime(axis geom.Vec3, room float32, velocity vec64.Vec) (float32, bool) {
	p, m := &w.pair, &w.motion
	speed := float32(-velocity.Dot(vec64.From(axis)))
	spin, acceleration := m.rates(axis)
	if spin == 0 || p.mover == &dot {
		return timeToCover(room, speed, acceleration), speed > 0
	}
	safe := timeToCover(room, speed+spin, acceleration)
	// However fast it spins, the core stays within its reach.
	if spare := room - m.reach + p.b.Center.Sub(p.b.CoreSupport(axis.Neg())).Dot(axis); spare > 0 {
		safe = max(safe, timeToCover(spare, speed, acceleration))
	}
	return safe, speed+spin > 0
}

// emerge follows a mover that is behind a one-sided triangle at time t. It returns a time at which
// the centroid has only just come to the front, or false if it cannot cross back before end.
func (w *Workspace) emerge(t, end float32) (float32, bool) {
	const overshoot = 1e-4 // m: without it the steps would shrink for ever before the plane
	p, normal := &w.pair, w.pair.target.Normal
	_, acceleration := w.motion.rates(normal)
	if acceleration == 0 {
		return end, false
	}
	for range maxSteps {
		rise := float32(w.seek(t, w.motion.piece).Dot(vec64.From(normal)))
		height := float32(p.height())
		if height >= 0 {
			return t, t+timeToCover(height, -rise, acceleration) < end
		}
		if t += timeToCover(overshoot-height, rise, acceleration); !(t < end) {
			return end, false
		}
	}
	w.seek(t, w.motion.piece)
	return t, true
}
