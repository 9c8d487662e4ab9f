package broadphase

import "github.com/archipelago-physics/archipelago/internal/base/prefetch"

// PairSet maps pairs of ids to numbers. The pair (a, b) is the same as (b, a). The zero value is
// empty and ready to use. It allocates only when it holds more pairs than ever before, and does not
// slow down with use.
type PairSet struct{ table table }

// pairKey is not zero for ids that are not negative.
func pairKey(a, b int32) uint64 { return ^(uint64(uint32(min(a, b)))<<32 | uint64(uint32(max(a, b)))) }

// Put stores the value of a pair, in place of any it had. It ignores a pair with a negative id.
func (s *PairSet) Put(a, b, value int32) {
	if a >= 0 && b >= 0 {
		s.table.put(pairKey(a, b), value)
	}
}

// Get returns the value of a pair, and whether it has one.
func (s *PairSet) Get(a, b int32) (int32, bool) { return s.table.get(pairKey(a, b)) }

// Prefetch starts to bring a pair's place into the cache. In a large set, calling it for a number
// of pairs before using any of them lets the waits for memory overlap.
func (s *PairSet) Prefetch(a, b int32) {
	if s.table.count > 0 {
		prefetch.Row(&s.table.buckets[s.table.home(pairKey(a, b))])
	}
}

// Delete forgets a pair. It does nothing if the pair is absent.
func (s *PairSet) Delete(a, b int32) { s.table.delete(pairKey(a, b)) }

// Len returns the number of pairs.
func (s *PairSet) Len() int { return s.table.count }

// Clear removes every pair and keeps the memory.
func (s *PairSet) Clear() { s.table.clear() }

// Reserve makes room for n pairs in all.
func (s *PairSet) Reserve(n int) { s.table.reserve(n) }
