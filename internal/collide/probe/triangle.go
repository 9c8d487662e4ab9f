package probe

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// nearTriangle returns the pair's contact without a search, if the target is a triangle, the mover's
// core lies to one side of it, and that core's lowest point is also its nearest.
func (p *pair) nearTriangle() (contact, bool) {
	a := &p.a.Piece
	if a.Kind != solid.Triangle {
		return contact{}, false
	}
	normal := p.guessAxis()
	lowest := p.b.CoreSupport(normal.Neg())
	t := p.cornersFrom(lowest)
	height := -t[0].Dot(normal)
	if !(height > 0 && t.isSmall()) {
		return contact{}, false
	}
	beyond := t.sidesPassed(a.Normal)
	if beyond == 0 {
		return contact{height - p.b.Radius, normal, p.surface(lowest.AddScaled(normal, -height), normal)}, true
	}
	// The direction to a side is only as good as the core is far from it.
	const leastHeight = 0.01
	if p.b.Radius == 0 || height < leastHeight {
		return contact{}, false
	}
	offset := t.nearestOn(beyond)
	if p.b.CoreSupport(offset) != lowest {
		return contact{}, false
	}
	distance := offset.Length()
	normal = offset.Scale(-1 / distance)
	return contact{distance - p.b.Radius, normal, p.surface(lowest.Add(offset), normal)}, true
}

// inFace returns the contact of a mover that has sunk into a triangle's face, too far from any
// active edge for that to be an easier way out.
func (p *pair) inFace() (contact, bool) {
	a := &p.a.Piece
	if a.Kind != solid.Triangle || p.b.Radius > 0 || p.b.Center.Sub(a.Center).Dot(a.Normal) <= 0 {
		return contact{}, false
	}
	lowest := p.b.CoreSupport(a.Normal.Neg())
	t := p.cornersFrom(lowest)
	depth := t[0].Dot(a.Normal)
	if !(depth >= 0 && t.isSmall()) {
		return contact{}, false
	}
	for i, next := range [3]int{1, 2, 0} {
		inside := t[i].Cross(t[next]).Dot(a.Normal)
		if inside <= 0 || a.ActiveEdges>>i&1 != 0 && inside < depth*t[next].Sub(t[i]).Length() {
			return contact{}, false
		}
	}
	return contact{-depth, a.Normal, p.surface(lowest.AddScaled(a.Normal, depth), a.Normal)}, true
}

// passes reports whether the target is a triangle that a plane keeps the mover off, all the way to limit.
func (p *pair) passes(dir geom.Vec3, limit float32) bool {
	if p.target.Kind != solid.Triangle {
		return false
	}
	c, ok := p.nearTriangle()
	if !ok {
		c.normal = p.guessAxis()
		c.gap = p.gapAlong(c.normal)
	}
	far := p.a.Corners[0].Abs().Add(p.a.Corners[1].Abs()).Add(p.a.Corners[2].Abs())
	noise := float32(10*rounding*(far.X+far.Y+far.Z+limit)) + touchDistance/16
	return c.gap+float32(limit*min(c.normal.Dot(dir), 0)) > noise
}

// land returns the first touch of a cast without a search, if the target is a triangle on whose
// face the mover's lowest point comes down.
func (p *pair) land(dir geom.Vec3) (distance float32, c contact, ok bool) {
	const leastSine = 0.05 // at a flatter angle, the rounding of a height would tell
	if p.target.Kind != solid.Triangle {
		return 0, c, false
	}
	c.normal = p.guessAxis()
	lowest, sine := p.b.CoreSupport(c.normal.Neg()).AddScaled(c.normal, -p.b.Radius), -c.normal.Dot(dir)
	distance = lowest.Sub(p.a.Corners[0]).Dot(c.normal) / sine
	if !(sine > leastSine && distance > 0 && distance < smallTriangle) || c.normal != p.a.Normal && !p.a.TwoSided {
		return 0, c, false
	}
	foot := lowest.AddScaled(dir, distance)
	t := p.cornersFrom(foot)
	c.point = foot.Add(p.origin)
	return distance, c, t.isSmall() && t.sidesPassed(p.a.Normal) == 0
}

// triangle is the corners of the target as seen from some point.
type triangle [3]geom.Vec3

// smallTriangle is the distance, in m, beyond which the rounding of a normal tells at a corner.
const smallTriangle = 16

func (p *pair) cornersFrom(point geom.Vec3) triangle {
	c := &p.a.Corners
	return triangle{c[0].Sub(point), c[1].Sub(point), c[2].Sub(point)}
}

func (t *triangle) isSmall() bool {
	return t[0].LengthSq()+t[1].LengthSq()+t[2].LengthSq() < smallTriangle*smallTriangle
}

// sidesPassed sets bit i if the point does not lie inside the side from corner i to the next.
func (t *triangle) sidesPassed(normal geom.Vec3) (sides uint8) {
	for i, next := range [3]int{1, 2, 0} {
		if t[i].Cross(t[next]).Dot(normal) <= 0 {
			sides |= 1 << i
		}
	}
	return sides
}

// nearestOn returns the nearest point of some of the sides.
func (t *triangle) nearestOn(sides uint8) (nearest geom.Vec3) {
	least := never
	for i, next := range [3]int{1, 2, 0} {
		if sides>>i&1 == 0 {
			continue
		}
		point, side := t[i], t[next].Sub(t[i])
		if along, lengthSq := -point.Dot(side), side.LengthSq(); along >= lengthSq {
			point = t[next]
		} else if along > 0 {
			point = point.AddScaled(side, along/lengthSq)
		}
		if distanceSq := point.LengthSq(); distanceSq < least {
			nearest, least = point, distanceSq
		}
	}
	return nearest
}
