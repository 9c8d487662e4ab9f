package manifold

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// refine finds the axis of two pieces with corners, starting from the cached one. It reports false
// if it cannot vouch for the answer.
//
// While the pieces are apart this is GJK on their difference B − A. While they overlap, the origin
// is inside the difference, so the simplex chases a target just outside the best plane found so
// far instead. The nearest point to that target gives a plane that is no deeper, and the search
// ends on the face over the origin. The moving target is the idea of Bepu's depth refiner.
func (w *Workspace) refine(a, b *solid.Piece, cache *Cache, x *axis) bool {
	const maxSteps = 32
	radii := a.Radius + b.Radius
	limit, tolerance := float64(w.margin+radii), float64(float64(w.weld)*0.02)
	hover := float64(float64(w.size) * hoverRatio)

	var t tracker
	normal := vec64.From(cache.Axis)
	onFace := false
	if cachedCorners(cache) == 3 {
		// The face that touched last time most likely still does, though it has turned a little.
		t.recall(a, b, cache)
		normal, onFace = t.faceNormal(normal)
	}
	best, bestGap := normal, -math.MaxFloat64
	for step := range maxSteps {
		var c corner
		dir := normal.Round()
		c.set(a, b, supportIndex(a, dir), supportIndex(b, dir.Neg()))
		gap := c.at.Dot(normal)
		if gap >= limit {
			x.normal, x.gap = dir, greater(w.margin, float32(gap)-radii)
			cache.Features = [2]uint32{}
			return true
		}
		if step == 0 && t.count == 0 {
			t.recall(a, b, cache)
		}
		settled := (step > 0 || onFace) && (t.corners[0].at.Dot(normal)-gap <= tolerance || t.holds(&c))
		if gap > bestGap || settled {
			best, bestGap = normal, gap
		}
		var target vec64.Vec
		if bestGap <= tolerance {
			target = best.Scale(bestGap - hover)
		}
		if settled && (step > 0 && bestGap > tolerance && t.target == target || t.count == 3 && t.covers(normal.Scale(gap))) {
			if !w.escape(a, b, &t, &normal, gap) {
				x.normal, x.gap, x.point = dir, float32(gap)-radii, t.pointOfB(b)
				t.remember(cache)
				return gap > -deepRatio*float64(w.size)
			}
			continue
		}
		if settled {
			// Stuck on an edge or a corner: a nearer target turns the normal faster.
			hover = float64(hover * 0.5)
			normal = t.chase(target, nil)
		} else {
			normal = t.chase(target, &c)
		}
	}
	return false
}

// escape looks beyond a face that is only locally the least deep. If the origin lies under the face
// at depth d and a distance m from its side, the face past that side is less deep exactly if it
// bends away by more than 2·atan(m/d). escape tests a direction a little beyond that, and turns
// normal to it if it is better.
func (w *Workspace) escape(a, b *solid.Piece, t *tracker, normal *vec64.Vec, gap float64) bool {
	depth := -gap
	if depth < float64(2*float64(w.weld)) {
		return false
	}
	for i := range t.count {
		from, to := t.corners[next3[i]].at, t.corners[next3[next3[i]]].at
		inward := normal.Cross(to.Sub(from))
		// Scaled so that the opposite corner, and with it the origin, is on the positive side.
		length := math.Copysign(inward.Length(), inward.Dot(t.corners[i].at.Sub(from)))
		slope := -inward.Dot(from) / float64(length*depth)
		if !(slope < 2) {
			continue
		}
		slope += 0.1
		turned := normal.Scale(1-float64(slope*slope)).AddScaled(inward, 2*slope/length).Unit()
		var c corner
		dir := turned.Round()
		if c.set(a, b, supportIndex(a, dir), supportIndex(b, dir.Neg())); c.at.Dot(turned) > gap+float64(float64(w.weld)*0.1) {
			*normal = turned
			t.corners[0], t.count = c, 1
			return true
		}
	}
	return false
}

// corner is a corner of B − A, named by a corner of each piece.
type corner struct {
	at   vec64.Vec
	a, b uint32
}

func (c *corner) set(a, b *solid.Piece, indexA, indexB uint32) {
	c.at, c.a, c.b = vec64.From(cornerOf(b, indexB)).Sub(vec64.From(cornerOf(a, indexA))), indexA, indexB
}

// supportIndex names the corner of a piece's core that lies farthest along dir.
func supportIndex(p *solid.Piece, dir geom.Vec3) uint32 {
	switch p.Kind {
	case solid.Sphere:
		return 0
	case solid.Capsule:
		return math.Float32bits(p.Basis.Y.Dot(dir)) >> 31
	case solid.Triangle:
		index, _ := largest(geom.V(p.Corners[0].Dot(dir), p.Corners[1].Dot(dir), p.Corners[2].Dot(dir)))
		return uint32(index)
	}
	if p.Placement != solid.AtOrigin {
		dir = geom.V(p.Basis.X.Dot(dir), p.Basis.Y.Dot(dir), p.Basis.Z.Dot(dir))
	}
	if p.Kind == solid.Hull {
		return uint32(p.Hull.Support(dir))
	}
	return math.Float32bits(dir.X)>>31 | math.Float32bits(dir.Y)>>31<<1 | math.Float32bits(dir.Z)>>31<<2
}

// cornerOf returns the corner that supportIndex named. Any other index gives some corner too.
func cornerOf(p *solid.Piece, index uint32) geom.Vec3 {
	negate := func(x float32, bit uint32) float32 { return math.Float32frombits(math.Float32bits(x) ^ bit<<31) }
	var v geom.Vec3
	switch p.Kind {
	case solid.Sphere:
		return p.Position
	case solid.Capsule:
		return p.Position.AddScaled(p.Basis.Y, negate(p.Half.Y, index))
	case solid.Triangle:
		return p.Corners[min(index, 2)]
	case solid.Box:
		v = geom.V(negate(p.Half.X, index), negate(p.Half.Y, index>>1), negate(p.Half.Z, index>>2))
	default:
		v = p.Hull.Vertices[min(int(index), len(p.Hull.Vertices)-1)]
	}
	if p.Placement == solid.AtOrigin {
		return v
	}
	return p.Position.AddScaled(p.Basis.X, v.X).AddScaled(p.Basis.Y, v.Y).AddScaled(p.Basis.Z, v.Z)
}
