package solid

import (
	"slices"
	"sort"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/bvh"
)

// Leaves returns how many pieces the shape has, each triangle counted.
func (s *Shape) Leaves() int64 { return s.pieces }

// childWith returns the child of a compound or a decorator that holds a leaf.
func (s *Shape) childWith(leaf int64) *child {
	if s.pieces == int64(len(s.given)) {
		return &s.children[s.given[leaf]]
	}
	return &s.children[s.given[sort.Search(len(s.given), func(i int) bool { return s.children[s.given[i]].firstLeaf > leaf })-1]]
}

func (s *Shape) isLeaf() bool { return s.convex || len(s.children) == 0 }

// Part returns the first step of a leaf's path, or −1 for a convex shape.
func (s *Shape) Part(leaf int64) int32 {
	for !s.isLeaf() && s.kind != Compound {
		s = s.children[0].Shape
	}
	switch {
	case s.convex:
		return -1
	case s.kind == Compound:
		return s.childWith(leaf).index
	}
	return int32(leaf)
}

// Surface returns the first leaf of the convex shape, the mesh or the heightfield that holds a leaf.
func (s *Shape) Surface(leaf int64) (first int64) {
	for !s.massive && !s.isLeaf() {
		c := s.childWith(leaf - first)
		s, first = c.Shape, first+c.firstLeaf
	}
	if s.massive {
		return leaf
	}
	return first
}

// IsConvexLeaf reports whether the shape has such a leaf, and it is no triangle.
func (s *Shape) IsConvexLeaf(leaf int64) bool {
	if leaf < 0 || leaf >= s.pieces {
		return false
	}
	for !s.massive && !s.isLeaf() {
		c := s.childWith(leaf)
		s, leaf = c.Shape, leaf-c.firstLeaf
	}
	return s.massive || s.convex // a plane has no mass
}

// LeafAt sets p to a convex leaf. It returns bounds on that leaf's InnerRadius and Reach.
func (s *Shape) LeafAt(leaf int64, p *Piece) (innerRadius, reach float32) {
	if s.convex {
		*p = s.piece
		return s.innerRadius, s.reach
	}
	c := s.childWith(leaf)
	innerRadius, reach = c.Shape.LeafAt(leaf-c.firstLeaf, p)
	p.moveTo(&c.frame)
	p.Leaf = leaf
	if s.kind == Scaled {
		x, y, z := geom.Abs(c.frame.basis.X.X), geom.Abs(c.frame.basis.Y.Y), geom.Abs(c.frame.basis.Z.Z)
		return innerRadius * min(x, y, z), reach * max(x, y, z)
	}
	return innerRadius, reach
}

// AppendLeaves appends, in rising order, the numbers of the leaves whose bounds may meet box. The
// shape holds no mesh or heightfield.
func (q *Search) AppendLeaves(dst []int64, s *Shape, box geom.AABB) []int64 {
	first := len(dst)
	switch {
	case box.Contains(s.bounds):
		for leaf := range s.pieces {
			dst = append(dst, leaf)
		}
		return dst
	case s.kind == Compound && s.pieces == int64(len(s.children)):
		// Each child is one leaf, so no piece need be made.
		var path bvh.Path
		path.Start(&geom.AABB{Min: box.Min.Max(s.bounds.Min), Max: box.Max.Min(s.bounds.Max)}, geom.Vec3{}, 0)
		if box.Overlaps(s.bounds) {
			s.tree.Walk(&path, func(i int) float32 { dst = append(dst, s.children[i].firstLeaf); return 0 })
		}
	default:
		q.Each(s, box, geom.Vec3{}, 0, func(p *Piece) float32 { dst = append(dst, p.Leaf); return 0 })
	}
	slices.Sort(dst[first:])
	return dst
}
