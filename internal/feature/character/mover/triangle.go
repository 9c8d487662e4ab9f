package mover

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// triangle lies in the plane normal·x = level.
type triangle struct {
	corners [3]vec64.Vec
	normal  vec64.Vec
	level   float64
	// These have the edges that are more than seams, from the front and from the back.
	creases, backCreases uint8
}

func (t *triangle) set(p *solid.Piece, origin vec64.Vec) {
	a, b, c := vec64.From(p.Corners[0]).Sub(origin), vec64.From(p.Corners[1]).Sub(origin), vec64.From(p.Corners[2]).Sub(origin)
	// The rounding of the normal that it comes with tells only at a far corner.
	const farSq = 16 * 16
	normal := vec64.From(p.Normal)
	if a.Dot(a) > farSq {
		normal = b.Sub(a).Cross(c.Sub(a)).Normalize()
	}
	t.corners[0], t.corners[1], t.corners[2], t.normal, t.level = a, b, c, normal, normal.Dot(a)
	t.creases, t.backCreases = p.ActiveEdges, p.ActiveBack
}

func (t *triangle) height(p vec64.Vec) float64 { return t.normal.Dot(p) - t.level }

// sideOf returns the normal of the side that a point is on.
func (t *triangle) sideOf(p vec64.Vec) vec64.Vec {
	if t.height(p) < 0 {
		return t.normal.Scale(-1)
	}
	return t.normal
}

// find sets the nearest points to the capsule at p.
func (t *triangle) find(c *capsule, p vec64.Vec, n *nearest) {
	height, side, rise := t.height(p), t.normal, c.half
	if height < 0 {
		side, height = side.Scale(-1), -height
	}
	tilt := side.Dot(rise)
	if tilt < 0 {
		rise, tilt = rise.Scale(-1), -tilt
	}
	// The segment's lowest point over the plane, or the one at which it crosses.
	low := p.Sub(rise)
	over := low
	if height < tilt {
		over = p.AddScaled(rise, -height/tilt)
	}
	passed := t.edgesPassed(over)
	if passed == 0 {
		n.gap, n.normal, n.edge, n.point = height-tilt-c.radius, side, onFace, over
		if height > tilt {
			n.point = over.AddScaled(side, tilt-height)
		}
		return
	}
	// Most often the lowest point is the nearest too.
	between := t.nearestToPoint(low, passed, n)
	if height < tilt || between.Dot(rise) < 0 {
		between = t.nearestToSegment(low, rise.Scale(2), n)
	}
	distance := between.Length()
	if n.gap, n.normal = distance-c.radius, side; distance > 1e-9 {
		n.normal = between.Scale(1 / distance)
	}
}

// edgesPassed sets bit i if a point lies beyond the edge from corner i to the next.
func (t *triangle) edgesPassed(p vec64.Vec) (edges uint8) {
	a, b, c := t.corners[0].Sub(p), t.corners[1].Sub(p), t.corners[2].Sub(p)
	acrossA := t.normal.Cross(a)
	if acrossA.Dot(b) < 0 {
		edges |= 1
	}
	if t.normal.Cross(b).Dot(c) < 0 {
		edges |= 2
	}
	if acrossA.Dot(c) > 0 {
		edges |= 4
	}
	return edges
}

// nearestToPoint sets the point and edge, among some, that are nearest to p, and returns the way from there to p.
func (t *triangle) nearestToPoint(p vec64.Vec, edges uint8, n *nearest) (between vec64.Vec) {
	least := math.MaxFloat64
	for i := range 3 {
		if edges>>i&1 == 0 {
			continue
		}
		edge, way := t.corners[(i+1)%3].Sub(t.corners[i]), p.Sub(t.corners[i])
		if way = way.AddScaled(edge, -share(way.Dot(edge), edge.Dot(edge))); way.Dot(way) < least {
			least, between, n.edge = way.Dot(way), way, i
		}
	}
	n.point = p.Sub(between)
	return between
}

// nearestToSegment is the same for a segment, and all the edges.
func (t *triangle) nearestToSegment(from, along vec64.Vec, n *nearest) (between vec64.Vec) {
	least := math.MaxFloat64
	for i := range 3 {
		onEdge, onSegment := nearestPoints(t.corners[i], t.corners[(i+1)%3].Sub(t.corners[i]), from, along)
		if way := onSegment.Sub(onEdge); way.Dot(way) < least {
			least, between, n.point, n.edge = way.Dot(way), way, onEdge, i
		}
	}
	return between
}

// nearestPoints returns those of the segments a + s·u and b + t·v, for s and t from 0 to 1.
func nearestPoints(a, u, b, v vec64.Vec) (onA, onB vec64.Vec) {
	w := b.Sub(a)
	uu, uv, vv, uw, vw := u.Dot(u), u.Dot(v), v.Dot(v), u.Dot(w), v.Dot(w)
	s := share(float64(uw*vv)-float64(vw*uv), float64(uu*vv)-float64(uv*uv))
	t := share(float64(s*uv)-vw, vv)
	s = share(uw+float64(t*uv), uu)
	return a.AddScaled(u, s), b.AddScaled(v, t)
}

func (t *triangle) isSeam(at vec64.Vec, n *nearest) bool {
	const flushCos = 0.99
	creases := t.creases
	if t.height(at) < 0 {
		creases = t.backCreases
	}
	return creases>>n.edge&1 == 0 && n.normal.Dot(t.sideOf(at)) <= flushCos
}
