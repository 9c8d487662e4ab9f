package systems

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/prefetch"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/base/sieve"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/pbd"
)

// constraintGraph acts on what the narrow phase found: it joins and wakes islands, and lists the
// edges for the solver.
type constraintGraph struct {
	settings *sim.Settings
	bodies   *sim.Bodies
	space    *sim.Space
	pairs    *sim.Pairs
	links    *link.Table
	islands  *sim.Islands
	graph    *graph.Graph
	out      *sim.Output
	solver   *pbd.Solver
	pool     stagePool

	narrow   *narrowPhase
	editing  *editing
	features sim.Features
	// owners runs parallel to the graph's edges: each one's joint slot or pair number.
	owners []int32
	// firstEdge holds where the edges of each block of the active list begin, and bearing a bit for each
	// entry that has any.
	firstEdge            []int
	bearing              []uint64
	countTask, writeTask func(worker, block int)
	byAge                []radix.Item
	// pushed finds the entries in which a moving kinematic body touches another.
	pushed *sieve.Sieve
	nearby []int32
	probe  probe.Workspace
}

func newConstraintGraph(s *sim.State, narrow *narrowPhase) *constraintGraph {
	g := &constraintGraph{
		settings: &s.Settings, bodies: &s.Bodies, space: &s.Space, pairs: &s.Pairs, links: &s.Links, islands: &s.Islands, graph: &s.Graph, out: &s.Out, solver: s.Solver, pool: poolOf(s),
		narrow: narrow, editing: newEditing(s), features: s.Features,
	}
	g.countTask, g.writeTask = g.countEdges, g.writeEdges
	g.pushed = g.pool.sieve(g.findPushed)
	return g
}

func (s *constraintGraph) update() {
	s.applyChanges()
	s.stirKinematic()
	s.features.Run(sim.BeforeGraph)
	for woken := -1; woken < len(s.islands.Woken); {
		woken = len(s.islands.Woken)
		s.features.Run(sim.Waking)
	}
	s.features.Run(sim.Listing)
	s.graph.CloseOffers()
	// Parted pairs can wait for the next broad phase, which has to merge anyway.
	if s.pairs.HasIncoming() {
		s.pairs.Merge()
	}
	s.announceWoken()
	s.editing.apply()

	if s.links.Stale {
		s.listJoints()
	}
	s.graph.Manifolds, s.graph.Joints = s.pairs.Manifolds, s.links.Rows
	s.graph.Dirty, s.islands.Changed = s.graph.Dirty || s.islands.Changed, false
	if s.graph.Dirty {
		s.listEdges()
		s.listExtras()
	}
	s.solver.Plan()
}

// applyChanges acts on the entries that the narrow phase has marked, in order.
func (s *constraintGraph) applyChanges() {
	s.graph.Dirty = s.narrow.reclassed.Swap(false) || s.graph.Dirty
	s.pairs.Lapse(s.narrow.lapsed)
	// The entries go through a queue: in its first half they are fetched, and in its second their pairs.
	const length = 16
	var queue [length]*pair.Entry
	next := 0
	enqueue := func(e *pair.Entry) {
		if halfway := queue[(next+length/2)%length]; halfway != nil {
			prefetch.Row(&s.pairs.All[halfway.Pair])
		}
		if queue[next] != nil {
			s.apply(queue[next])
		}
		queue[next], next = e, (next+1)%length
	}
	for block, changed := range s.narrow.changed {
		for ; changed != 0; changed &= changed - 1 {
			e := &s.pairs.Active[block*pairBlock+bits.TrailingZeros64(changed)]
			prefetch.Row(e)
			enqueue(e)
		}
	}
	for range length {
		enqueue(nil)
	}
}

func (s *constraintGraph) apply(e *pair.Entry) {
	p := &s.pairs.All[e.Pair]
	switch {
	case e.Change == pair.Parted:
		s.pairs.RemovePair(e.Pair)
		e.Count = 0
		return
	case p.Sensor:
		s.pairs.SetTouching(p, !p.Touching)
		return
	case e.Count == 0:
		s.pairs.SetTouching(p, false)
		s.islands.Unlink(p.A, p.B)
		s.pairs.Vacate(p)
	case p.Count == 0:
		for _, slot := range [2]int32{p.A, p.B} {
			if s.bodies.Slots[slot].Kind == body.Asleep {
				s.islands.Wake(slot)
			}
		}
		s.islands.Link(p.A, p.B)
	}
	p.Count = e.Count
	s.graph.Dirty = true
}

func (s *constraintGraph) announceWoken() {
	s.byAge = buffer.Reserve(s.byAge[:0], cap(s.islands.Woken))
	for _, id := range s.islands.Woken {
		if slot, ok := s.bodies.Find(id); ok {
			s.byAge = append(s.byAge, radix.Item{Key: uint64(s.bodies.Slots[slot].Serial), A: slot})
		}
	}
	s.islands.Woken = s.islands.Woken[:0]
	radix.Sort(s.byAge)
	for _, woken := range s.byAge {
		s.out.Emit(sim.Woke, woken.A, body.World)
	}
}

func (s *constraintGraph) listJoints() {
	links := s.links
	links.Active, s.byAge = buffer.Reserve(links.Active[:0], len(links.All)), buffer.Reserve(s.byAge[:0], len(links.All))
	for _, identity := range s.bodies.Of[body.Awake].Identity {
		for slot := range links.Of.At(identity.Slot).Edges {
			j := &links.All[slot]
			if j.Holds && (j.B == identity.Slot || !s.bodies.IsAwake(j.B)) {
				s.byAge = append(s.byAge, radix.Item{Key: j.Serial, A: slot})
			}
		}
	}
	radix.Sort(s.byAge)
	for _, j := range s.byAge {
		links.Active = append(links.Active, j.A)
	}
	links.Stale, s.graph.Dirty, s.graph.Rejoined = false, true, true
}
