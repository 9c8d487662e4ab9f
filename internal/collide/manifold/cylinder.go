package manifold

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/basis"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// GJK and EPA close in on a curved surface by halves, in about twenty steps. But a cylinder touches with
// a cap, its side or a rim, and each has a direct answer. The last call's axis says which to try. An answer
// counts only if both pieces' supports bear it out; otherwise the general search runs after all.

func isCylinder(p *solid.Piece) bool { return p.Kind == solid.Cylinder && p.Placement != solid.Skewed }

// suitsCylinder reports whether searchCylinder takes a piece as the cylinder's partner.
func suitsCylinder(p *solid.Piece) bool {
	return isCylinder(p) || p.Radius > 0 || p.Kind == solid.Box || p.Kind == solid.Hull
}

// gapAlong returns the gap from a to b along a unit vector.
func gapAlong(a, b *solid.Piece, normal geom.Vec3) float32 {
	return b.CoreSupport(normal.Neg()).Sub(a.CoreSupport(normal)).Dot(normal) - a.Radius - b.Radius
}

// searchCurved is search for two pieces of which one is curved.
func (w *Workspace) searchCurved(a, b *solid.Piece, cache *Cache, x *axis) {
	c, other, guess := a, b, cache.Axis
	if !isCylinder(a) {
		c, other, guess = b, a, guess.Neg()
	}
	if !isCylinder(c) || !suitsCylinder(other) {
		w.searchGeneral(a, b, cache.Axis, x)
		cache.Features = [2]uint32{}
		return
	}
	spoke := geom.V(math.Float32frombits(cache.Features[0]), 0, math.Float32frombits(cache.Features[1]))
	if !w.searchCylinder(c, other, guess, basis.Out(&c.Basis, spoke), x) {
		w.searchGeneral(a, b, cache.Axis, x)
	} else if c != a {
		x.flip(a, b)
	}
	// Where two rims cross at a slight angle, the axis alone would not lead back to the place. A ball's cache
	// stays empty, since collidePair would take the bits for corners.
	if cache.Features = [2]uint32{}; x.gap < w.margin && other.Radius == 0 {
		spoke = basis.In(&c.Basis, x.point.Sub(c.Position))
		cache.Features = [2]uint32{math.Float32bits(spoke.X), math.Float32bits(spoke.Z)}
	}
}

// searchCylinder finds the axis from a cylinder to another piece, near guess, and reports whether it
// could. spoke leads from the cylinder's axis towards where they last touched, or is zero.
func (w *Workspace) searchCylinder(c, other *solid.Piece, guess, spoke geom.Vec3, x *axis) bool {
	least := gapAlong(c, other, guess)
	if least >= w.margin {
		x.normal, x.gap = guess, least
		return true
	}
	tolerance := float32(0.05 * w.weld)
	holds := func() bool { return geom.Abs(gapAlong(c, other, x.normal)-x.gap) <= tolerance }
	if other.Radius > 0 {
		line := spine(other)
		return x.cylinderToLine(c, &line, other.Radius) && holds()
	}
	least = greater(least-tolerance, float32(-shallowRatio*w.size))
	isBest := func() bool { return x.gap >= least && holds() }
	near := rimOf(c, guess)
	rise := near.axis.Dot(guess)
	if rise > capCos && x.overCap(&near, other) && isBest() {
		return true
	}
	if !isCylinder(other) {
		face := &w.faceB
		other.Face(guess.Neg(), face)
		if -face.Normal.Dot(guess) > capCos && x.underFace(c, face) && isBest() {
			return true
		}
		edge := highestEdge(face, guess.Neg())
		return rise < sideCos && x.sideToEdge(c, &edge) && isBest() || x.rimToEdge(&near, &edge, guess, spoke) && isBest()
	}
	far := rimOf(other, guess.Neg())
	switch fall := -far.axis.Dot(guess); {
	case fall > capCos && x.overCap(&far, c):
		if x.flip(c, other); isBest() {
			return true
		}
	case fall < sideCos && x.cylinderToSide(c, other) && isBest():
		return true
	}
	if rise < sideCos && x.cylinderToSide(other, c) {
		if x.flip(c, other); isBest() {
			return true
		}
	}
	return x.rimToRim(&near, &far, guess, spoke) && isBest()
}

// overCap takes a cap's normal as the axis, and reports whether the lowest point of b is over the cap,
// and nearer to it than to the side.
func (x *axis) overCap(end *rim, b *solid.Piece) bool {
	x.normal, x.point = end.axis, b.CoreSupport(end.axis.Neg())
	offset := x.point.Sub(end.center)
	x.gap = offset.Dot(end.axis)
	return offset.AddScaled(end.axis, -x.gap).Length() <= end.radius+lesser(x.gap, 0)
}

// underFace is overCap for a polygon of B, and the highest point of a.
func (x *axis) underFace(a *solid.Piece, face *solid.Face) bool {
	x.normal = face.Normal.Neg()
	top, last := a.CoreSupport(x.normal), face.Points[face.Count-1]
	x.gap = last.Sub(top).Dot(x.normal)
	x.point = top.AddScaled(x.normal, x.gap)
	for _, corner := range face.Points[:face.Count] {
		if outward := corner.Sub(last).Cross(face.Normal); !(top.Sub(corner).Dot(outward) <= lesser(x.gap, 0)*outward.Length()) {
			return false
		}
		last = corner
	}
	return true
}

// isAcross reports whether a unit vector is square to a cylinder's axis, so that it meets the side.
func isAcross(c *solid.Piece, normal geom.Vec3) bool { return geom.Abs(c.Basis.Y.Dot(normal)) < 1e-4 }

// sideToEdge finds the axis from a cylinder's side to an edge.
func (x *axis) sideToEdge(c *solid.Piece, edge *segment) bool {
	line := spine(c)
	onAxis, onEdge := nearestPair(&line, edge)
	offset := onEdge.Sub(onAxis)
	distance := offset.Length()
	x.normal, x.gap, x.point = offset.Scale(1/distance), distance-c.Half.X, onEdge
	return isAcross(c, x.normal)
}

// cylinderToSide finds the axis from any part of a cylinder to the side of another, which is a capsule's there.
func (x *axis) cylinderToSide(c, other *solid.Piece) bool {
	line := spine(other)
	if !x.cylinderToLine(c, &line, other.Half.X) {
		return false
	}
	x.point = x.point.AddScaled(x.normal, -other.Half.X)
	return isAcross(other, x.normal)
}

// cylinderToLine finds the axis from a cylinder to a segment that is rounded by radius, unless the
// segment itself reaches into it. With o(t) the offset of the segment's point from the cylinder, ½|o|² is
// convex in t, and its slope is o·along. Newton's method finds the zero of that, within a bracket.
func (x *axis) cylinderToLine(c *solid.Piece, line *segment, radius float32) bool {
	const mostSteps, levelSin = 12, 1e-5
	from, along := basis.In(&c.Basis, line.from.Sub(c.Position)), basis.In(&c.Basis, line.along)
	lengthSq, flatSq := along.LengthSq(), float32(along.X*along.X)+float32(along.Z*along.Z)
	t, low, high := clamp(-from.Dot(along)/greater(lengthSq, 1e-30), 0, 1), float32(-1), float32(2)
	for range mostSteps {
		var offset geom.Vec3
		var bend float32
		p := from.AddScaled(along, t)
		if out := geom.Sqrt(float32(p.X*p.X) + float32(p.Z*p.Z)); out > c.Half.X {
			radial, share := geom.V(p.X/out, 0, p.Z/out), 1-c.Half.X/out
			outwardSq := float32(radial.Dot(along) * radial.Dot(along))
			offset, bend = radial.Scale(out-c.Half.X), outwardSq+float32(share*(flatSq-outwardSq))
		}
		if beyond := geom.Abs(p.Y) - c.Half.Y; beyond > 0 {
			offset.Y, bend = float32(sign(p.Y)*beyond), bend+float32(along.Y*along.Y)
		}
		slope, distanceSq := offset.Dot(along), offset.LengthSq()
		if slope*slope <= levelSin*levelSin*distanceSq*lengthSq || t == 0 && slope > 0 || t == 1 && slope < 0 {
			distance := geom.Sqrt(distanceSq)
			x.normal, x.gap, x.point = basis.Out(&c.Basis, offset.Scale(1/distance)), distance-radius, line.from.AddScaled(line.along, t)
			return distance > 0.25*radius // any nearer, and rounding would tilt the normal
		}
		if slope < 0 {
			low = t
		} else {
			high = t
		}
		if t = clamp(t-slope/bend, 0, 1); !(low < t && t < high) {
			t = float32(0.5 * (greater(low, 0) + lesser(high, 1)))
		}
	}
	return false
}
