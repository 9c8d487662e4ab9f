package manifold

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/basis"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// GJK and EPA close in on a curved surface by halves, in about twenty steps. From a guess, such as the last
// call's axis, there are quicker ways: cylinder.go has direct answers for a cylinder against the common
// shapes, and newton.go a few steps for any other pair. Either may fail, so an answer counts only if both
// pieces' supports bear it out.

// searchCurved is search for two pieces of which one is curved.
func (w *Workspace) searchCurved(a, b *solid.Piece, cache *Cache, x *axis) {
	c, other, guess := a, b, cache.Axis
	if !isCurved(a) || isCylinder(b) && !isCylinder(a) {
		c, other, guess = b, a, guess.Neg()
	}
	spoke := geom.V(math.Float32frombits(cache.Features[0]), 0, math.Float32frombits(cache.Features[1]))
	if !w.searchNear(c, other, guess, basis.Out(&c.Basis, spoke), x) {
		w.searchGeneral(a, b, cache.Axis, x)
	} else if c != a {
		x.flip(a, b)
	}
	// Where two rims cross at a slight angle, the axis alone would not lead back to the place. Other caches
	// stay empty, since cachedCorners would take the bits for corners.
	if cache.Features = [2]uint32{}; x.gap < w.margin && isCylinder(c) && meetsRimDirectly(other) {
		spoke = basis.In(&c.Basis, x.point.Sub(c.Position))
		cache.Features = [2]uint32{math.Float32bits(spoke.X), math.Float32bits(spoke.Z)}
	}
}

func hasRim(p *solid.Piece) bool { return p.Kind == solid.Cylinder || p.Kind == solid.Cone }

// meetsRimDirectly reports whether trySideAndRim takes p as the partner of a cylinder.
func meetsRimDirectly(p *solid.Piece) bool {
	return isCylinder(p) || p.Kind == solid.Box || p.Kind == solid.Hull
}

// trial is a search from a curved piece to another, near the unit vector guess.
type trial struct {
	c, other *solid.Piece
	guess    geom.Vec3
	// least is the gap below which an answer is not trusted, and tolerance how far off it may be.
	least, tolerance float32
}

// holds reports whether the pieces have the gap along an axis that it claims.
func (t *trial) holds(x *axis) bool {
	return x.gap >= t.least && geom.Abs(gapAlong(t.c, t.other, x.normal)-x.gap) <= t.tolerance
}

// gapAlong returns the gap from a to b along a unit vector.
func gapAlong(a, b *solid.Piece, normal geom.Vec3) float32 {
	return b.CoreSupport(normal.Neg()).Sub(a.CoreSupport(normal)).Dot(normal) - a.Radius - b.Radius
}

// searchNear finds the axis from a curved piece to another, and reports whether it could. spoke leads
// from a cylinder's axis towards where they last touched, or is zero.
func (w *Workspace) searchNear(c, other *solid.Piece, guess, spoke geom.Vec3, x *axis) bool {
	gap := gapAlong(c, other, guess)
	if gap >= w.margin {
		x.normal, x.gap = guess, gap
		return true
	}
	tolerance, shallow := float32(0.05*w.weld), float32(shallowRatio*w.size)
	if other.Kind == solid.Triangle {
		shallow = w.grazeDepth() // any deeper, and its knife edges offer other ways out
	}
	t := trial{c, other, guess, greater(gap-tolerance, -shallow), tolerance}
	if isCylinder(c) && other.Radius > 0 {
		line := spine(other)
		t.least = -Unbounded // this search is not local
		return x.cylinderToLine(c, &line, other.Radius) && t.holds(x)
	}
	if x.overCap(c, other, guess) && t.holds(x) {
		return true
	}
	var edge segment
	if isCurved(other) {
		if x.overCap(other, c, guess.Neg()) {
			if x.flip(c, other); t.holds(x) {
				return true
			}
		}
	} else if other.Radius > 0 {
		edge = spine(other)
	} else if t.tryFace(&w.faceB, &edge, x) && t.holds(x) {
		return true
	}
	if isCylinder(c) && meetsRimDirectly(other) {
		return t.trySideAndRim(&edge, spoke, x)
	}
	if hasRim(c) && hasRim(other) { // two rims that overlap can have several ways out, and this finds any one
		t.least = greater(t.least, -w.weld)
	}
	return w.descend(&t, &edge, x) && t.holds(x)
}

// overCap takes the normal of a's cap as the axis, if it has one near guess. It reports whether the lowest
// point of b is over the cap, and nearer to it than to the side.
func (x *axis) overCap(a, b *solid.Piece, guess geom.Vec3) bool {
	rise := a.Basis.Y.Dot(guess)
	if a.Placement == solid.Skewed || !(a.Kind == solid.Cylinder && geom.Abs(rise) > capCos || a.Kind == solid.Cone && -rise > capCos) {
		return false
	}
	end := rimOf(a, guess)
	x.normal, x.point = end.axis, b.CoreSupport(end.axis.Neg())
	offset := x.point.Sub(end.center)
	height := offset.Dot(end.axis)
	x.gap = height - b.Radius
	return offset.AddScaled(end.axis, -height).Length() <= end.radius+lesser(x.gap, 0)
}

// tryFace is overCap for the other piece's face, and the curved one's highest point. It also sets edge to
// the side of that face which is most likely to be touched otherwise.
func (t *trial) tryFace(face *solid.Face, edge *segment, x *axis) bool {
	t.other.Face(t.guess.Neg(), face)
	*edge = highestEdge(face, t.guess.Neg())
	facing := -face.Normal.Dot(t.guess)
	if !(facing > capCos) {
		return false
	}
	x.normal = face.Normal.Neg()
	top, last := t.c.CoreSupport(x.normal), face.Points[face.Count-1]
	x.gap = last.Sub(top).Dot(x.normal)
	x.point = top.AddScaled(x.normal, x.gap)
	farthest := float32(-Unbounded)
	for _, corner := range face.Points[:face.Count] {
		if beyond := top.Sub(corner).Dot(corner.Sub(last).Cross(face.Normal).Normalize()); beyond > farthest {
			if farthest = beyond; facing >= exactCos { // the guess then favours no side
				*edge = segment{last, corner.Sub(last)}
			}
		}
		last = corner
	}
	return farthest <= lesser(x.gap, 0)
}
