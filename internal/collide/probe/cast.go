package probe

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/gjk"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// alongSine is the steepest descent into a surface that still counts as moving along it.
const alongSine = 1e-4

// Cast moves s from pose along the unit vector dir, by at most maxDistance, which may be infinite,
// and returns its first touch with the target.
//
// A shape that starts in touch or in overlap, and moves away or along, hits neither that surface
// nor any that is flush with it. If it overlaps and moves deeper, it hits at 0. A one-sided
// triangle lets a piece pass whose centre is behind it. Of the pieces that lie wholly inside it at
// the start, only the deepest few hundred count.
func (w *Workspace) Cast(target, s *solid.Shape, pose geom.Pose, dir geom.Vec3, maxDistance float32) (Hit, bool) {
	if !isFinite(pose) || !dir.IsFinite() || !(maxDistance >= 0) {
		return Hit{}, false
	}
	var best Hit
	rank := never // the best hit's distance, or its gap if it overlaps at the start
	p := &w.pair
	w.eachMover(s, pose, func() bool {
		box, bounds := p.moverBounds(touchDistance), target.LocalBounds()
		limit := min(maxDistance, rank, never/2, exitDistance(bounds, box, dir))
		w.start = start{target: target, dir: dir, hasHit: rank < never}
		w.eachTarget(&w.search.ahead, target, box, dir, limit, (*byTravel)(w), func() float32 {
			if p.passes(dir, max(limit, 0)) {
				return limit
			}
			w.needRests()
			if _, slides := w.flush(touchDistance); slides {
				return limit
			}
			if hit, gap, ok := p.cast(dir, max(limit, 0)); ok && hit.Distance+gap < rank {
				best, rank, w.start.hasHit = hit, hit.Distance+gap, true
				limit = rank
			}
			if rank <= 0 && w.isBuried() {
				return solid.Stop
			}
			return limit
		})
		return true
	})
	return best, rank < never
}

// byTravel guides a cast by how far the mover goes before it meets a box, or else by their overlap.
type byTravel Workspace

// Rank implements solid.Guide.
func (g *byTravel) Rank(box *solid.Piece) float32 {
	w, p := (*Workspace)(g), &g.pair
	w.meet(box)
	if w.needRests(); w.liesUnderRest() {
		return never
	}
	// Before a hit, rounding must lose no box. After it, ties must: a flat side may meet a million at once.
	noise := p.boxNoise()
	if w.start.hasHit {
		noise = -noise
	}
	found, ok := gjk.Cast(&p.a, &p.b, w.start.dir, max(w.search.ahead.limit, 0), p.radii()+max(noise, 0))
	switch {
	case !ok:
		return never
	case found.Distance > 0:
		return found.Distance - float32(noise*(1+found.Distance/(1+p.a.Center.Length())))
	case w.isBuried() && (w.search.ahead.limit <= 0 || p.swallows()):
		return never
	}
	return min(p.leastGap(0), 0)
}

// exitDistance returns a distance along dir after which box has left bounds behind.
func exitDistance(bounds, box geom.AABB, dir geom.Vec3) float32 {
	half := bounds.HalfExtents().Add(box.HalfExtents())
	between := bounds.Center().Sub(box.Center())
	return max(between.Dot(dir)+half.Add(between.Abs().Scale(10*rounding)).Dot(dir.Abs()), 0)
}

// cast returns the pair's first touch, and its gap if that is at the start. It leaves the pair as it was.
func (p *pair) cast(dir geom.Vec3, limit float32) (hit Hit, gap float32, ok bool) {
	if distance, c, ok := p.land(dir); ok {
		return p.hit(distance, &c), 0, distance <= limit
	}
	found, ok := gjk.Cast(&p.a, &p.b, dir, limit, p.radii())
	if !ok {
		return Hit{}, 0, false
	}
	if found.Distance == 0 {
		c := p.measure(p.guessAxis())
		p.settle(&c)
		return p.hit(0, &c), min(c.gap, 0), !p.isBehind() && c.normal.Dot(dir) < 0
	}

	c := contact{normal: found.Normal, point: p.surface(found.Point, found.Normal)}
	center, position := p.center, p.b.Position
	p.center = center.AddScaled(vec64.From(dir), float64(found.Distance))
	p.b.Position = position.AddScaled(dir, found.Distance)
	ok = !p.isBehind()
	if face := c; p.preferFace(&face) && face.normal.Dot(dir) < 0 {
		c = face
	}
	p.center, p.b.Position = center, position

	distance := found.Distance
	if p.target.Kind == solid.Triangle && (c.normal == p.target.Normal || c.normal == p.target.Normal.Neg()) {
		// The search may overshoot a huge sloping triangle by the rounding of its far corners.
		if exact := p.planeGap(c.normal) / -c.normal.Dot(dir); exact >= 0 && geom.Abs(exact-distance) < touchDistance {
			distance = min(exact, limit)
		}
	}
	return p.hit(distance, &c), 0, ok
}
