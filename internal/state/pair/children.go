package pair

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/prefetch"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
)

// Children holds, for each composite pair, the convex leaves of B that are near A. A child's
// manifolds are those of the pair with its leaf. Workers may change different pairs at once.
type Children struct {
	manifold.Pools
	// of is indexed by pair number, as far as there have been composite pairs.
	of      []family
	members buffer.Pool[Member]
	pool    buffer.Pool[manifold.Child]
}

type family struct {
	children []manifold.Child
	members  []Member
}

// Of returns a composite pair's children, in rising order of their leaves.
func (s *Children) Of(id int32) []manifold.Child { return s.of[id].children }

// Prefetch asks for the memory that Of will read.
func (s *Children) Prefetch(id int32) { prefetch.Row(&s.of[id]) }

// Set gives a composite pair a copy of children. The lists of those that it leaves out must have
// been released.
func (s *Children) Set(id int32, children []manifold.Child) {
	s.of[id].children = s.pool.Set(s.of[id].children, children)
}

// Clear leaves a composite pair without children or members.
func (s *Children) Clear(id int32) {
	s.resize(&s.of[id], 0)
	s.SetMembers(id, nil)
}

// resize gives a pair n blank children.
func (s *Children) resize(f *family, n int) {
	for i := range f.children {
		s.Release(&f.children[i].Lists)
	}
	f.children = s.pool.Resize(f.children, n)
	clear(f.children)
}

// childrenImage is a copy of the children and members of a range of pairs.
type childrenImage struct {
	families []familyImage
	members  []Member
	children []childImage
	pairs    []manifold.ChildPair
	planes   []kernel.Planes
}

type familyImage struct{ children, members int32 }

type childImage struct {
	manifold.ChildState
	pairs, planes int32
}

func (s *Children) capture(to *childrenImage, first, end int) {
	*to = childrenImage{to.families[:0], to.members[:0], to.children[:0], to.pairs[:0], to.planes[:0]}
	for id := first; id < min(end, len(s.of)); id++ {
		f := &s.of[id]
		to.families, to.members = append(to.families, familyImage{int32(len(f.children)), int32(len(f.members))}), append(to.members, f.members...)
		for i := range f.children {
			c := &f.children[i]
			to.children = append(to.children, childImage{c.ChildState, int32(len(c.Pairs)), int32(len(c.Planes))})
			to.pairs, to.planes = append(to.pairs, c.Pairs...), append(to.planes, c.Planes...)
		}
	}
}

func (s *Children) restore(from childrenImage, first, end int) {
	for id := first; id < min(end, len(s.of)); id++ {
		var counts familyImage
		if id-first < len(from.families) {
			counts = from.families[id-first]
		}
		f := &s.of[id]
		if int(counts.children) != len(f.children) {
			s.resize(f, int(counts.children))
		}
		s.SetMembers(int32(id), take(&from.members, counts.members))
		for i, saved := range take(&from.children, counts.children) {
			f.children[i].ChildState = saved.ChildState
			s.Pools.Set(&f.children[i].Lists, take(&from.pairs, saved.pairs), take(&from.planes, saved.planes))
		}
	}
}

// take cuts the first n items off a list.
func take[T any](list *[]T, n int32) (first []T) {
	first, *list = (*list)[:n], (*list)[n:]
	return first
}
