package solid

import "sort"

// AppendPath appends the way from the shape down to one of its pieces: the index of the child in
// each compound, and then that of the triangle, if the piece is one. It appends nothing if the
// shape has no such leaf.
//
// Leaves are numbered from 0 in the order of their paths. A triangle that a mesh dropped keeps its
// number, and a shared shape has numbers of its own for each use.
func (s *Shape) AppendPath(dst []int32, leaf int64) []int32 {
	if leaf < 0 || leaf >= s.pieces {
		return dst
	}
	for !s.convex {
		if s.kind == Mesh || s.kind == Heightfield || s.kind == Soft {
			return append(dst, int32(leaf))
		}
		index := sort.Search(len(s.given), func(i int) bool { return s.children[s.given[i]].firstLeaf > leaf }) - 1
		if s.kind == Compound {
			dst = append(dst, int32(index))
		}
		c := &s.children[s.given[index]]
		s, leaf = c.Shape, leaf-c.firstLeaf
	}
	return dst
}
