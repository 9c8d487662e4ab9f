package manifold

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// A rim crosses an edge or another rim as two lines would, along their tangents. So the nearest points
// are found by Gauss-Newton steps: take those of the tangents, and go back onto the curves. The error
// falls by about the gap over the radius in each, which is small wherever there is a contact.

const mostRimSteps = 6

// rim is the circle about one of a cylinder's caps, whose outward normal is axis.
type rim struct {
	center, axis geom.Vec3
	radius       float32
}

// rimOf returns the rim that lies farthest along dir.
func rimOf(c *solid.Piece, dir geom.Vec3) rim {
	axis := c.Basis.Y.Scale(sign(c.Basis.Y.Dot(dir)))
	return rim{c.Position.AddScaled(axis, c.Half.Y), axis, c.Half.X}
}

// towards returns the rim's point that lies farthest along dir, and the unit tangent there.
func (r *rim) towards(dir geom.Vec3) (point, tangent geom.Vec3) {
	tangent = r.axis.Cross(dir).Normalize()
	return r.center.AddScaled(tangent.Cross(r.axis), r.radius), tangent
}

// acrossLines sets x for two lines with unit directions, on the side of guess. It returns how far along each
// their nearest points are, or false if they are too nearly parallel to tell.
func (x *axis) acrossLines(a, alongA, b, alongB, guess geom.Vec3) (toA, toB float32, ok bool) {
	across, offset := alongA.Cross(alongB), b.Sub(a)
	sineSq := across.LengthSq()
	lever := offset.Cross(across).Scale(-1 / sineSq)
	toA, toB = lever.Dot(alongB), lever.Dot(alongA)
	x.normal = across.Scale(sign(across.Dot(guess)) / geom.Sqrt(sineSq))
	x.gap, x.point = offset.Dot(x.normal), b.AddScaled(alongB, toB)
	return toA, toB, sineSq > 1e-4
}

// rimToEdge finds the axis from a rim to an edge that crosses it.
func (x *axis) rimToEdge(r *rim, edge *segment, guess, spoke geom.Vec3) bool {
	length := edge.along.Length()
	along, dir := edge.along.Scale(1/length), cmp.Or(spoke, guess)
	for range mostRimSteps {
		point, tangent := r.towards(dir)
		step, t, ok := x.acrossLines(point, tangent, edge.from, along, guess)
		if !ok || geom.Abs(step) < settledRatio*r.radius {
			return ok && t >= 0 && t <= length
		}
		dir = point.AddScaled(tangent, step).Sub(r.center)
	}
	return false
}

// rimToRim finds the axis between two rims that cross.
func (x *axis) rimToRim(a, b *rim, guess, spoke geom.Vec3) bool {
	onA, alongA := a.towards(cmp.Or(spoke, guess))
	onB, alongB := b.towards(onA.Sub(b.center))
	for range mostRimSteps {
		toA, toB, ok := x.acrossLines(onA, alongA, onB, alongB, guess)
		if !ok || geom.Abs(toA) < settledRatio*a.radius && geom.Abs(toB) < settledRatio*b.radius {
			return ok
		}
		onA, alongA = a.towards(onA.AddScaled(alongA, toA).Sub(a.center))
		onB, alongB = b.towards(x.point.Sub(b.center))
	}
	return false
}
