package probe

import (
	"math"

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
// triangle lets a piece pass whose centre is behind it.
func (w *Workspace) Cast(target, s *solid.Shape, pose geom.Pose, dir geom.Vec3, maxDistance float32) (Hit, bool) {
	if !isFinite(pose) || !dir.IsFinite() || !(maxDistance >= 0) {
		return Hit{}, false
	}
	var best Hit
	rank := float32(math.Inf(1)) // the best hit's distance, or its gap if it overlaps at the start
	p, movers := &w.pair, w.piecesOf(s)
	for i := range movers {
		p.poseMover(&movers[i], pose)
		box := p.moverBounds(touchDistance)
		limit := min(maxDistance, max(rank, 0), exitDistance(target.LocalBounds(), box, dir))
		w.gather(target, box, dir.Scale(limit))
		w.findRests(touchDistance, dir)
		for k := range w.targets {
			p.setTarget(&w.targets[k])
			if _, slides := w.flush(touchDistance); slides {
				continue
			}
			if hit, gap, ok := p.cast(dir, limit); ok && hit.Distance+gap < rank {
				best, rank, limit = hit, hit.Distance+gap, hit.Distance
			}
		}
	}
	return best, geom.IsFinite(rank)
}

// exitDistance returns a distance along dir after which box has left bounds behind.
func exitDistance(bounds, box geom.AABB, dir geom.Vec3) float32 {
	half := bounds.HalfExtents().Add(box.HalfExtents())
	between := bounds.Center().Sub(box.Center())
	return max(between.Dot(dir)+half.Add(between.Abs().Scale(10*rounding)).Dot(dir.Abs()), 0)
}

// cast returns the pair's first touch, and its gap if that is at the start. It leaves the pair as it was.
func (p *pair) cast(dir geom.Vec3, limit float32) (hit Hit, gap float32, ok bool) {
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
