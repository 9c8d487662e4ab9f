package pair

import (
	"github.com/archipelago-physics/archipelago/internal/buffer"
	"github.com/archipelago-physics/archipelago/internal/kernel"
)

// Image is a copy of a Store, without what can be made again: the index and the bodies' lists.
type Image struct {
	all  []Pair
	keep []kernel.Keep
	// manifolds holds only those in use, and room is the length of Store.Manifolds.
	manifolds        []kernel.Manifold
	room             int
	active, incoming []Entry
	unused           [2][]int32
	retired          []int32
}

// Capture copies the store.
func (s *Store) Capture(to *Image) {
	buffer.Copy(&to.all, s.All)
	buffer.Copy(&to.keep, s.Keep)
	buffer.Copy(&to.active, s.Active)
	buffer.Copy(&to.incoming, s.incoming)
	buffer.Copy(&to.unused[0], s.unused[0])
	buffer.Copy(&to.unused[1], s.unused[1])
	buffer.Copy(&to.retired, s.retired)
	to.manifolds, to.room = buffer.Reserve(to.manifolds[:0], len(s.All)/2), len(s.Manifolds)
	for i := range s.All {
		if p := &s.All[i]; p.Count > 0 {
			to.manifolds = append(to.manifolds, s.ManifoldsOf(p)...)
		}
	}
}

// Restore makes the store what it was.
func (s *Store) Restore(from *Image) {
	s.Reserve(len(from.all))
	eachMissing(s.All, from.all, func(id, a, b int32) {
		s.Of.Remove(id, a, b)
		s.index.Delete(a, b)
	})
	eachMissing(from.all, s.All, func(id, a, b int32) {
		s.Of.Add(id, a, b)
		s.index.Put(a, b, id)
	})
	buffer.Copy(&s.All, from.all)
	buffer.Copy(&s.Keep, from.keep)
	buffer.Copy(&s.Active, from.active)
	buffer.Copy(&s.incoming, from.incoming)
	buffer.Copy(&s.unused[0], from.unused[0])
	buffer.Copy(&s.unused[1], from.unused[1])
	buffer.Copy(&s.retired, from.retired)
	clear(s.isRetired)
	for _, id := range s.retired {
		s.isRetired[id/64] |= 1 << (id % 64)
	}
	s.Manifolds = buffer.Resize(s.Manifolds, from.room)
	rest := from.manifolds
	for i := range s.All {
		if p := &s.All[i]; p.Count > 0 {
			rest = rest[copy(s.ManifoldsOf(p), rest):]
		}
	}
}

// eachMissing visits the pairs that others does not hold under the same number.
func eachMissing(pairs, others []Pair, visit func(id, a, b int32)) {
	for id := range pairs {
		if p := &pairs[id]; p.Live() && (id >= len(others) || others[id].A != p.A || others[id].B != p.B) {
			visit(int32(id), p.A, p.B)
		}
	}
}
