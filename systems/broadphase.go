package systems

import (
	"math"
	"math/bits"
	"slices"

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
	pool     stagePool

	workers []pairFinder
	task    func(worker, block int)
}

// pairFinder is one worker's memory.
type pairFinder struct {
	overlaps []int32
	// found holds the keys and bodies of pairs that do not exist yet.
	found []radix.Item
	_     [64]byte // keeps neighbours off one cache line
}

const (
	searchBlock = 32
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
		settings: &s.Settings, bodies: &s.Bodies, space: &s.Space, pairs: &s.Pairs, pool: poolOf(s),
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
	return b
}

func (s *broadPhase) update() {
	s.space.Tree.Optimize()
	s.pairs.Reserve(pairsPerBody * len(s.bodies.Of[body.Awake].Identity))
	// Any worker may find most of a step's pairs, so each gets the room that any step has needed.
	room := len(s.workers[0].found)
	for i := range s.workers {
		w := &s.workers[i]
		w.found, w.overlaps = buffer.Reserve(w.found[:0], room), buffer.Reserve(w.overlaps, 2*crowd)
	}
	if s.space.Tree.Len() > 0 {
		s.pool.each(buffer.Blocks(len(s.space.MoveBuffer), searchBlock), s.task)
	}
	for _, slot := range s.space.MoveBuffer {
		s.bodies.Slots[slot].Searching = false
	}
	s.space.MoveBuffer = s.space.MoveBuffer[:0]
	if cap(s.space.MoveBuffer) > level+2*s.space.Tree.Len() {
		s.space.MoveBuffer = nil // a level was loaded
	}

	all := &s.workers[0]
	for _, w := range s.workers[1:] {
		all.found = append(all.found, w.found...)
	}
	// Only one of a pair's bodies reports it, so the keys are distinct.
	radix.Sort(all.found)
	for i, c := range all.found {
		const lead = 8
		ahead := all.found[min(i+lead, len(all.found)-1)]
		s.pairs.Prefetch(ahead.A, ahead.B)
		s.pairs.AddPair(c.A, c.B)
	}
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

func (s *broadPhase) search(w *pairFinder, slot int32) {
	if s.bodies.Collider(slot).Ignore == math.MaxUint32 {
		return
	}
	box, me := s.bodies.FatBounds(slot), &s.bodies.Slots[slot]
	w.overlaps = s.space.Tree.AppendOverlaps(w.overlaps[:0], box)
	if len(w.overlaps) > crowd && me.Kind != body.Static {
		w.overlaps = s.thin(slot, w.overlaps)
	}
	if me.Kind != body.Static {
		w.overlaps = s.space.Statics.Grid.AppendOverlaps(w.overlaps, box)
	}
	others := w.overlaps[:0]
	for _, other := range w.overlaps {
		// Of two bodies that both search, the younger one makes the pair.
		if it := &s.bodies.Slots[other]; !it.Searching || it.Serial < me.Serial {
			others = append(others, other)
			s.pairs.Prefetch(slot, other)
		}
	}
	for _, other := range others {
		if _, exists := s.pairs.Find(slot, other); !exists && s.pairs.MayPair(slot, other) {
			w.found = append(w.found, radix.Item{Key: s.bodies.Key(slot, other), A: slot, B: other})
		}
	}
}

// thin drops, from a crowd, the bodies of like size that were made furthest apart in time.
func (s *broadPhase) thin(slot int32, overlaps []int32) []int32 {
	slots, dynamic := s.bodies.Slots, &s.bodies.Of[body.Awake]
	if slots[slot].Kind != body.Awake || dynamic.Collider[slots[slot].Row].Sensor {
		return overlaps
	}
	radius := dynamic.Extent[slots[slot].Row].Radius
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
		return overlaps
	}
	furthest := 0
	for kept := 0; kept+counts[furthest+1] <= crowdPairs; furthest++ {
		kept += counts[furthest+1]
	}
	return slices.DeleteFunc(overlaps, func(other int32) bool { return remoteness(other) > furthest })
}
