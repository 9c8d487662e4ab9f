// Package island keeps the sets of dynamic bodies that contacts and joints connect.
//
// Islands persist. A new connection is a union by size that relabels the smaller set, so a find is
// one load, which the solver needs for every body in every step. A lost connection only marks the
// island: finding out whether it fell apart takes a pass over all its edges, so that is put off.
package island

import (
	"iter"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

// Island is one set of bodies.
type Island struct {
	// Size is zero for an unused number.
	Size int32
	// NeedsSplit is set once a connection is lost: the island may really be several.
	NeedsSplit bool
	first      int32
}

// First returns one of the island's bodies.
func (i *Island) First() int32 { return i.first }

// CountAt returns 1 for one of the island's bodies, and 0 for the others.
func (i *Island) CountAt(body int32) int {
	if i.first == body {
		return 1
	}
	return 0
}

// member links a body into the ring of its island's bodies.
type member struct{ island, next, previous int32 }

// Set holds all islands. Bodies are named by slot. The zero value is empty.
type Set struct {
	All []Island
	// Changed is set when an island, its sleep or its connections have changed. The solver's plan clears it.
	Changed bool
	// members is paged because static bodies, which may be millions, have slots too.
	members buffer.Paged[member]
	unused  []int32
}

// Of returns the number of a body's island.
func (s *Set) Of(body int32) int32 { return s.members.Peek(body).island }

// Count returns the number of islands.
func (s *Set) Count() int { return len(s.All) - len(s.unused) }

// Add puts a body in an island of its own.
func (s *Set) Add(body int32) {
	s.Changed = true
	id := int32(len(s.All))
	if n := len(s.unused); n > 0 {
		id, s.unused = s.unused[n-1], s.unused[:n-1]
	} else {
		s.All = append(s.All, Island{})
		s.unused = buffer.Reserve(s.unused, len(s.All))
	}
	*s.members.At(body) = member{id, body, body}
	s.All[id] = Island{Size: 1, first: body}
}

// Remove takes a body out of its island.
func (s *Set) Remove(body int32) {
	s.Changed = true
	m := *s.members.At(body)
	s.members.At(m.previous).next, s.members.At(m.next).previous = m.next, m.previous
	island := &s.All[m.island]
	island.Size--
	island.first = m.next
	if island.Size == 0 {
		s.release(m.island)
	}
}

func (s *Set) release(id int32) {
	s.All[id] = Island{}
	s.unused = append(s.unused, id)
}

// Union merges two bodies' islands, and reports whether they were two.
func (s *Set) Union(a, b int32) bool {
	large, small := s.Of(a), s.Of(b)
	if large == small {
		return false
	}
	if s.All[large].Size < s.All[small].Size {
		large, small = small, large
	}
	for body := range s.Bodies(small) {
		s.members.At(body).island = large
	}
	afterA, afterB := s.members.At(a).next, s.members.At(b).next
	s.members.At(a).next, s.members.At(afterB).previous = afterB, a
	s.members.At(b).next, s.members.At(afterA).previous = afterA, b
	s.All[large].Size += s.All[small].Size
	s.All[large].NeedsSplit = s.All[large].NeedsSplit || s.All[small].NeedsSplit
	s.release(small)
	s.Changed = true
	return true
}

// MarkForSplit notes that a body has lost a connection.
func (s *Set) MarkForSplit(body int32) { s.All[s.Of(body)].NeedsSplit = true }

// Bodies yields an island's bodies, in no particular order.
func (s *Set) Bodies(island int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		body := s.All[island].first
		for range s.All[island].Size {
			if !yield(body) {
				return
			}
			body = s.members.At(body).next
		}
	}
}
