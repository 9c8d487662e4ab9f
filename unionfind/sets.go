package unionfind

import "slices"

// Sets partitions the elements 0 to Len()−1. The zero value is empty and ready to use.
//
// Elements are indices: as with a slice, one out of range panics. Find and Size shorten paths as
// they go, so not even they may be called from two goroutines at once.
type Sets struct {
	links []int32 // an element's parent or, for a root, minus the size of its set
}

// Reset makes n sets of one element each, reusing memory. A negative n counts as zero.
func (s *Sets) Reset(n int) {
	n = max(n, 0)
	s.links = slices.Grow(s.links[:0], n)[:n]
	for i := range s.links {
		s.links[i] = -1
	}
}

// Add makes a new element in a set of its own and returns it.
func (s *Sets) Add() int32 {
	s.links = append(s.links, -1)
	return int32(len(s.links) - 1)
}

// Len returns the number of elements.
func (s *Sets) Len() int { return len(s.links) }

// Find returns the root of i's set: the element that stands for it until its next union.
func (s *Sets) Find(i int32) int32 {
	links := s.links
	for {
		parent := links[i]
		if parent < 0 {
			return i
		}
		grandparent := links[parent]
		if grandparent < 0 {
			return parent
		}
		links[i] = grandparent
		i = grandparent
	}
}

// Union joins the sets of a and b. It returns the root of the result, which is that of the larger
// set or of a's in a tie, and whether they were two sets before.
func (s *Sets) Union(a, b int32) (root int32, merged bool) {
	a, b = s.Find(a), s.Find(b)
	if a == b {
		return a, false
	}
	if s.links[b] < s.links[a] {
		a, b = b, a
	}
	s.links[a] += s.links[b]
	s.links[b] = a
	return a, true
}

// Size returns the number of elements in i's set.
func (s *Sets) Size(i int32) int { return int(-s.links[s.Find(i)]) }
