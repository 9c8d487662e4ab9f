package manifold

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/basis"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

func isCylinder(p *solid.Piece) bool { return p.Kind == solid.Cylinder && p.Placement != solid.Skewed }

// trySideAndRim finds the axis from a cylinder that touches with no cap to another, or else to an edge.
func (t *trial) trySideAndRim(edge *segment, spoke geom.Vec3, x *axis) bool {
	c, other, guess := t.c, t.other, t.guess
	near := rimOf(c, guess)
	level := near.axis.Dot(guess) < sideCos
	if !isCylinder(other) {
		return level && x.sideToEdge(c, edge) && t.holds(x) || x.rimToEdge(&near, edge, guess, spoke) && t.holds(x)
	}
	far := rimOf(other, guess.Neg())
	if -far.axis.Dot(guess) < sideCos && x.cylinderToSide(c, other) && t.holds(x) {
		return true
	}
	if level && x.cylinderToSide(other, c) {
		if x.flip(c, other); t.holds(x) {
			return true
		}
	}
	return x.rimToRim(&near, &far, guess, spoke) && t.holds(x)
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
