package solid

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/bvh"
)

// RayHit is where a ray first meets a shape.
type RayHit struct {
	Distance float32
	Normal   geom.Vec3 // unit; out of the solid, or back towards the ray from a triangle
	Part     int32     // the triangle or the top-level child; −1 for a convex shape
	Material int32     // 0 for the body's own
	Leaf     int64     // see AppendPath
}

// Ray returns the nearest hit within maxDistance along the unit vector dir, in the shape's frame.
// A ray that starts inside a solid piece does not hit that piece, and a one-sided triangle is hit
// only from its front.
func (s *Shape) Ray(origin, dir geom.Vec3, maxDistance float32) (RayHit, bool) {
	if !origin.IsFinite() || !dir.IsFinite() || dir == (geom.Vec3{}) || !(maxDistance >= 0) {
		return RayHit{}, false
	}
	hit := nearest{t: float64(maxDistance)}
	if !s.cast(ray{vec64.From(origin), vec64.From(dir)}, &hit) {
		return RayHit{}, false
	}
	return RayHit{geom.Abs(float32(hit.t)), hit.normal.Normalize().Round(), hit.part, hit.material, hit.leaf}, true
}

// ray is the points origin + t·dir. Double precision keeps a small, distant shape sharp, and dir
// may have any length, so that t means the same under every decorator.
type ray struct{ origin, dir vec64.Vec }

func (r ray) at(t float64) vec64.Vec { return r.origin.AddScaled(r.dir, t) }

// nearest is the best hit so far; before there is one, t is the limit.
type nearest struct {
	t              float64
	normal         vec64.Vec // of any length
	part, material int32
	leaf           int64
}

// cast reports whether it found a hit no farther than the given one, and replaced it.
func (s *Shape) cast(r ray, hit *nearest) (found bool) {
	switch s.kind {
	case Scaled, Transformed:
		return s.children[0].cast(r, hit)
	case Compound, Mesh, Heightfield, Soft:
		return s.castTree(r, hit)
	case Plane:
		r.origin = r.origin.Sub(vec64.From(s.piece.Position))
	}
	t, normal, ok := s.piece.cast(r)
	if !ok || !(t >= 0 && t <= hit.t) {
		return false
	}
	*hit = nearest{t: t, normal: normal, part: -1}
	return true
}

func (c *child) cast(r ray, hit *nearest) bool {
	local := ray{c.inverse.MulVec(r.origin.Sub(vec64.From(c.frame.position))), c.inverse.MulVec(r.dir)}
	if !c.Shape.cast(local, hit) {
		return false
	}
	hit.normal = c.inverse.Transpose().MulVec(hit.normal)
	hit.leaf += c.firstLeaf
	return true
}

// limit returns t as a float32 that is no less.
func (n *nearest) limit() float32 { return float32(min(n.t*(1+roundingPad), math.MaxFloat32)) }

func (s *Shape) castTree(r ray, hit *nearest) (found bool) {
	origin := r.origin.Round()
	start := around(origin, origin.Abs().Scale(roundingPad))
	var path bvh.Path
	path.Start(&start, r.dir.Round(), hit.limit())
	if s.kind == Soft {
		return s.AtRest().castForm(r, &path, hit)
	}
	if s.kind == Compound {
		s.tree.Walk(&path, func(i int) float32 {
			if c := &s.children[i]; c.cast(r, hit) {
				hit.part, found = c.index, true
			}
			return hit.limit()
		})
		return found
	}
	view := newRayView(r)
	try := func(corners [3]geom.Vec3, twoSided bool, part int32, materials []uint32) float32 {
		if t, normal, ok := view.cast(&corners, twoSided); ok && t <= hit.t {
			*hit, found = nearest{t, normal, part, materialOf(materials, part), int64(part)}, true
		}
		return hit.limit()
	}
	m, f := s.mesh, s.field
	s.tree.Walk(&path, func(i int) float32 {
		if m != nil {
			return try(m.positions(m.triangles[i].corners), m.twoSided, m.triangles[i].part, m.materials)
		}
		return f.eachInBlock(i, &path, func(x, z, half int) float32 {
			return try(f.corners(x, z, half), f.twoSided, f.part(x, z, half), f.materials)
		})
	})
	return found
}
