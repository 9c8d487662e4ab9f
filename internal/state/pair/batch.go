package pair

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/prefetch"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
)

const (
	// batchLength is the most pairs that are added or removed at once.
	batchLength = 2048
	// fillBlock is a task's share of them. Fewer are not shared out.
	fillBlock = 128
)

// batch is the memory for adding or removing many pairs on all workers.
type batch struct {
	ends   []ends
	adding bool
	// parts is how many tasks share the index, and as many the bodies' lists. It is a power of two.
	parts int

	found    []radix.Item
	describe func(to *Pair, colliderA, colliderB int32)
	// composite is set once a new pair is one.
	composite                     atomic.Bool
	fillTask, emptyTask, linkTask func(worker, index int)
}

// ends is what the index and the bodies' lists know of a pair.
type ends struct{ id, a, b, colliderA, colliderB int32 }

func endsOf(id int, p *Pair) ends { return ends{int32(id), p.A, p.B, p.ColliderA, p.ColliderB} }

// AddAll makes and lists pairs, given their keys and colliders. The bodies' slots are below slots.
// Workers call describe, which sets a pair's bodies, colliders and kind.
func (s *Store) AddAll(found []radix.Item, slots int, describe func(to *Pair, colliderA, colliderB int32)) {
	b := &s.batch
	s.Reserve(len(s.All) + len(found) - len(s.unused))
	s.Of.Include(int32(slots - 1))
	for b.found = range slices.Chunk(found, batchLength) {
		b.ends, b.describe = b.ends[:len(b.found)], describe
		for i, f := range b.found {
			b.ends[i].id = s.claim()
			s.incoming = append(s.incoming, radix.Item{Key: f.Key, A: b.ends[i].id})
		}
		s.each(buffer.Blocks(len(b.ends), fillBlock), b.fillTask)
		s.link(true)
	}
	if b.found = nil; b.composite.Swap(false) {
		s.Children.of = buffer.Extend(s.Children.of, cap(s.All))
	}
}

func (s *Store) fill(_, block int) {
	b := &s.batch
	first, end := buffer.Block(len(b.ends), fillBlock, block)
	for _, e := range b.ends[first:end] {
		prefetch.Row(&s.All[e.id])
		prefetch.Row(&s.CachedPose[e.id])
	}
	for i := first; i < end; i++ {
		id := b.ends[i].id
		p := s.blank(id)
		b.describe(p, b.found[i].A, b.found[i].B)
		if p.Listed, b.ends[i] = true, endsOf(int(id), p); p.Composite && !b.composite.Load() {
			b.composite.Store(true)
		}
	}
}

// Lapse removes the pairs of the active entries that have a bit set, whose Change must be Lapsed.
func (s *Store) Lapse(entries []uint64) {
	b := &s.batch
	for word, lapsed := range entries {
		for ; lapsed != 0; lapsed &= lapsed - 1 {
			// Until empty has seen it, id is the entry's index.
			if b.ends = append(b.ends, ends{id: int32(64*word + bits.TrailingZeros64(lapsed))}); len(b.ends) == batchLength {
				s.lapseBatch()
			}
		}
	}
	if len(b.ends) > 0 {
		s.lapseBatch()
	}
}

func (s *Store) lapseBatch() {
	b := &s.batch
	s.each(buffer.Blocks(len(b.ends), fillBlock), b.emptyTask)
	for i := range b.ends {
		s.retire(b.ends[i].id)
	}
	s.link(false)
}

func (s *Store) empty(_, block int) {
	first, end := buffer.Block(len(s.batch.ends), fillBlock, block)
	for i := first; i < end; i++ {
		e := &s.Active[s.batch.ends[i].id]
		s.batch.ends[i] = ends{e.Pair, e.A, e.B, e.A, e.B}
		s.All[e.Pair].A, s.All[e.Pair].B = -1, -1
	}
}

// link enters the batch in the index and in the bodies' lists, or takes it out, and then empties it.
func (s *Store) link(adding bool) {
	b := &s.batch
	b.adding, b.parts = adding, 1
	if s.Of.Expect(len(s.All)); len(b.ends) < fillBlock {
		s.linkPart(0, 0)
		s.linkPart(0, 1)
	} else {
		b.parts = min(shards, 1<<(bits.Len(uint(s.pool.Workers()/2|1))-1))
		s.each(2*b.parts, b.linkTask)
	}
	b.ends = b.ends[:0]
}

func (s *Store) linkPart(_, task int) {
	if task%2 == 0 {
		s.linkIndex(task / 2)
	} else {
		s.linkLists(task / 2)
	}
}

func (s *Store) linkIndex(part int) {
	const lead = 8
	list, mask := s.batch.ends, s.batch.parts-1
	for i := -lead; i < len(list); i++ {
		if i+lead < len(list) {
			if e := &list[i+lead]; shardOf(e.colliderA, e.colliderB)&mask == part {
				s.Prefetch(e.colliderA, e.colliderB)
			}
		}
		if i < 0 || shardOf(list[i].colliderA, list[i].colliderB)&mask != part {
			continue
		}
		e := &list[i]
		if set := s.index.of(e.colliderA, e.colliderB); s.batch.adding {
			set.Put(e.colliderA, e.colliderB, e.id)
		} else {
			set.Delete(e.colliderA, e.colliderB)
		}
	}
}

func (s *Store) linkLists(part int) {
	const neighbours = 16 // bodies whose lists start in one cache line
	mask := s.batch.parts - 1
	for _, e := range s.batch.ends {
		for side, body := range [2]int32{e.a, e.b} {
			switch {
			case int(uint32(body)/neighbours)&mask != part:
			case s.batch.adding:
				s.Of.Attach(e.id, int32(side), body)
			default:
				s.Of.Detach(e.id, int32(side), body)
			}
		}
	}
}
