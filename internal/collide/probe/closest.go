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
func (w *Workspace) Closest(target *solid.Shape, point geom.Vec3, maxDistance float32) (best Hit, found bool) {
	bounds := target.LocalBounds()
	outside := distanceFrom(bounds, point)
	if !point.IsFinite() || !(outside <= float64(maxDistance)) {
		return Hit{}, false
	}
	p := &w.pair
	p.placeMover(&dot, vec64.From(point), &geom.Mat3{})
	w.search.work = 0
	// No point of the target is farther than this, and a tight reach is what the search sizes its guide by.
	farthest := outside + float64(4*vec64.From(bounds.HalfExtents()).Length()) + touchDistance
	reach := float32(min(float64(maxDistance), farthest*(1+10*rounding), math.MaxFloat32))
	w.eachTarget(&w.search.near, target, boxAround(p.center, splat(reach)), geom.Vec3{}, reach, (*byDistance)(w), func() float32 {
		if distanceFrom(p.target.Bounds(), point) > float64(reach) {
			return reach
		}
		if c, ok := p.within(p.guessAxis(), reach); ok {
			if p.keepSide(&c); c.gap <= 0 {
				c.gap, c.point = 0, point
			}
			best, found, reach = p.hit(c.gap, &c), true, c.gap
		}
		return reach
	})
	return best, found
}

// byDistance is byGap for a mover that is a point.
type byDistance Workspace

// Rank implements solid.Guide.
func (g *byDistance) Rank(box *solid.Piece) float32 {
	if box.Placement == solid.Skewed {
		return (*byGap)(g).Rank(box)
	}
	g.search.work++
	local := box.LocalDirection(g.pair.center.Sub(vec64.From(box.Position)).Round()).Abs()
	beyond := local.Sub(box.Half)
	// x + |x| is twice the part of x above zero.
	return float32(beyond.Add(beyond.Abs()).Length()/2) - float32(10*rounding*(local.X+local.Y+local.Z))
}

// distanceFrom returns the distance of a point from a box.
func distanceFrom(box geom.AABB, point geom.Vec3) float64 {
	return vec64.From(point).Sub(vec64.From(point.Max(box.Min).Min(box.Max))).Length()
}
