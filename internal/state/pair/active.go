package pair

import (
	"cmp"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/prefetch"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
)

// merge is the scratch memory of Merge, which copies the active list block by block.
type merge struct {
	into []Entry
	// starts holds where each block begins in into, and in the incoming entries; and then the ends.
	starts []start
	// doubtful is set if a pair may have been removed after it was listed.
	doubtful            bool
	countTask, copyTask func(worker, block int)
}

type start struct{ into, incoming int }

const mergeBlock = 1024

// List makes a pair active from the next Merge on.
func (s *Store) List(id int32, key uint64) {
	if p := &s.All[id]; !p.Listed {
		p.Listed = true
		s.Note(id)
		s.incoming = append(s.incoming, radix.Item{Key: key, A: id})
	}
}

// ExpectWaking makes room for all pairs to be listed or unlisted at once.
func (s *Store) ExpectWaking() {
	s.incoming, s.unlisted = buffer.Reserve(s.incoming, cap(s.All)), buffer.Reserve(s.unlisted, cap(s.All))
}

// Trim gives up the room that the pairs of a whole level took to be listed. It follows a Merge.
func (s *Store) Trim() { s.incoming = make([]radix.Item, 0, cap(s.All)/8) }

// HasIncoming reports whether a pair has been listed since the last Merge.
func (s *Store) HasIncoming() bool { return len(s.incoming) > 0 }

// Merge brings the pairs that were listed into Active, and drops those that were removed or unlisted.
func (s *Store) Merge() {
	if len(s.incoming)+len(s.retired)+len(s.unlisted) > 0 {
		s.rewrite()
	}
}

// rewrite makes Active anew, without the entries that have a bit in leaving.
func (s *Store) rewrite() {
	if s.merge.doubtful {
		s.incoming = slices.DeleteFunc(s.incoming, func(e radix.Item) bool { return s.leavingBit(e.A) != 0 && !s.All[e.A].Live() })
		s.merge.doubtful = false
	}
	radix.Sort(s.incoming)

	m, blocks := &s.merge, max(1, buffer.Blocks(len(s.Active), mergeBlock))
	m.starts = buffer.Reserve(m.starts[:0], cap(s.All)/mergeBlock+2)[:blocks+1]
	s.each(blocks, m.countTask)
	m.starts[blocks] = start{0, len(s.incoming)}
	kept := 0
	for i := range m.starts {
		at := &m.starts[i]
		at.into, kept = kept+at.incoming, kept+at.into
	}
	m.into = buffer.Reserve(m.into[:0], cap(s.All))[:m.starts[blocks].into]
	s.each(blocks, m.copyTask)
	s.Active, m.into, s.incoming = m.into, s.Active, s.incoming[:0]

	for _, ids := range [...][]int32{s.retired, s.unlisted} {
		for _, id := range ids {
			s.leaving[id/64] = 0
		}
	}
	s.unused, s.retired, s.unlisted = append(s.unused, s.retired...), s.retired[:0], s.unlisted[:0]
}

func (s *Store) leavingBit(id int32) int {
	return int(s.leaving[uint32(id)/64] >> (uint32(id) % 64) & 1)
}

func (s *Store) block(block int) []Entry {
	first, end := buffer.Block(len(s.Active), mergeBlock, block)
	return s.Active[first:end]
}

// countBlock finds a block's first incoming entry, and leaves the number that it keeps in into.
func (s *Store) countBlock(_, block int) {
	entries := s.block(block)
	at := start{into: len(entries)}
	if len(s.retired)+len(s.unlisted) > 0 {
		for i := range entries {
			at.into -= s.leavingBit(entries[i].Pair)
		}
	}
	if block > 0 {
		at.incoming, _ = slices.BinarySearchFunc(s.incoming, entries[0].Key, func(e radix.Item, key uint64) int { return cmp.Compare(e.Key, key) })
	}
	s.merge.starts[block] = at
}

func (s *Store) copyBlock(_, block int) {
	from, to := s.merge.starts[block], s.merge.starts[block+1]
	old, incoming, into := s.block(block), s.incoming[from.incoming:to.incoming], s.merge.into[from.into:to.into]
	for _, in := range incoming {
		prefetch.Row(&s.All[in.A].ColliderB)
	}
	count := 0
	for _, in := range incoming {
		old, count = s.keepBelow(in.Key, into, old, count)
		p, e := &s.All[in.A], &into[count]
		e.Key, e.Pair, e.A, e.B, e.First, e.Count, e.Change, e.Attached = in.Key, in.A, p.A, p.B, p.First, p.Count, Same, p.IsAttached()
		count++
	}
	s.keepBelow(math.MaxUint64, into, old, count)
}

// keepBelow copies the entries that stay, up to a key, to into from count on. It returns the rest, and
// the new count. Each is written and then kept by counting, since which ones leave cannot be predicted.
func (s *Store) keepBelow(key uint64, into, old []Entry, count int) ([]Entry, int) {
	i, leaving := 0, s.leaving
	for ; i < len(old) && old[i].Key < key && count < len(into); i++ {
		id := uint32(old[i].Pair)
		into[count] = old[i]
		count += int(^leaving[id/64] >> (id % 64) & 1)
	}
	return old[i:], count
}

// Unlist has the next Merge drop the active pairs that are idle.
func (s *Store) Unlist() {
	if s.HasIncoming() {
		s.Merge()
	}
	s.idle.Run(len(s.Active))
	for i := range s.idle.Passed {
		if id := s.Active[i].Pair; s.leavingBit(id) == 0 {
			s.All[id].Listed, s.unlisted = false, append(s.unlisted, id)
			s.Note(id)
			s.leaving[id/64] |= 1 << (id % 64)
		}
	}
}
