package pair

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

// A pair's manifolds are neighbours in Store.Manifolds, in a run whose length is a power of two. The
// pair moves to a longer run when it needs one. No result depends on where a run lies.

// freeRuns chains the runs that are not in use, by their first rows. Rows are numbered from 1.
type freeRuns struct {
	// heads has a chain for each power of two.
	heads [32]int32
	next  []int32
}

// Room returns how many manifolds the pair can hold where it is.
func (p *Pair) Room() int { return 1 << p.order }

// MakeRoom gives a pair room for n manifolds. If it has to move, it loses those that it has.
func (s *Store) MakeRoom(p *Pair, n int) {
	if n > p.Room() {
		s.freeRun(p)
		p.order = uint8(bits.Len(uint(n - 1)))
		p.First = s.takeRun(p.order)
	}
}

func (s *Store) shorten(p *Pair) {
	s.freeRun(p)
	p.order, p.First = 0, s.takeRun(0)
}

func (s *Store) takeRun(order uint8) (first int32) {
	if head := &s.free.heads[order]; *head != 0 {
		first = *head - 1
		*head = s.free.next[first]
		return first
	}
	first = int32(len(s.Manifolds))
	end := int(first) + 1<<order
	s.reserveRows(end)
	s.Manifolds, s.Classes, s.free.next = s.Manifolds[:end], s.Classes[:end], s.free.next[:end]
	return first
}

func (s *Store) freeRun(p *Pair) {
	head := &s.free.heads[p.order]
	s.free.next[p.First], *head = *head, p.First+1
}

func (s *Store) reserveRows(n int) {
	s.Manifolds, s.Classes, s.free.next = grow(s, s.Manifolds, n), buffer.Reserve(s.Classes, n), buffer.Reserve(s.free.next, n)
}

// grow is buffer.Reserve with the copy shared out, since touching fresh pages is slow.
func grow[T any](s *Store, list []T, n int) []T {
	const block = 2048
	if n <= cap(list) || len(list) < 2*block {
		return buffer.Reserve(list, n)
	}
	longer := make([]T, len(list), 1<<bits.Len(uint(n-1)))
	s.each(buffer.Blocks(len(list), block), func(_, index int) {
		first, end := buffer.Block(len(list), block, index)
		copy(longer[first:], list[first:end])
	})
	return longer
}

func (f *freeRuns) copy(from *freeRuns) {
	f.heads = from.heads
	buffer.Copy(&f.next, from.next)
}
