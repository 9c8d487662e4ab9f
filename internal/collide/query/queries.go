package query

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Ray is a ray with a unit direction.
type Ray struct {
	Origin, Direction geom.Vec3
	Length            float32
}

func (r *Ray) against(b *Body) (Hit, bool) {
	h, ok := b.Shape.Ray(b.Pose.Unapply(r.Origin), b.Pose.Rotation.Unrotate(r.Direction), r.Length)
	if !ok {
		return Hit{}, false
	}
	hit := b.hit(probe.Hit{Distance: h.Distance, Normal: h.Normal, Part: h.Part, Material: h.Material, Leaf: h.Leaf})
	hit.Point = r.Origin.AddScaled(r.Direction, h.Distance)
	return hit, true
}

func (s *Scene) trace(r *Ray, f *Filter, visit func(Hit, bool) float32) {
	s.sweep(geom.AABB{Min: r.Origin, Max: r.Origin}, r.Direction, r.Length, f, func(b Body) float32 { return visit(r.against(&b)) })
}

// Nearest returns the first hit along a ray.
func (s *Scene) Nearest(r Ray, f Filter) (Hit, bool) {
	var best nearest
	s.trace(&r, &f, best.offer)
	return best.Hit, best.found
}

// Any reports whether a ray hits anything.
func (s *Scene) Any(r Ray, f Filter) (found bool) {
	s.trace(&r, &f, func(_ Hit, ok bool) float32 {
		if ok {
			found = true
			return -1
		}
		return r.Length
	})
	return found
}

// All visits the first hit on each collider along a ray, from near to far.
func (s *Scene) All(r Ray, f Filter, visit func(Hit)) {
	w := s.borrow()
	defer s.giveBack(w)
	s.trace(&r, &f, func(h Hit, ok bool) float32 {
		if ok {
			w.hits = append(w.hits, h)
		}
		return r.Length
	})
	w.flush(visit)
}

func (w *workspace) flush(visit func(Hit)) {
	slices.SortFunc(w.hits, Compare)
	for _, h := range w.hits {
		visit(h)
	}
}

// Cast returns the first hit of a shape that moves from a pose along a unit direction.
func (s *Scene) Cast(shape *solid.Shape, from geom.Pose, dir geom.Vec3, length float32, f Filter) (Hit, bool) {
	w := s.borrow()
	defer s.giveBack(w)
	var best nearest
	const touch = 0.002 // m; a cast that starts this near a body may hit it
	s.sweep(shape.Bounds(from).Expand(touch), dir, length, &f, func(b Body) float32 {
		h, ok := w.Cast(b.Shape, shape, b.Pose.Relative(from), b.Pose.Rotation.Unrotate(dir), length)
		length = min(length, best.offer(b.hit(h), ok))
		return length
	})
	return best.Hit, best.found
}

// Overlap visits the colliders that a shape overlaps, in order. Only ID, Tag, Part and Leaf are set.
func (s *Scene) Overlap(shape *solid.Shape, at geom.Pose, f Filter, visit func(Hit)) {
	w := s.borrow()
	defer s.giveBack(w)
	s.around(w, shape.Bounds(at), &f, func(b Body) {
		if h, ok := w.Overlap(b.Shape, shape, b.Pose.Relative(at)); ok {
			w.hits = append(w.hits, Hit{ID: b.ID, Tag: b.Tag, Order: b.Order, Part: h.Part, Leaf: h.Leaf, Member: b.Member})
		}
	})
	w.flush(visit)
}

// OverlapParts visits each piece of each body that a shape overlaps, in the order of the bodies and then of
// their leaves. Distance is the gap to the piece of the shape that is deepest in it.
func (s *Scene) OverlapParts(shape *solid.Shape, at geom.Pose, f Filter, visit func(Hit)) {
	w := s.borrow()
	defer s.giveBack(w)
	s.around(w, shape.Bounds(at), &f, func(b Body) {
		w.EachOverlap(b.Shape, shape, b.Pose.Relative(at), func(h probe.Hit) { w.hits = append(w.hits, b.hit(h)) })
	})
	slices.SortStableFunc(w.hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.Index, b.Index), cmp.Compare(a.Leaf, b.Leaf), cmp.Compare(a.Distance, b.Distance))
	})
	for _, h := range slices.CompactFunc(w.hits, func(a, b Hit) bool { return a.ID == b.ID && a.Index == b.Index && a.Leaf == b.Leaf }) {
		visit(h)
	}
}

// Near visits the nearest point of each body within reach of a point, from near to far.
func (s *Scene) Near(point geom.Vec3, reach float32, f Filter, visit func(Hit)) {
	w := s.borrow()
	defer s.giveBack(w)
	s.around(w, geom.AABB{Min: point, Max: point}.Expand(reach), &f, func(b Body) {
		h, ok := w.Closest(b.Shape, b.Pose.Unapply(point), reach)
		if !ok {
			return
		}
		if last := len(w.hits) - 1; last < 0 || w.hits[last].ID != b.ID {
			w.hits = append(w.hits, b.hit(h))
		} else if h.Distance < w.hits[last].Distance {
			w.hits[last] = b.hit(h)
		}
	})
	w.flush(visit)
}

// Closest returns the point of any body that is nearest to the given one, and within reach of it.
func (s *Scene) Closest(point geom.Vec3, reach float32, f Filter) (Hit, bool) {
	w := s.borrow()
	defer s.giveBack(w)
	var best nearest
	// Widening the search keeps a long reach from visiting the whole world.
	for radius := min(reach, 1); ; radius = min(reach, 4*radius) {
		s.around(w, geom.AABB{Min: point, Max: point}.Expand(radius), &f, func(b Body) {
			h, ok := w.Closest(b.Shape, b.Pose.Unapply(point), radius)
			best.offer(b.hit(h), ok)
		})
		if best.found || radius == reach {
			return best.Hit, best.found
		}
	}
}
