package probe

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Closest returns the target's nearest point within maxDistance, which may be infinite. Inside a
// solid that is the point itself, at Distance 0, with the normal of the nearest surface of the
// piece that holds it. Triangles count from both sides.
func (w *Workspace) Closest(target *solid.Shape, point geom.Vec3, maxDistance float32) (Hit, bool) {
	// The search starts with a small ball and doubles its reach, so as not to gather a whole mesh.
	const doublings = 12
	bounds := target.LocalBounds()
	outside := offsetFrom(bounds, point)
	nearest := outside.Length()
	if !point.IsFinite() || !(nearest <= float64(maxDistance)) {
		return Hit{}, false
	}
	w.pair.placeMover(&dot, vec64.From(point), &geom.Mat3{})
	best, found := Hit{Distance: min(maxDistance, math.MaxFloat32)}, false
	reach := float64(vec64.From(bounds.HalfExtents()).Length() / (1 << (doublings - 2)))
	if target.IsConvex() {
		reach *= 1 << doublings
	}
	for range doublings + 1 {
		radius := min(float64(nearest*(1+rounding))+reach, float64(best.Distance))
		w.gather(target, boxAround(w.pair.center, ballWithin(radius, outside)), geom.Vec3{})
		found = w.closestGathered(point, &best) || found
		if float64(best.Distance) <= radius {
			break
		}
		reach += reach
	}
	if !found {
		return Hit{}, false
	}
	return best, true
}

// closestGathered reports whether one of the gathered pieces is as near as best, and updates it.
func (w *Workspace) closestGathered(point geom.Vec3, best *Hit) (found bool) {
	p := &w.pair
	for i := range w.targets {
		if offsetFrom(w.targets[i].Bounds(), point).Length() > float64(best.Distance) {
			continue
		}
		p.setTarget(&w.targets[i])
		c, ok := p.within(p.guessAxis(), best.Distance)
		if !ok {
			continue
		}
		if p.keepSide(&c); c.gap <= 0 {
			c.gap, c.point = 0, point
		}
		*best, found = p.hit(c.gap, &c), true
	}
	return found
}

// offsetFrom returns the vector to a point from the nearest point of a box.
func offsetFrom(box geom.AABB, point geom.Vec3) vec64.Vec {
	return vec64.From(point).Sub(vec64.From(point.Max(box.Min).Min(box.Max)))
}

// ballWithin returns half extents, about a ball's centre, that cover the part of the ball inside a
// box. The centre's offset from the box is outside.
func ballWithin(radius float64, outside vec64.Vec) geom.Vec3 {
	radius *= 1 + rounding
	spare := max(float64(radius*radius)-outside.Dot(outside), 0)
	half := func(x float64) float32 { return float32(math.Sqrt(spare + float64(x*x))) }
	return geom.V(half(outside.X), half(outside.Y), half(outside.Z))
}
