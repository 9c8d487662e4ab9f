package systems

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/prefetch"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// A composite pair is stale once any of its children may be. Only those that have spent their own
// budgets are collided, so the far end of a long body costs little while the near end rocks.

// compositeMemory is one worker's memory for composite pairs.
type compositeMemory struct {
	waiting  []stalePair
	leaves   []int64
	children []manifold.Child
	// stale and orphans number children and manifolds.
	stale, orphans []int32
	unfolded       []kernel.Manifold
	flush          flushMemory
}

// reserve makes as much room as another worker has, since any of them may get the busiest pairs.
func (w *compositeMemory) reserve(like *compositeMemory) {
	match(&w.waiting, like.waiting)
	match(&w.leaves, like.leaves)
	match(&w.children, like.children)
	match(&w.stale, like.stale)
	match(&w.orphans, like.orphans)
	match(&w.unfolded, like.unfolded)
	match(&w.flush.ranks, like.flush.ranks)
	match(&w.flush.points, like.flush.points)
	match(&w.flush.shared, like.flush.shared)
	match(&w.flush.members, like.flush.members)
}

func match[T any](s *[]T, like []T) { *s = buffer.Reserve(*s, max(1, cap(like))) }

// updateComposites rebuilds the pairs that the workers have put off.
func (s *narrowPhase) updateComposites() {
	s.composites = s.composites[:0]
	for _, w := range s.workers {
		s.composites, w.composite.waiting = append(s.composites, w.composite.waiting...), w.composite.waiting[:0]
	}
	if len(s.composites) == 0 {
		return
	}
	s.share = min(buffer.Blocks(len(s.composites), runsPerWorker*len(s.workers)), pairBlock)
	s.pool.each(buffer.Blocks(len(s.composites), s.share), s.compositeTask)

	for i, w := range s.workers {
		w.composite.reserve(&s.workers[(i+1)%len(s.workers)].composite)
	}
}

// rebuildComposites rebuilds a share of the pairs. Their memory is three pointers deep, so it is asked
// for in three stages, ahead of the pair in hand.
func (s *narrowPhase) rebuildComposites(worker, task int) {
	const most = 4096     // bytes
	const fewChildren = 8 // of more, most are not stale
	first, end := buffer.Block(len(s.composites), s.share, task)
	pairs, store := s.composites[first:end], &s.pairs.Children
	for i := range len(pairs) + 3 {
		if i < len(pairs) {
			c := &pairs[i]
			prefetch.Row(&s.pairs.All[c.entry.Pair])
			prefetch.Row(c.cached)
			store.Prefetch(c.entry.Pair)
		}
		if j := i - 1; j >= 0 && j < len(pairs) {
			e := pairs[j].entry
			prefetch.Slice(store.Of(e.Pair), most)
			prefetch.Slice(s.pairs.Manifolds[e.First:e.First+e.Count], most)
		}
		if j := i - 2; j >= 0 && j < len(pairs) {
			if children := store.Of(pairs[j].entry.Pair); len(children) == 1 {
				children[0].Prefetch()
			} else if len(children) <= fewChildren {
				for k := range children {
					prefetch.Slice(children[k].Pairs, most)
				}
			}
		}
		if j := i - 3; j >= 0 {
			s.rebuildComposite(s.workers[worker], &pairs[j])
		}
	}
}

func (s *narrowPhase) rebuildComposite(w *collider, c *stalePair) {
	memory, p, in := &w.composite, &s.pairs.All[c.entry.Pair], w.describe(c)
	var gap float32
	memory.leaves, gap = w.workspace.AppendChildren(memory.leaves[:0], in)
	children, kept := s.listChildren(memory, c.entry.Pair)
	var budget float32
	memory.stale, budget = manifold.AppendStale(memory.stale[:0], children, &in.Pose)
	budget = min(budget, gap-recheckGap)
	if len(memory.stale) == 0 && kept {
		c.cached.Budget = budget
		return
	}
	old, first, members := s.pairs.ManifoldsOf(p), len(w.overflow.manifolds), s.pairs.Members(c.entry.Pair)
	_, shared := pair.Split(old, members)
	if len(members) > 0 {
		memory.unfolded = pair.Unfold(memory.unfolded, old, members)
		old = memory.unfolded
	}
	if !kept {
		old = keepThoseOf(children, old)
	}
	for next, i := range memory.stale {
		if next++; next < len(memory.stale) {
			children[memory.stale[next]].Prefetch()
		}
		from, to := findLeaf(old, children[i].Leaf)
		w.overflow.manifolds = append(w.overflow.manifolds, old[:from]...)
		s.rebuildChild(w, c, &children[i], old[from:to], p.Touching)
		old, budget = old[to:], min(budget, children[i].Budget)
	}
	w.overflow.manifolds = append(w.overflow.manifolds, old...)

	built := memory.flush.fold(c, w.overflow.manifolds[first:], shared)
	w.overflow.manifolds = w.overflow.manifolds[:first+len(built)]
	s.pairs.Children.SetMembers(c.entry.Pair, memory.flush.members)
	if c.cached.Budget = budget; len(built) == 0 {
		s.setEmpty(c)
		return
	}
	// A touch ends when the solver finds that a manifold has ceased to touch.
	if p.Touching && !anyTouching(built) {
		built[0].Report.Touching = 1
	}
	if setFound(c.entry, len(built)); len(built) > p.Room() && (len(built) > 1 || !s.pairs.Lend(w.worker, c.entry)) {
		w.overflow.entries = append(w.overflow.entries, c.entry)
		return
	}
	s.storeAll(c.entry, built)
	w.overflow.manifolds = w.overflow.manifolds[:first]
}

// listChildren gives a pair a child for each of w.leaves, and returns them. Those that it had go on,
// and kept says that they are all.
func (s *narrowPhase) listChildren(w *compositeMemory, id int32) (children []manifold.Child, kept bool) {
	store := &s.pairs.Children
	old := store.Of(id)
	if len(old) == len(w.leaves) && listsAll(old, w.leaves) {
		return old, len(old) > 0
	}
	w.children = w.children[:0]
	for _, number := range w.leaves {
		leaf := uint32(number)
		for ; len(old) > 0 && old[0].Leaf < leaf; old = old[1:] {
			store.Release(&old[0].Lists)
		}
		if len(old) > 0 && old[0].Leaf == leaf {
			w.children, old = append(w.children, old[0]), old[1:]
		} else {
			w.children = append(w.children, manifold.NewChild(leaf))
		}
	}
	for i := range old {
		store.Release(&old[i].Lists)
	}
	store.Set(id, w.children)
	return store.Of(id), false
}

func listsAll(children []manifold.Child, leaves []int64) bool {
	for i, leaf := range leaves {
		if int64(children[i].Leaf) != leaf {
			return false
		}
	}
	return true
}

// keepThoseOf returns the manifolds that belong to one of the children, in the same memory.
func keepThoseOf(children []manifold.Child, manifolds []kernel.Manifold) []kernel.Manifold {
	count := 0
	for i := range manifolds {
		for len(children) > 0 && children[0].Leaf < manifolds[i].LeafB {
			children = children[1:]
		}
		if len(children) > 0 && children[0].Leaf == manifolds[i].LeafB {
			manifolds[count] = manifolds[i]
			count++
		}
	}
	return manifolds[:count]
}

// findLeaf returns where the manifolds of one leaf of B begin and end.
func findLeaf(manifolds []kernel.Manifold, leaf uint32) (from, to int) {
	for from < len(manifolds) && manifolds[from].LeafB < leaf {
		from++
	}
	for to = from; to < len(manifolds) && manifolds[to].LeafB == leaf; {
		to++
	}
	return from, to
}

// rebuildChild collides a child of the pair that w describes, and appends its manifolds to those
// built. It spoils the old ones.
func (s *narrowPhase) rebuildChild(w *collider, c *stalePair, child *manifold.Child, old []kernel.Manifold, touching bool) {
	in, out, memory := &w.input, &w.result, &w.composite
	in.Previous = w.normalsOf(old)
	w.workspace.CollideChild(in, child, &s.pairs.Children.Pools, out)
	if len(out.Manifolds) == 0 {
		child.Budget = max(out.Gap-recheckGap, 0)
		return
	}

	first, flat := len(w.overflow.manifolds), true
	w.overflow.manifolds = slices.Grow(w.overflow.manifolds, len(out.Manifolds))[:first+len(out.Manifolds)]
	built := w.overflow.manifolds[first:]
	for i := range built {
		s.build(&built[i], c, out.Child, &out.Manifolds[i], touching)
		flat = flat && out.Manifolds[i].Flat
	}
	memory.inheritAll(built, old, c.shapeA, out.InnerRadius)
	child.Budget = c.budget(out.InnerRadius, c.shapeA.IsConvex() && built[0].Count == 4, flat)
	if flat && !c.dynamicA {
		// A large child may use up the whole margin: what it then meets a step late is slight beside its size.
		child.Budget = max(child.Budget, min(sim.Margin, sim.FlatDriftShare/2*out.InnerRadius))
	}
}
