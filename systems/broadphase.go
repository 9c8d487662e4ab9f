package systems

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// broadPhase makes the pairs of the bodies whose fat bounds are new. Pairs that have parted are
// left to the narrow phase, which notices them for free.
type broadPhase struct {
	settings *sim.Settings
	bodies   *sim.Bodies
	space    *sim.Space
	pairs    *sim.Pairs
	out      *sim.Output
	pool     stagePool

	workers []pairFinder
	// crossed is set once the tree has given all the pairs of bodies that are not static.
	crossed bool
	// crowded is set once a worker has found an awake body to overlap too many.
	crowded         atomic.Bool
	task, crossTask func(worker, block int)
}

// pairFinder is one worker's memory.
type pairFinder struct {
	overlaps []int32
	// found holds the keys and bodies of pairs that do not exist yet.
	found []radix.Item
	visit func(a, b int32)
	// counts holds, by row, the awake bodies that it has found each to overlap, and most the greatest of them.
	counts []uint16
	most   uint16
	// waiting holds bodies that overlap, while their place in the table of pairs is fetched.
	waiting [][2]int32
	// seen counts the overlaps that it looked at, and thinned the bodies that it denied pairs.
	seen, thinned int
	_             [64]byte // keeps neighbours off one cache line
}

const (
	searchBlock, crossBlock = 32, 32
	// pairsPerBody is the room that an awake body gets from the start: enough for a stack.
	pairsPerBody = 3
	// A body that overlaps more than crowd moving bodies at least half its size is in a heap that
	// no packing of solids could make. It pairs with only about crowdPairs of them, or the pairs
	// would grow with the square of the bodies.
	crowd, crowdPairs = 256, 16
	// level is a length that only the loading of a level explains. Such a list is not kept.
	level = 4096
)

func newBroadPhase(s *sim.State) *broadPhase {
	b := &broadPhase{
		settings: &s.Settings, bodies: &s.Bodies, space: &s.Space, pairs: &s.Pairs, out: &s.Out, pool: poolOf(s),
		workers: make([]pairFinder, s.Pool.Workers()),
	}
	b.task = func(worker, block int) {
		first, end := buffer.Block(len(s.Space.MoveBuffer), searchBlock, block)
		for _, slot := range s.Space.MoveBuffer[first:end] {
			if s.Bodies.Slots[slot].Searching {
				b.search(&b.workers[worker], slot)
			}
		}
	}
	for i := range b.workers {
		b.workers[i].waiting = make([][2]int32, 0, crossBlock)
		b.workers[i].visit = func(x, y int32) { b.consider(&b.workers[i], x, y) }
	}
	b.crossTask = func(worker, block int) {
		first, end := buffer.Block(s.Space.Tree.Parts(), crossBlock, block)
		for part := first; part < end && !b.crowded.Load(); part++ {
			s.Space.Tree.EachPair(part, &s.Space.Filters.Partners, b.workers[worker].visit)
		}
		b.proposeWaiting(&b.workers[worker])
	}
	return b
}

// Once crossFrom eighths of a tree's bodies search, it is faster to cross the tree with itself. Once loadFrom
// eighths have moved, it is faster to load it afresh.
const crossFrom, loadFrom = 4, 6

// isShareOf reports whether some bodies are many, and at least so many eighths of a tree's.
func isShareOf(count int, tree *broadphase.Tree, eighths int) bool {
	const least = 128
	return count >= least && 8*count >= eighths*tree.Len()
}

func (s *broadPhase) update() {
	s.space.FollowAttached()
	s.space.Tree.Optimize()
	s.pairs.Reserve(pairsPerBody * len(s.bodies.Of[body.Awake].Identity))
	// Any worker may find most of a step's pairs, so each gets the room that any step has needed.
	room := len(s.workers[0].found)
	for i := range s.workers {
		w := &s.workers[i]
		w.found, w.overlaps = buffer.Reserve(w.found[:0], room), buffer.Reserve(w.overlaps, 2*crowd)
	}
	if s.space.Tree.Len() > 0 {
		s.crossed = isShareOf(len(s.space.MoveBuffer), &s.space.Tree, crossFrom) && s.cross()
		s.pool.each(buffer.Blocks(len(s.space.MoveBuffer), searchBlock), s.task)
	}
	for _, slot := range s.space.MoveBuffer {
		s.bodies.Slots[slot].Searching = false
	}
	s.space.MoveBuffer = s.space.MoveBuffer[:0]
	if cap(s.space.MoveBuffer) > level+2*s.space.Tree.Len() {
		s.space.MoveBuffer = nil // a level was loaded
	}

	for i := range s.workers {
		s.out.Stats.Crowded += s.workers[i].thinned
		s.workers[i].thinned = 0
	}
	all := &s.workers[0]
	for _, w := range s.workers[1:] {
		all.found = append(all.found, w.found...)
	}
	// Only one of a pair's bodies reports it, so the keys are distinct.
	radix.Sort(all.found)
	s.pairs.AddPairs(all.found)
	s.pairs.Merge()
	if len(all.found) == s.pairs.Len() && len(all.found) > level {
		all.found = make([]radix.Item, level/4)
		if !s.settings.Sleep {
			s.pairs.Trim()
		}
	}
	if s.settings.Sleep {
		s.pairs.ExpectWaking()
	}
}

// cross finds the pairs within the tree, unless it meets a crowd. Only a search for each body can thin that.
func (s *broadPhase) cross() bool {
	for i := range s.workers {
		w := &s.workers[i]
		w.counts, w.most = buffer.Extend(w.counts[:0], len(s.bodies.Of[body.Awake].Identity)), 0
	}
	s.pool.each(buffer.Blocks(s.space.Tree.Parts(), crossBlock), s.crossTask)
	if !s.crowded.Swap(false) && !s.countsMakeCrowd() {
		return true
	}
	for i := range s.workers {
		s.workers[i].found = s.workers[i].found[:0]
	}
	return false
}

// countsMakeCrowd reports whether the workers between them have found a body to overlap too many.
func (s *broadPhase) countsMakeCrowd() bool {
	bound := 0
	for i := range s.workers {
		bound += int(s.workers[i].most)
	}
	for row := 0; bound > crowd && row < len(s.workers[0].counts); row++ {
		sum := 0
		for i := range s.workers {
			sum += int(s.workers[i].counts[row])
		}
		if sum > crowd {
			return true
		}
	}
	return false
}

// consider takes two bodies of the tree that overlap.
func (s *broadPhase) consider(w *pairFinder, a, b int32) {
	if w.seen++; w.most > crowd {
		return
	}
	x, y := &s.bodies.Slots[a], &s.bodies.Slots[b]
	if x.Kind == body.Awake && y.Kind == body.Awake {
		w.counts[x.Row]++
		w.counts[y.Row]++
		if w.most = max(w.most, w.counts[x.Row], w.counts[y.Row]); w.most > crowd {
			s.crowded.Store(true)
		}
	}
	if x.Searching || y.Searching {
		s.pairs.Prefetch(a, b)
		if w.waiting = append(w.waiting, [2]int32{a, b}); len(w.waiting) == cap(w.waiting) {
			s.proposeWaiting(w)
		}
	}
}

func (s *broadPhase) proposeWaiting(w *pairFinder) {
	for _, ends := range w.waiting {
		s.propose(w, ends[0], ends[1])
	}
	w.waiting = w.waiting[:0]
}

// propose takes two bodies that overlap.
func (s *broadPhase) propose(w *pairFinder, a, b int32) {
	if !s.bodies.HasAttached(a) && !s.bodies.HasAttached(b) {
		s.proposeColliders(w, a, b)
		return
	}
	// A collider's fat bounds may stand out of its body's. The rule is the same both ways, since which
	// body is a depends on the shape of the tree.
	fatA, fatB := s.bodies.FatBounds(a), s.bodies.FatBounds(b)
	for x := range s.bodies.Colliders(a) {
		if box := s.bodies.BoxOf(x); box.Overlaps(fatB) {
			for y := range s.bodies.Colliders(b) {
				if other := s.bodies.BoxOf(y); box.Overlaps(other) && other.Overlaps(fatA) {
					s.proposeColliders(w, x, y)
				}
			}
		}
	}
}

func (s *broadPhase) proposeColliders(w *pairFinder, a, b int32) {
	if _, exists := s.pairs.Find(a, b); !exists && s.pairs.MayPair(a, b) {
		w.found = append(w.found, radix.Item{Key: s.bodies.KeyOf(a, b), A: a, B: b})
	}
}

func (s *broadPhase) search(w *pairFinder, slot int32) {
	box, me, among := s.bodies.FatBounds(slot), &s.bodies.Slots[slot], s.space.PartnersOf(slot)
	if w.overlaps = w.overlaps[:0]; !s.crossed || me.Kind == body.Static {
		w.overlaps = s.space.Tree.AppendOverlapsAmong(w.overlaps, box, among)
	}
	if len(w.overlaps) > crowd && me.Kind != body.Static {
		s.thin(w, slot)
	}
	if me.Kind != body.Static {
		w.overlaps = s.space.Statics.Grid.AppendOverlapsAmong(w.overlaps, box, among)
	}
	w.seen += len(w.overlaps)
	others, count, slots := w.overlaps, 0, s.bodies.Slots
	for _, other := range others {
		// Of two bodies that both search, the younger one makes the pair. A branch would be mispredicted.
		it := &slots[other]
		others[count] = other
		count += oneIf(!it.Searching) | oneIf(it.Serial < me.Serial)
	}
	for _, other := range others[:count] {
		s.pairs.Prefetch(slot, other)
	}
	for _, other := range others[:count] {
		s.propose(w, slot, other)
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// thin drops, from a crowd, the bodies of like size that were made furthest apart in time.
func (s *broadPhase) thin(w *pairFinder, slot int32) {
	slots, dynamic := s.bodies.Slots, &s.bodies.Of[body.Awake]
	if slots[slot].Kind != body.Awake || s.bodies.OnlySenses(slot) {
		return
	}
	// Which of the bodies that it cannot pair with were found depends on the tree's shape.
	w.overlaps = slices.DeleteFunc(w.overlaps, func(other int32) bool {
		return !s.pairs.MayPair(slot, other) && (slot == other || !s.bodies.HasAttached(slot) && !s.bodies.HasAttached(other))
	})
	overlaps, radius := w.overlaps, dynamic.Extent[slots[slot].Row].Radius
	// remoteness is the number of bits in the difference of serials, or 0 for a body that is kept anyway.
	remoteness := func(other int32) int {
		it := &slots[other]
		if it.Kind != body.Awake {
			return 0
		}
		if r := dynamic.Extent[it.Row].Radius; r+r < radius || r > radius+radius {
			return 0
		}
		return bits.Len32(max(it.Serial, slots[slot].Serial) - min(it.Serial, slots[slot].Serial))
	}
	var counts [33]int
	for _, other := range overlaps {
		counts[remoteness(other)]++
	}
	if len(overlaps)-counts[0] <= crowd {
		return
	}
	furthest := 0
	for kept := 0; kept+counts[furthest+1] <= crowdPairs; furthest++ {
		kept += counts[furthest+1]
	}
	w.thinned++
	w.overlaps = slices.DeleteFunc(overlaps, func(other int32) bool { return remoteness(other) > furthest })
}
