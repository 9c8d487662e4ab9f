package systems

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/prefetch"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// The contacts' outcomes become events, in the edges' order. The workers count those of each block of
// edges, and then write them in place.

// countEvents makes room for the events, and returns how many blocks there are for writeEvents.
func (s *update) countEvents() (blocks int) {
	blocks = buffer.Blocks(len(s.edges.owners)-len(s.links.Active), eventBlock)
	s.firstEvent = buffer.Reserve(s.firstEvent[:0], cap(s.edges.owners)/eventBlock+1)[:blocks]
	s.pool.each(blocks, s.countTask)
	total := len(s.out.Events)
	for block, count := range s.firstEvent {
		if count >= 0 {
			s.firstEvent[block], total = total, total+count
		}
	}
	s.out.Events = buffer.Reserve(s.out.Events, max(total, len(s.graph.TravelRatio)/8))[:total]
	if slices.ContainsFunc(s.firstEvent, func(first int) bool { return first >= 0 }) {
		return blocks
	}
	return 0
}

// outcomeLead is how many contacts ahead their pairs are fetched.
const eventBlock, outcomeLead = 512, 32

// nextOutcome returns the index of the first outcome from i on, or their length.
func nextOutcome(outcomes []graph.Outcome, i int) int {
	for ; i+8 <= len(outcomes); i += 8 {
		if eight := binary.LittleEndian.Uint64(outcomes[i:]); eight != 0 {
			return i + bits.TrailingZeros64(eight)/8
		}
	}
	for i < len(outcomes) && outcomes[i] == 0 {
		i++
	}
	return i
}

// eachOutcome visits the pairs that begin in a block of contacts and have an outcome. It tells whether
// each touches now, and its manifold that was hit hardest, if any.
func (s *update) eachOutcome(block int, visit func(p *pair.Pair, touching bool, hit *kernel.Manifold)) {
	joints := len(s.links.Active)
	owners, outcomes, edges := s.edges.owners[joints:], s.graph.Outcomes[joints:], s.graph.Edges[joints:]
	first, end := buffer.Block(len(owners), eventBlock, block)
	// A pair's manifolds are neighbours, and make one event between them.
	for _, at := range [...]*int{&first, &end} {
		for *at > 0 && *at < len(owners) && owners[*at] == owners[*at-1] {
			*at++
		}
	}
	fetched := first
	for i := first; i < end; i++ {
		if i = nextOutcome(outcomes[:end], i); i == end {
			break
		}
		for ; fetched < min(i+outcomeLead, end); fetched++ {
			if fetched = nextOutcome(outcomes[:end], fetched); fetched < end {
				prefetch.Row(&s.pairs.All[owners[fetched]].Count)
				prefetch.Row(&s.pairs.Manifolds[edges[fetched].Row].Report)
			}
		}
		p := &s.pairs.All[owners[i]]
		rest := s.pairs.Manifolds[edges[i].Row : p.First+p.Count]
		var hardest *kernel.Manifold
		for j := range rest {
			if m := &rest[j]; outcomes[i+j]&graph.Hit != 0 && (hardest == nil || m.Report.Pushed > hardest.Report.Pushed) {
				hardest = m
			}
		}
		visit(p, anyTouching(s.pairs.ManifoldsOf(p)), hardest)
		i += len(rest) - 1
	}
}

// countBlock leaves −1 for a block without outcomes.
func (s *update) countBlock(_, block int) {
	count := -1
	s.eachOutcome(block, func(p *pair.Pair, touching bool, hit *kernel.Manifold) {
		if count = max(count, 0); s.pairs.Announces(p, touching) {
			count++
		}
		if hit != nil {
			count++
		}
	})
	s.firstEvent[block] = count
}

func (s *update) writeEvents(_, block int) {
	at := s.firstEvent[block]
	if at < 0 {
		return
	}
	s.eachOutcome(block, func(p *pair.Pair, touching bool, hit *kernel.Manifold) {
		if s.pairs.Announces(p, touching) {
			s.pairs.DescribeTouch(&s.out.Events[at], p, touching)
			at++
		}
		if s.pairs.MarkTouching(p, touching); hit != nil {
			s.out.Describe(&s.out.Events[at], sim.Hit, p.ColliderA, p.ColliderB)
			s.out.Events[at].Contact = s.pairs.HitOf(p, hit)
			at++
		}
	})
}
