package solid

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// cast returns where the ray's whole line enters the piece's own geometry. That is at a negative
// t if the ray starts inside or has passed it.
func (p *Piece) cast(r ray) (t float64, normal vec64.Vec, ok bool) {
	half := vec64.From(p.Half)
	c := chord{enter: math.Inf(-1), exit: math.Inf(1)}
	switch p.Kind {
	case Sphere:
		c.clipBall(r, half.X)
	case Box:
		c.clipSlab(r, vec64.Vec{X: 1}, half.X)
		c.clipSlab(r, vec64.Vec{Y: 1}, half.Y)
		c.clipSlab(r, vec64.Vec{Z: 1}, half.Z)
	case Cylinder:
		c.clipTube(r, half.X)
		c.clipSlab(r, vec64.Vec{Y: 1}, half.Y)
	case Capsule:
		// A line that enters the endless tube beyond an end can only enter by that end's ball.
		c.clipTube(r, half.X)
		y := math.Copysign(math.MaxFloat64, -r.dir.Y)
		if !math.IsInf(c.enter, 0) {
			y = r.at(c.enter).Y
		}
		if c.enter <= c.exit && math.Abs(y) > half.Y {
			r.origin.Y -= math.Copysign(half.Y, y)
			c = chord{enter: math.Inf(-1), exit: math.Inf(1)}
			c.clipBall(r, half.X)
		}
	case Cone, TaperedCapsule:
		c = p.taperedChord(r)
	default:
		for i := 0; i < len(p.Hull.Planes) && c.enter <= c.exit; i++ {
			plane := &p.Hull.Planes[i]
			c.clipPlane(r, vec64.From(plane.Normal), float64(plane.Offset))
		}
	}
	return c.enter, c.normal, c.enter <= c.exit
}

// chord is the part of a line inside a convex solid, and the normal where it enters. It is empty
// once enter exceeds exit.
type chord struct {
	enter, exit float64
	normal      vec64.Vec
}

func (c *chord) clear() { c.enter, c.exit = math.Inf(1), math.Inf(-1) }

// clipPlane keeps the part with normal·x ≤ offset.
func (c *chord) clipPlane(r ray, normal vec64.Vec, offset float64) {
	depth, rate := offset-normal.Dot(r.origin), normal.Dot(r.dir)
	switch t := depth / rate; {
	case rate < 0 && t > c.enter:
		c.enter, c.normal = t, normal
	case rate > 0 && t < c.exit:
		c.exit = t
	case rate == 0 && depth < 0:
		c.clear()
	}
}

func (c *chord) clipSlab(r ray, axis vec64.Vec, half float64) {
	c.clipPlane(r, axis, half)
	c.clipPlane(r, vec64.Vec{}.Sub(axis), half)
}

// clipTube starts a chord through an endless cylinder along Y.
func (c *chord) clipTube(r ray, radius float64) {
	r.origin.Y, r.dir.Y = 0, 0
	c.clipBall(r, radius)
}

// clipBall starts a chord through a ball. It measures from the line's closest point, because the
// usual discriminant cancels to nothing when the ball is small and far.
func (c *chord) clipBall(r ray, radius float64) {
	speedSq, radiusSq := r.dir.Dot(r.dir), float64(radius*radius)
	outside := r.origin.Dot(r.origin) - radiusSq
	if speedSq == 0 {
		if outside > 0 {
			c.clear()
		}
		return
	}
	middle := -r.origin.Dot(r.dir) / speedSq
	closest := r.at(middle)
	roomSq := radiusSq - closest.Dot(closest)
	if roomSq < 0 {
		c.clear()
		return
	}
	half := math.Sqrt(roomSq / speedSq)
	c.enter, c.exit, c.normal = middle-half, middle+half, closest.AddScaled(r.dir, -half)
	if outside >= 0 && middle > 0 {
		c.enter = max(c.enter, 0) // from the very surface, rounding must not put the start inside
	}
}
