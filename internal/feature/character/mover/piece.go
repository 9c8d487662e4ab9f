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

// piece is a convex part of an obstacle whose distance to a capsule has a closed form. It is in the
// obstacle's axes and about the start of the move, and in float64, so that one of any size needs no care.
type piece struct {
	// The gap to a capsule whose centre is at p is at least axis·p + offset.
	axis   vec64.Vec
	offset float64

	// oneSided is set for a triangle that has no back, and passed if the capsule is on its way through from there.
	isTriangle, oneSided, passed bool
	part, material               int32
	leaf                         int64
	triangle                     triangle
	block                        block
}

// nearest is where a piece comes nearest to a capsule.
type nearest struct {
	gap           float64
	point, normal vec64.Vec
	// edge is onFace, or else a triangle's from that corner to the next.
	edge int
}

const onFace = -1

// isPlain reports whether a piece has a closed form.
func isPlain(p *solid.Piece) bool {
	return p.Kind == solid.Triangle || p.Placement != solid.Skewed && (p.Kind == solid.Box || p.Kind == solid.Capsule || p.Kind == solid.Sphere)
}

func (p *piece) set(from *solid.Piece, origin vec64.Vec, c *capsule) {
	p.isTriangle, p.passed, p.part, p.material, p.leaf = from.Kind == solid.Triangle, false, from.Part, from.Material, from.Leaf
	if p.oneSided = p.isTriangle && !from.TwoSided; !p.isTriangle {
		p.block.set(from, origin)
		p.axis, p.offset = vec64.Vec{}, -1
		return
	}
	t := &p.triangle
	t.set(from, origin)
	p.axis, p.offset = t.normal, -t.level-math.Abs(t.normal.Dot(c.half))-c.radius
}

// leastGap returns a bound from below on the gap to the capsule at a place.
func (p *piece) leastGap(at vec64.Vec) float64 { return p.axis.Dot(at) + p.offset }

// faces reports whether a capsule is on a side from which the piece is solid.
func (p *piece) faces(at vec64.Vec) bool { return !p.oneSided || p.triangle.height(at) >= 0 }

// measure finds the nearest points to the capsule at a place, and keeps the plane between them.
func (p *piece) measure(c *capsule, at vec64.Vec, n *nearest) {
	if p.isTriangle {
		p.triangle.find(c, at, n)
	} else {
		p.block.find(c, at, n)
	}
	if n.gap > -c.radius {
		p.axis, p.offset = n.normal, n.gap-n.normal.Dot(at)
	}
}

// cast returns how far the capsule goes along dir before it is sunk by depth, if that is within limit.
// The gap is convex in the distance, so Newton's steps never pass the touch.
func (p *piece) cast(c *capsule, from, dir vec64.Vec, depth, limit float64, n *nearest) (distance float64, ok bool) {
	const steps, touching, alongSine = 16, 1e-6, 1e-4
	// The plane that is known gives the first step.
	gap, closing := p.leastGap(from)+depth, -p.axis.Dot(dir)
	for range steps {
		if gap > touching {
			if gap >= float64(closing*(limit-distance)) {
				return 0, false
			}
			distance += gap / closing
		}
		at := from.AddScaled(dir, distance)
		p.measure(c, at, n)
		if gap, closing = n.gap+depth, -n.normal.Dot(dir); gap <= touching {
			if p.isSeam(at, n) {
				n.normal = p.triangle.sideOf(at)
			}
			return distance, n.normal.Dot(dir) < -alongSine && p.faces(at)
		}
	}
	return 0, false // it only grazes
}

// isSeam reports whether a nearest point is on an edge that only joins two triangles of one surface.
func (p *piece) isSeam(at vec64.Vec, n *nearest) bool {
	return p.isTriangle && n.edge != onFace && p.triangle.isSeam(at, n)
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
