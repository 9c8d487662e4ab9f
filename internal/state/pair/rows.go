package pair

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

// A pair's manifolds are neighbours in Store.Manifolds, in a run whose length is a power of two. Most
// pairs of a heap are apart, and have none. A single row is given back when its contact ends; a longer
// run is kept as long as the pair. No result depends on where a run lies.

// freeRuns holds the first rows of the runs that are not in use.
type freeRuns struct {
	// single is a stack, so that the row which was freed last, and may be in the cache, is used first.
	single []int32
	// heads starts a chain through next for each greater power of two. They number rows from 1.
	heads [32]int32
	next  []int32
}

// Room returns how many manifolds the pair can hold where it is.
func (p *Pair) Room() int { return 1 << p.order >> 1 }

// MakeRoom gives a pair room for n manifolds. If it has to move, it loses those that it has.
func (s *Store) MakeRoom(p *Pair, n int) {
	if n > p.Room() {
		s.freeRun(p)
		p.order = uint8(bits.Len(uint(n-1))) + 1
		p.First = s.takeRun(p.order)
	}
}

// Vacate leaves a pair without manifolds, and frees its row if it has just one.
func (s *Store) Vacate(p *Pair) {
	if p.Count = 0; p.order == 1 {
		s.freeRun(p)
	}
}

func (s *Store) takeRun(order uint8) (first int32) {
	f := &s.free
	if last := len(f.single) - 1; order == 1 && last >= 0 {
		first, f.single = f.single[last], f.single[:last]
		return first
	}
	if head := &f.heads[order]; *head != 0 {
		first = *head - 1
		*head = f.next[first]
		return first
	}
	first = int32(len(s.Manifolds))
	end := int(first) + 1<<order>>1
	s.ReserveRows(end)
	s.setRows(end)
	return first
}

func (s *Store) freeRun(p *Pair) {
	switch f := &s.free; p.order {
	case 0:
	case 1:
		f.single = append(f.single, p.First)
	default:
		f.next[p.First], f.heads[p.order] = f.heads[p.order], p.First+1
	}
	p.order = 0
}

// ReserveRows makes room for n manifolds.
func (s *Store) ReserveRows(n int) {
	s.Manifolds = grow(s, s.Manifolds, n)
	n = cap(s.Manifolds)
	s.Classes, s.free.next, s.free.single = buffer.Reserve(s.Classes, n), buffer.Reserve(s.free.next, n), buffer.Reserve(s.free.single, n)
}

func (s *Store) setRows(n int) {
	s.Manifolds, s.Classes, s.free.next = s.Manifolds[:n], s.Classes[:n], s.free.next[:n]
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
	buffer.Copy(&f.single, from.single)
	buffer.Copy(&f.next, from.next)
}
