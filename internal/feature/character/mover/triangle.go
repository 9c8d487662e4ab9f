package mover

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// capsule is a segment from −half to +half, rounded by radius.
type capsule struct {
	half   vec64.Vec
	radius float64
}

// triangle is a piece of a mesh, in that mesh's axes and about the start of the move. It is in
// float64, so that one of any size needs no care.
type triangle struct {
	corners [3]vec64.Vec
	normal  vec64.Vec
	// The gap to a capsule whose centre is at p is at least axis·p + offset.
	axis   vec64.Vec
	offset float64

	leaf           int64
	part, material int32
	// creases has the edges that are more than seams, from the front and from the back.
	creases  [2]uint8
	twoSided bool
	// passed is set if the capsule is on its way through from behind.
	passed bool
}

// nearest is where a triangle comes nearest to a capsule.
type nearest struct {
	gap           float64
	point, normal vec64.Vec
	// face is the normal of the capsule's side of the triangle. edge is inside, or from corner edge to the next.
	face vec64.Vec
	edge int
}

const inside = -1

func (t *triangle) set(p *solid.Piece, origin vec64.Vec, c *capsule) {
	for i := range t.corners {
		t.corners[i] = vec64.From(p.Corners[i]).Sub(origin)
	}
	t.normal = t.corners[1].Sub(t.corners[0]).Cross(t.corners[2].Sub(t.corners[0])).Normalize()
	t.axis, t.offset = t.normal, -t.normal.Dot(t.corners[0])-math.Abs(t.normal.Dot(c.half))-c.radius
	t.leaf, t.part, t.material = p.Leaf, p.Part, p.Material
	t.creases, t.twoSided, t.passed = [2]uint8{p.ActiveEdges, p.ActiveBack}, p.TwoSided, false
}

// leastGap returns a bound from below on the gap to the capsule at p.
func (t *triangle) leastGap(p vec64.Vec) float64 { return t.axis.Dot(p) + t.offset }

// faces reports whether a capsule at p is on a side from which the triangle is solid.
func (t *triangle) faces(p vec64.Vec) bool {
	return t.twoSided || t.normal.Dot(p.Sub(t.corners[0])) >= 0
}

// measure finds the nearest points to the capsule at p, and keeps the plane between them.
func (t *triangle) measure(c *capsule, p vec64.Vec, n *nearest) {
	t.find(c, p, n)
	if n.gap > -c.radius {
		t.axis, t.offset = n.normal, n.gap-n.normal.Dot(p)
	}
}

func (t *triangle) find(c *capsule, p vec64.Vec, n *nearest) {
	height, rise := t.normal.Dot(p.Sub(t.corners[0])), c.half
	if n.face = t.normal; height < 0 {
		n.face, height = n.face.Scale(-1), -height
	}
	tilt := n.face.Dot(rise)
	if tilt < 0 {
		rise, tilt = rise.Scale(-1), -tilt
	}
	// The segment's lowest point over the plane, or the one at which it crosses.
	low := p.Sub(rise)
	over := low
	if height < tilt {
		over = p.AddScaled(rise, -height/tilt)
	}
	if t.covers(over) {
		n.gap, n.normal, n.edge = height-tilt-c.radius, n.face, inside
		n.point = over.AddScaled(n.face, min(tilt-height, 0))
		return
	}
	between := t.nearestEdge(low, rise.Scale(2), n)
	distance := between.Length()
	if n.gap, n.normal = distance-c.radius, n.face; distance > 1e-9 {
		n.normal = between.Scale(1 / distance)
	}
}

// covers reports whether a point lies over the triangle or under it.
func (t *triangle) covers(p vec64.Vec) bool {
	a, b, c := t.corners[0].Sub(p), t.corners[1].Sub(p), t.corners[2].Sub(p)
	return a.Cross(b).Dot(t.normal) >= 0 && b.Cross(c).Dot(t.normal) >= 0 && c.Cross(a).Dot(t.normal) >= 0
}

// nearestEdge sets the point and edge nearest to a segment, and returns the way from there to the segment.
func (t *triangle) nearestEdge(from, along vec64.Vec, n *nearest) (between vec64.Vec) {
	least := math.Inf(1)
	for i, next := range [3]int{1, 2, 0} {
		onEdge, onSegment := nearestPoints(t.corners[i], t.corners[next].Sub(t.corners[i]), from, along)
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

// share returns part/whole, kept within 0 and 1.
func share(part, whole float64) float64 {
	switch {
	case part <= 0:
		return 0
	case part >= whole:
		return 1
	}
	return part / whole
}

// isSeam reports whether a nearest point is on an edge that only joins two triangles of one surface.
func (t *triangle) isSeam(n *nearest) bool {
	const flushCos = 0.99
	if n.edge == inside || n.normal.Dot(n.face) > flushCos {
		return false
	}
	creases := t.creases[0]
	if n.face != t.normal {
		creases = t.creases[1]
	}
	return creases>>n.edge&1 == 0
}

// cast returns how far the capsule goes from p along dir before it touches, if that is within limit.
// The gap is convex in the distance, so Newton's steps never pass the touch.
func (t *triangle) cast(c *capsule, p, dir vec64.Vec, limit float64, n *nearest) (distance float64, ok bool) {
	const steps, touching, alongSine = 16, 1e-6, 1e-4
	for range steps {
		at := p.AddScaled(dir, distance)
		t.measure(c, at, n)
		if n.gap <= touching {
			if t.isSeam(n) {
				n.normal = n.face
			}
			return distance, n.normal.Dot(dir) < -alongSine && t.faces(at)
		}
		closing := -n.normal.Dot(dir)
		if n.gap >= float64(closing*(limit-distance)) {
			return 0, false
		}
		distance += n.gap / closing
	}
	return 0, false // it only grazes
}
