package systems

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// likelyContacts returns the room for the pairs that may come to touch: a stack's worth, or half of all that there is room for.
func likelyContacts(pairs *sim.Pairs, bodies *sim.Bodies) int {
	return max(min(cap(pairs.All), pairsPerBody*len(bodies.Of[body.Awake].Identity)), cap(pairs.All)/2)
}

// overflow holds one worker's manifolds for which their pairs have no room, until the workers are done.
type overflow struct {
	entries []*pair.Entry
	// manifolds are those of the entries, and then of the composite pair in hand.
	manifolds []kernel.Manifold
}

func (o *overflow) reserve(like *overflow) {
	match(&o.entries, like.entries)
	match(&o.manifolds, like.manifolds)
}

// rehouse gives the pairs room, and stores their manifolds.
func (s *narrowPhase) rehouse(o *overflow) {
	rest := o.manifolds
	for _, e := range o.entries {
		p := &s.pairs.All[e.Pair]
		s.pairs.MakeRoom(p, int(e.Count))
		e.First = p.First
		s.storeAll(e, rest[:e.Count])
		rest = rest[e.Count:]
	}
	o.manifolds, o.entries = o.manifolds[:0], o.entries[:0]
}

func (s *narrowPhase) storeAll(e *pair.Entry, built []kernel.Manifold) {
	copy(s.pairs.Manifolds[e.First:], built)
	for i := range built {
		s.setClass(e, i, &built[i])
	}
}

// rowOf returns the place for a convex pair's manifold, and whether that is the pair's own. If not, it
// stays valid for as many calls of rowOf as calls says, this one included.
func (s *narrowPhase) rowOf(w *collider, e *pair.Entry, calls int) (m *kernel.Manifold, own bool) {
	if e.Count > 0 || s.pairs.Lend(w.worker, e) {
		return &s.pairs.Manifolds[e.First], true
	}
	o, last := &w.overflow, len(w.overflow.manifolds)
	o.entries, o.manifolds = append(o.entries, e), slices.Grow(o.manifolds, calls)[:last+1]
	return &o.manifolds[last], false
}

// setFound notes that a pair has so many manifolds now. Its old count stays in the pair, for the
// constraint graph to compare.
func setFound(e *pair.Entry, count int) {
	if e.Change = pair.Same; int32(count) != e.Count {
		e.Count, e.Change = int32(count), pair.Dirty
	}
}

// setClass follows setFound, for each manifold that is in the pair's own rows.
func (s *narrowPhase) setClass(e *pair.Entry, i int, m *kernel.Manifold) {
	if to, class := &s.pairs.Classes[int(e.First)+i], pair.ClassOf(m); *to != class {
		*to, e.Change = class, max(e.Change, pair.Reclassed)
	}
}
