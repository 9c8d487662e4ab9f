package probe

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Shares of the inner radius of b's child. An overlap shallower than that radius cannot reach a centroid.
const (
	sinkShare  = 0.4 // a pair that has a contact may sink by this much more
	guardShare = 0.8 // a pair that may sink deeper than this has its centroid watched
	keepShare  = 0.1 // a watched centroid stays this far out
)

// grazeSine is the steepest rise that counts as a bend in the surface that b is on, not as a wall.
const grazeSine = 0.25

// encounter is a pair of pieces and the time at which to stop for it.
type encounter struct {
	t      float32
	mover  *solid.Piece // nil if there is no encounter
	target solid.Piece
	axis   geom.Vec3
	inner  float32
	child  int // the mover's, among b's envelopes
}

// TimeOfImpact returns the time, before tMax ≤ 1, at which to stop b so that it does not pass into
// or through a. Both may move and turn, and a may hold meshes. If there is no impact it returns tMax.
//
// Pieces that start apart stop 2 to 3 mm short of touching, but only if they would go on to overlap
// by more than a graze. Pieces that start within the solver's contact margin, or flush with a piece
// that does, stop once they have sunk by a further 0.3 to 0.4 of the inner radius of b's child, so that sliding
// and rolling go on freely. In no case does the centroid of a piece of b enter a piece of a, or
// sink deeper if it starts inside. A one-sided triangle lets a piece pass whose centroid is behind it.
//
// The hit is in world axes, with its Point relative to a.From.Position. Its Distance is the gap at
// that time, negative in overlap.
func (w *Workspace) TimeOfImpact(a, b *Sweep, tMax float32) (t float32, hit Hit, ok bool) {
	if t, ok = w.Stop(a, b, tMax, 0); ok {
		hit = w.Impact(a)
	}
	return t, hit, ok
}

// Stop is TimeOfImpact without the hit. It passes over each child of b that travels no more than
// safeShare of its own inner radius, which needs an a that does not turn.
func (w *Workspace) Stop(a, b *Sweep, tMax, safeShare float32) (t float32, ok bool) {
	w.spared = w.spared[:0]
	return w.stop(a, b, tMax, safeShare)
}

// StopOthers repeats a call that found an impact, without the children of b that have had one.
func (w *Workspace) StopOthers(a, b *Sweep, tMax float32) (t float32, ok bool) {
	w.spared = append(w.spared, w.first.child)
	return w.stop(a, b, tMax, 0)
}

func (w *Workspace) stop(a, b *Sweep, tMax, safeShare float32) (t float32, ok bool) {
	if !(tMax > 0) || !a.isFinite() || !b.isFinite() {
		return tMax, false
	}
	end, m := min(tMax, 1), &w.motion
	m.set(a, b)
	shift := b.Shape.Center().Sub(b.LocalCenter)
	if box, move := m.path(b.Shape.Reach()+shift.Length(), end); !a.Shape.MayMeet(box.Union(box.Translate(move))) {
		return tMax, false
	}

	w.first.t, w.first.mover, w.grazes, w.movers = end, nil, w.grazes[:0], w.movers[:0]
	children := b.Shape.Envelopes()
	if w.fast = w.fast[:0]; len(children) == 1 {
		w.fast = append(w.fast, 0)
	} else {
		w.fast = m.appendStriking(w.fast, a.Shape, shift, safeShare)
	}
	for _, i := range w.fast {
		if slices.Contains(w.spared, i) {
			continue
		}
		first := len(w.movers)
		w.movers, m.child, m.inner = b.Shape.AppendEnveloped(w.movers, i), i, children[i].Inner
		for k := first; k < len(w.movers); k++ {
			// A nested child is many pieces, of which only some may be fast.
			if piece := &w.movers[k]; len(w.movers)-first == 1 || !m.isSlow(piece, safeShare) {
				w.sweepPiece(a.Shape, piece)
			}
		}
	}
	if w.first.mover == nil {
		return tMax, false
	}
	w.clearGrazes()
	return w.first.t, true
}

// sweepPiece follows one piece of b past a, as far as the first impact so far.
func (w *Workspace) sweepPiece(a *solid.Shape, mover *solid.Piece) {
	w.Followed++
	w.motion.follow(mover, &w.pair)
	box, move := w.motion.piecePath(&w.pair, clearance, w.first.t)
	w.gather(a, box, move)
	if w.sift(); len(w.open) == 0 {
		return
	}
	w.findRests()
	for _, k := range w.open {
		w.sweepPair(&w.targets[k])
	}
}

// sweepPair follows the mover past one piece of a, as far as the first impact so far.
func (w *Workspace) sweepPair(target *solid.Piece) {
	const maxCrossings = 16 // of a one-sided triangle's plane
	p := &w.pair
	p.target = target
	w.seek(0, w.motion.piece)
	var t float32
	if !p.isBehind() {
		var behind bool
		if r, near := w.flush(contactMargin); near {
			t, behind = w.sweepNear(0, r)
		} else {
			t, behind = w.sweepFar()
		}
		if !behind {
			return
		}
	}
	for range maxCrossings {
		var ok bool
		if t, ok = w.emerge(t, w.first.t); !ok {
			return
		}
		if t, ok = w.sweepNear(t, rest{target.Normal, p.gapAlong(target.Normal)}); !ok {
			return
		}
	}
	w.first = w.encounter(t, target.Normal)
}

// sweepNear stops a pair that lies at r at time t before it sinks much deeper. If it finds the
// mover behind a one-sided triangle instead, it returns true and the time.
func (w *Workspace) sweepNear(t float32, r rest) (float32, bool) {
	inner := w.motion.inner
	deep := sinkTo(min(r.gap, 0), float32(sinkShare*inner))
	if -deep.gap > guardShare*inner {
		keep, axis := float32(keepShare*inner), r.normal
		if stop, ok := w.advance(t, w.first.t, goal{keep, float32(keep / 2), true}, &axis); ok {
			w.first = w.encounter(stop, axis)
		}
	}
	stop, ok := w.advance(t, w.first.t, deep, &r.normal)
	if !ok || w.pair.isBehind() {
		return stop, ok
	}
	w.first = w.encounter(stop, r.normal)
	return stop, false
}

// sweepFar stops a pair that starts apart just before it touches, if it would go on to overlap.
// It returns as sweepNear does.
func (w *Workspace) sweepFar() (float32, bool) {
	axis := w.pair.guessAxis()
	stop, ok := w.advance(0, w.first.t, shortOfTouching(), &axis)
	if !ok || w.pair.isBehind() {
		return stop, ok
	}
	e := w.encounter(stop, axis)
	depth := float32(sinkShare * w.motion.inner)
	if !w.isBend(&e) {
		depth = min(depth, grazeDepth)
	}
	if _, ok := w.advance(stop, w.first.t, sinkTo(0, depth), &axis); ok {
		w.first = e
	} else {
		w.grazes = append(w.grazes, e)
	}
	return stop, false
}

// isBend reports whether the mover starts on a surface, and meets e at a shallow angle.
func (w *Workspace) isBend(e *encounter) bool {
	if len(w.rests) == 0 {
		return false
	}
	velocity := w.motion.at(e.t).velocity
	return -velocity.Dot(vec64.From(e.axis)) < grazeSine*velocity.Length()
}

func (w *Workspace) encounter(t float32, axis geom.Vec3) encounter {
	return encounter{t, w.motion.piece, *w.pair.target, axis, w.motion.inner, w.motion.child}
}

// revisit returns the contact of an encounter's pair at time t.
func (w *Workspace) revisit(e *encounter, t float32) contact {
	if w.motion.piece != e.mover {
		w.motion.follow(e.mover, &w.pair)
	}
	w.pair.target = &e.target
	w.seek(t, e.mover)
	return w.pair.measure(e.axis)
}

// clearGrazes moves the impact earlier until it falls within no graze. Each graze can do so once.
func (w *Workspace) clearGrazes() {
	for moved := true; moved; {
		moved = false
		for i := range w.grazes {
			if e := &w.grazes[i]; e.t < w.first.t && w.revisit(e, w.first.t).gap < clearance/4 {
				w.first, moved = *e, true
			}
		}
	}
}

// Inner returns the inner radius of the child of b that the last Stop stopped for.
func (w *Workspace) Inner() float32 { return w.first.inner }

// Impact describes what the last Stop stopped at, as TimeOfImpact does.
func (w *Workspace) Impact(a *Sweep) Hit {
	t := w.first.t
	c := w.revisit(&w.first, t)
	w.pair.keepSide(&c)
	w.pair.preferFace(&c)
	rotation := turned(a.From.Rotation, a.Turn, t)
	c.normal = rotation.Rotate(c.normal)
	c.point = rotation.Rotate(c.point.Sub(a.LocalCenter)).AddScaled(a.Move, t)
	return w.pair.hit(c.gap, &c)
}
