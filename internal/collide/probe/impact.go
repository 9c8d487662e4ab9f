package probe

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Shares of b's inner radius. An overlap shallower than that radius cannot reach a centroid.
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
}

// TimeOfImpact returns the time, before tMax ≤ 1, at which to stop b so that it does not pass into
// or through a. Both may move and turn, and a may hold meshes. If there is no impact it returns tMax.
//
// Pieces that start apart stop 2 to 3 mm short of touching, but only if they would go on to overlap
// by more than a graze. Pieces that start within the solver's contact margin, or flush with a piece
// that does, stop once they have sunk by a further 0.3 to 0.4 of b's inner radius, so that sliding
// and rolling go on freely. In no case does the centroid of a piece of b enter a piece of a, or
// sink deeper if it starts inside. A one-sided triangle lets a piece pass whose centroid is behind it.
//
// The hit is in world axes, with its Point relative to a.From.Position. Its Distance is the gap at
// that time, negative in overlap.
func (w *Workspace) TimeOfImpact(a, b *Sweep, tMax float32) (t float32, hit Hit, ok bool) {
	if !(tMax > 0) || !a.isFinite() || !b.isFinite() {
		return tMax, Hit{}, false
	}
	end, m := min(tMax, 1), &w.motion
	m.set(a, b)
	box, move := m.path(b.Shape.Reach()+b.Shape.Center().Sub(b.LocalCenter).Length(), end)
	if !box.Union(box.Translate(move)).Overlaps(a.Shape.LocalBounds()) {
		return tMax, Hit{}, false
	}

	w.first.t, w.first.mover, w.grazes = end, nil, w.grazes[:0]
	movers := w.piecesOf(b.Shape)
	for i := range movers {
		m.follow(&movers[i], &w.pair)
		box, move = m.piecePath(&w.pair, clearance, w.first.t)
		if w.gather(a.Shape, box, move); w.staysClear() {
			continue
		}
		w.findRests(contactMargin, geom.Vec3{})
		for k := range w.targets {
			w.sweepPair(&w.targets[k])
		}
	}
	if w.first.mover == nil {
		return tMax, Hit{}, false
	}
	w.clearGrazes()
	return w.first.t, w.impact(a), true
}

// staysClear reports whether one plane for each gathered piece shows that the mover, which is at
// time 0, never sinks into it as far as any impact needs, nor comes near enough to graze it.
func (w *Workspace) staysClear() bool {
	p, m := &w.pair, &w.motion
	least := float32(2 * clearance)
	if m.shape.IsConvex() {
		// With no other piece to make an impact, a graze does not matter.
		least = float32(-0.5 * min(grazeDepth, sinkShare*m.shape.InnerRadius()))
	}
	for i := range w.targets {
		p.setTarget(&w.targets[i])
		axis := p.guessAxis()
		room := p.gapAlong(axis) - least
		if !(room > 0) {
			return false
		}
		if safe, _ := w.safeTime(axis, room, m.start.velocity); !(safe >= w.first.t) {
			return false
		}
	}
	return true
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
	inner := w.motion.shape.InnerRadius()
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
	stop, ok := w.advance(0, w.first.t, goal{gap: clearance, tolerance: clearance / 2}, &axis)
	if !ok || w.pair.isBehind() {
		return stop, ok
	}
	e := w.encounter(stop, axis)
	depth := float32(sinkShare * w.motion.shape.InnerRadius())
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
	return encounter{t, w.motion.piece, *w.pair.target, axis}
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

// impact describes the first encounter in world axes.
func (w *Workspace) impact(a *Sweep) Hit {
	t := w.first.t
	c := w.revisit(&w.first, t)
	w.pair.keepSide(&c)
	w.pair.preferFace(&c)
	rotation := turned(a.From.Rotation, a.Turn, t)
	c.normal = rotation.Rotate(c.normal)
	c.point = rotation.Rotate(c.point.Sub(a.LocalCenter)).AddScaled(a.Move, t)
	return w.pair.hit(c.gap, &c)
}
