package probe

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Meets reports whether b sinks into a by more than a graze at any time of their sweeps. Unlike
// TimeOfImpact it stops at the first piece that does. A one-sided triangle lets a piece pass whose
// centroid is behind it.
func (w *Workspace) Meets(a, b *Sweep) (meets bool) {
	if !a.isFinite() || !b.isFinite() {
		return false
	}
	p, m := &w.pair, &w.motion
	m.set(a, b)
	w.search.work = 0
	deep := sinkTo(0, min(grazeDepth, float32(sinkShare*b.Shape.InnerRadius())))
	w.search.movers.Each(b.Shape, b.Shape.LocalBounds().Expand(contactMargin), geom.Vec3{}, 0, func(mover *solid.Piece) float32 {
		m.follow(mover, p)
		box, move := m.piecePath(p, 0, 1)
		if !move.IsFinite() {
			return 0
		}
		w.eachTarget(&w.search.ahead, a.Shape, box, move, 1, (*byMeeting)(w), func() float32 {
			w.seek(0, mover)
			axis := p.guessAxis()
			if _, ok := w.advance(0, 1, deep, &axis); ok && !p.isBehind() {
				meets = true
				return solid.Stop
			}
			return 1
		})
		if meets {
			return solid.Stop
		}
		return 0
	})
	return meets
}

// byMeeting guides a sweep by the time at which the mover comes near a box.
type byMeeting Workspace

// Rank implements solid.Guide.
func (g *byMeeting) Rank(box *solid.Piece) float32 {
	w, p := (*Workspace)(g), &g.pair
	w.meet(box)
	if w.seek(0, w.motion.piece); p.leastGap(0) <= 0 {
		return 0
	}
	axis := p.guessAxis()
	if t, ok := w.advance(0, 1, goal{tolerance: contactMargin}, &axis); ok {
		return t
	}
	return never
}
