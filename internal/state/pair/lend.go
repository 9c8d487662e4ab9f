package pair

import "sync/atomic"

// lending hands single rows to workers. Each takes a few numbered tickets at a time. The first tickets
// stand for the free rows, from the top of their stack, and the rest for those that were never used.
type lending struct {
	// fresh is the first row that was never used.
	fresh   int
	tickets []tickets
	unused  []int32
	issued  atomic.Int64
}

type tickets struct {
	next, end int
	_         [48]byte // keeps neighbours off one cache line
}

// ticketsAtOnce keeps most of a worker's rows next to each other.
const ticketsAtOnce = 16

// BeginLending starts a round of Lend. Nothing else may take or free a row until EndLending.
func (s *Store) BeginLending() {
	s.lending.fresh = len(s.Manifolds)
	s.setRows(cap(s.Manifolds))
}

// Lend gives a row to an active pair that has none, and reports false if none is left. Workers may call
// it at once for different pairs.
func (s *Store) Lend(worker int, e *Entry) bool {
	t := &s.lending.tickets[worker]
	if t.next == t.end {
		t.end = int(s.lending.issued.Add(ticketsAtOnce))
		t.next = t.end - ticketsAtOnce
	}
	row := s.rowOf(t.next)
	if row >= len(s.Manifolds) {
		return false
	}
	p := &s.All[e.Pair]
	p.First, p.order, e.First = int32(row), 1, int32(row)
	t.next++
	return true
}

func (s *Store) rowOf(ticket int) int {
	free := s.free.single
	if ticket < len(free) {
		return int(free[len(free)-1-ticket])
	}
	return s.lending.fresh + ticket - len(free)
}

// EndLending takes back the tickets that were not used.
func (s *Store) EndLending() {
	l, free := &s.lending, s.free.single
	issued, rows := int(l.issued.Swap(0)), len(s.Manifolds)
	l.unused = l.unused[:0]
	for i := range l.tickets {
		for t := &l.tickets[i]; t.next < t.end; t.end-- {
			if row := s.rowOf(t.end - 1); row < rows {
				l.unused = append(l.unused, int32(row))
			}
		}
	}
	s.free.single = append(free[:max(len(free)-issued, 0)], l.unused...)
	s.setRows(min(l.fresh+max(issued-len(free), 0), rows))
}
