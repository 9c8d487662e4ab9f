package manifold

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/basis"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// axis is the direction along which two pieces are farthest apart, or least deep. Searches stop
// once the gap exceeds the margin; it is then only a lower bound, and point means nothing.
type axis struct {
	normal geom.Vec3 // unit, from A to B
	gap    float32   // between the surfaces
	point  geom.Vec3 // where B's core comes nearest
	// bare is set if point is not known. A patch is then left empty unless clipping finds the gap.
	bare bool
}

// flip turns the axis from b to a into the axis from a to b.
func (x *axis) flip(a, b *solid.Piece) {
	x.normal = x.normal.Neg()
	x.point = x.point.AddScaled(x.normal, x.gap+a.Radius+b.Radius)
}

// core is a piece without its rounding, as package epa sees it.
type core struct{ piece *solid.Piece }

// Support implements gjk.Convex.
func (c *core) Support(dir geom.Vec3) geom.Vec3 { return c.piece.CoreSupport(dir) }

func isBox(p *solid.Piece) bool  { return p.Kind == solid.Box && p.Placement != solid.Skewed }
func isBall(p *solid.Piece) bool { return p.Kind == solid.Sphere && p.Radius > 0 }

// isCurved reports whether the piece's core is anything but the hull of a few corners.
func isCurved(p *solid.Piece) bool {
	return p.Radius == 0 && (p.Kind == solid.Cylinder || p.Kind == solid.Sphere || p.Kind == solid.Capsule || p.IsTapered())
}

// collidePair fills m for two solid pieces. If it leaves m empty it returns a bound on their distance.
func (w *Workspace) collidePair(a, b *solid.Piece, cache *Cache, m *Manifold) float32 {
	m.Count = 0
	var x axis
	switch {
	case isBox(a) && isBox(b):
		return w.collideBoxes(a, b, cache, m)
	case a.Radius > 0 && b.Radius > 0:
		return w.collideRound(a, b, m)
	case isBox(a) && isBall(b):
		return w.setPoint(m, b, &x, x.boxToBall(a, b))
	case isBall(a) && isBox(b):
		flat := x.boxToBall(b, a)
		x.flip(a, b)
		return w.setPoint(m, b, &x, flat)
	case isBox(a) && x.overBoxFace(a, b, w.margin):
	case isBox(b) && a.Kind != solid.Hull && x.overBoxFace(b, a, w.margin):
		x.flip(a, b)
	case isSlab(a, b) && x.overHullFace(a, b, w.margin, cache):
	default:
		w.search(a, b, cache, &x)
		if corners := cachedCorners(cache); corners > 0 && (isBall(a) || isBall(b)) {
			// Three corners under a ball are a face, and there is nothing to clip.
			return w.setPoint(m, b, &x, corners == 3)
		}
	}
	if x.gap < w.margin {
		w.patch(a, b, &x, m)
	}
	return x.gap
}

// setPoint makes m the single point of x, if that is near enough, and returns the gap.
func (w *Workspace) setPoint(m *Manifold, b *solid.Piece, x *axis, flat bool) float32 {
	if x.gap < w.margin {
		m.Normal, m.Count, m.RadiusB, m.Flat = x.normal, 1, b.Radius, flat
		m.Points[0] = Point{x.point.AddScaled(x.normal, -b.Radius), x.gap}
	}
	return x.gap
}

// search finds the axis of any two pieces.
func (w *Workspace) search(a, b *solid.Piece, cache *Cache, x *axis) {
	if lengthSq := cache.Axis.LengthSq(); !(lengthSq > 0.99999 && lengthSq < 1.00001) {
		*cache = Cache{Axis: directionOr(b.Center.Sub(a.Center), geom.V(0, 1, 0))}
	}
	if isCurved(a) || isCurved(b) {
		w.searchCurved(a, b, cache, x)
	} else if !w.refine(a, b, cache, x) {
		w.searchGeneral(a, b, cache.Axis, x)
		cache.Features = [2]uint32{}
	}
	cache.Axis = x.normal
}

// searchGeneral runs GJK on the cores, and EPA if they overlap.
func (w *Workspace) searchGeneral(a, b *solid.Piece, guess geom.Vec3, x *axis) {
	radii := a.Radius + b.Radius
	w.coreA.piece, w.coreB.piece = a, b
	found, near := w.epa.Penetration(&w.coreA, &w.coreB, guess, w.margin+radii)
	x.normal, x.gap, x.point = found.Normal, -found.Depth-radii, found.PointB
	if !near {
		x.gap = greater(w.margin, x.gap) // whatever the rounding
	}
}

// overBoxFace tries the face of the box that b's centre lies beyond. That face is the answer if b
// is farther than margin from it, or if b's lowest point is nearer to it than to any other face.
func (x *axis) overBoxFace(box, b *solid.Piece, margin float32) bool {
	center := basis.In(&box.Basis, b.Center.Sub(box.Position))
	normal, _ := nearestBoxFace(box, center)
	x.normal = basis.Out(&box.Basis, normal)
	x.point = b.CoreSupport(x.normal.Neg())
	local := basis.In(&box.Basis, x.point.Sub(box.Position))
	height := local.Dot(normal) - box.Half.Dot(normal.Abs())
	if x.gap = height - b.Radius; x.gap >= margin {
		return true
	}
	other, beyond := nearestBoxFace(box, local)
	out := local.Abs().Sub(box.Half)
	// Above the face, the point must be beyond no other: the middle of the three excesses is not positive.
	return other == normal && (beyond <= 0 || greater(lesser(out.X, out.Y), lesser(greater(out.X, out.Y), out.Z)) <= 0)
}

// isSlab reports whether a is a hull with few faces. Under a ball, a search costs as little as they do.
func isSlab(a, b *solid.Piece) bool {
	const fewFaces = 8
	return a.Kind == solid.Hull && len(a.Hull.Planes) <= fewFaces && a.Placement != solid.Skewed && !isBall(b)
}

// overHullFace is overBoxFace for a hull. If it fails, it gives a cold cache the face's normal.
func (x *axis) overHullFace(a, b *solid.Piece, margin float32, cache *Cache) bool {
	planes := a.Hull.Planes
	center, face, farthest := a.LocalDirection(b.Center.Sub(a.Position)), 0, float32(-math.MaxFloat32)
	for i := range planes {
		if height := center.Dot(planes[i].Normal) - planes[i].Offset; height > farthest {
			face, farthest = i, height
		}
	}
	// A merged face is not quite flat, so its height is that of the hull's farthest corner.
	normal := planes[face].Normal
	x.normal = a.NormalToRoot(normal)
	x.point = b.CoreSupport(x.normal.Neg())
	local := a.LocalDirection(x.point.Sub(a.Position))
	height := local.Sub(a.Hull.Vertices[a.Hull.Support(normal)]).Dot(normal)
	if x.gap = height - b.Radius; x.gap >= margin {
		return true
	}
	// A point above the face must come down on it, and one beneath it be nearer to no other.
	local, height = local.AddScaled(normal, -greater(height, 0)), lesser(height, 0)
	for i := range planes {
		if i != face && local.Dot(planes[i].Normal)-planes[i].Offset > height {
			if *cache == (Cache{}) {
				cache.Axis = x.normal
			}
			return false
		}
	}
	return true
}

// nearestBoxFace returns the normal of the face that a point is farthest beyond, and how far.
// Both vectors are in the box's own frame.
func nearestBoxFace(box *solid.Piece, point geom.Vec3) (geom.Vec3, float32) {
	out := point.Abs().Sub(box.Half)
	switch {
	case out.Y >= out.X && out.Y >= out.Z:
		return geom.V(0, sign(point.Y), 0), out.Y
	case out.X >= out.Z:
		return geom.V(sign(point.X), 0, 0), out.X
	}
	return geom.V(0, 0, sign(point.Z)), out.Z
}

// directionOr returns v at unit length, or fallback if v has no direction.
func directionOr(v, fallback geom.Vec3) geom.Vec3 {
	if lengthSq := v.LengthSq(); lengthSq > 1e-30 {
		return v.Scale(1 / geom.Sqrt(lengthSq))
	}
	return fallback
}
