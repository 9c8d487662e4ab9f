package systems

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/sieve"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/unionfind"
)

// update draws the consequences of the solve: events, fat bounds, split islands and sleep.
type update struct {
	settings *sim.Settings
	bodies   *sim.Bodies
	space    *sim.Space
	pairs    *sim.Pairs
	links    *link.Table
	islands  *sim.Islands
	graph    *graph.Graph
	out      *sim.Output
	kernels  *kernel.Table
	pool     stagePool
	steps    *uint64

	edges    *constraintGraph
	features sim.Features

	// kind is the archetype whose bounds are being refreshed. renewals has one for each block of an archetype's rows.
	kind     body.Kind
	renewals [body.Kinds][]renewal
	batches  [][boundsBlock / 8]kernel.BoundsBatch

	// reload is set if so many were renewed that the tree is loaded afresh, from entries.
	reload  bool
	entries []broadphase.Entry

	// firstEvent holds where the events of each block of contacts begin.
	firstEvent []int

	boundsTask, entryTask, countTask, raiseTask, mendTask func(worker, index int)

	// resting counts each island's resting bodies, and splitting marks islands. Both are all zero
	// between steps. calm lists the islands that have a resting body.
	resting, calm []int32
	splitting     []bool
	// atRest finds the resting bodies, and holding the edges that hold a splitting island together.
	atRest, holding *sieve.Sieve
	// conveying finds the edges of belts, and falling the slow bodies that fall.
	conveying, falling *sieve.Sieve
	sets               unionfind.Sets
	slots              []int32
}

const boundsBlock, entryBlock = 64, 512

// renewal has a bit for each row of a block whose fat bounds were renewed. Of those, unlisted are
// yet to enter the move buffer, and unmoved to be moved in the tree.
type renewal struct{ renewed, unlisted, unmoved uint64 }

func newUpdate(s *sim.State, edges *constraintGraph) *update {
	u := &update{
		settings: &s.Settings, bodies: &s.Bodies, space: &s.Space, pairs: &s.Pairs, links: &s.Links, islands: &s.Islands, graph: &s.Graph, out: &s.Out, kernels: s.Kernels, pool: poolOf(s), steps: &s.Steps,
		edges: edges, features: s.Features, batches: make([][boundsBlock / 8]kernel.BoundsBatch, s.Pool.Workers()),
	}
	u.boundsTask, u.countTask, u.raiseTask = u.refreshBlock, u.countBlock, u.writeEvents
	u.mendTask = func(worker, index int) {
		if index == 0 {
			u.mendTree()
		} else {
			u.writeEvents(worker, index-1)
		}
	}
	u.atRest, u.holding = u.pool.sieve(u.findResting), u.pool.sieve(u.findHolding)
	u.conveying, u.falling, u.entryTask = u.pool.sieve(u.findConveying), u.pool.sieve(u.findFalling), u.fillEntries
	return u
}

func (s *update) update() {
	// The tree of fewer awake bodies than fewest is not worth sharing out. Nor does sliding pay for a few bodies
	// of many, or if the tree is loaded afresh again.
	const fewest, leastShare = 256, 8
	sliding := !s.reload && len(s.graph.CanSleep) >= max(fewest, s.space.Tree.Len()/leastShare) && s.space.Tree.BeginSlides()
	for _, s.kind = range [...]body.Kind{body.Awake, body.Kinematic} {
		blocks := buffer.Blocks(len(s.bodies.Of[s.kind].Identity), boundsBlock)
		s.renewals[s.kind] = buffer.Resize(s.renewals[s.kind], blocks)
		s.pool.each(blocks, s.boundsTask)
	}
	if sliding {
		s.space.Tree.EndSlides()
	}
	if s.reload = isShareOf(s.countRenewed(), &s.space.Tree, loadFrom); s.reload {
		s.listEntries()
	}
	// Mending the tree cannot be divided, so it runs beside the writing of events.
	if blocks := s.countEvents(); blocks > 0 && len(s.graph.CanSleep) >= fewest {
		s.pool.each(1+blocks, s.mendTask)
	} else {
		s.mendTree()
		s.pool.each(blocks, s.raiseTask)
	}
	if s.settings.Sleep {
		s.resetSleepTimers()
	}
	s.features.Run(sim.BeforeSleep)
	s.splitIslands()
	if s.settings.Sleep {
		s.sleep()
	}
	s.features.Run(sim.AfterSleep)
	s.edges.editing.undo()
	if s.pairs.MayBeIdle {
		s.pairs.DropIdle()
	}
}

func (s *update) countRenewed() (count int) {
	for _, blocks := range s.renewals {
		for _, r := range blocks {
			count += bits.OnesCount64(r.renewed)
		}
	}
	return count
}

// noteRenewed tells the broad phase of the fat bounds that were renewed.
func (s *update) noteRenewed() {
	for _, kind := range [...]body.Kind{body.Awake, body.Kinematic} {
		c := &s.bodies.Of[kind]
		for block, r := range s.renewals[kind] {
			for ; r.unlisted != 0; r.unlisted &= r.unlisted - 1 {
				s.space.List(c.Identity[block*boundsBlock+bits.TrailingZeros64(r.unlisted)].Slot)
			}
			for ; r.unmoved != 0 && !s.reload; r.unmoved &= r.unmoved - 1 {
				row := block*boundsBlock + bits.TrailingZeros64(r.unmoved)
				s.space.Tree.Set(c.Identity[row].Slot, geom.AABB{Min: c.Fat[row].Min, Max: c.Fat[row].Max})
			}
		}
	}
}

func (s *update) mendTree() {
	if s.noteRenewed(); s.reload {
		s.space.Tree.Load(s.entries)
	} else {
		s.space.Tree.Optimize()
	}
}

func (s *update) listEntries() {
	s.entries = buffer.Reserve(s.entries[:0], s.space.Tree.Len())
	for s.kind = body.Kinematic; s.kind < body.Kinds; s.kind++ {
		rows := len(s.bodies.Of[s.kind].Identity)
		s.entries = s.entries[:len(s.entries)+rows]
		s.pool.each(buffer.Blocks(rows, entryBlock), s.entryTask)
	}
}

// fillEntries fills in a block of the last entries, which are those of an archetype.
func (s *update) fillEntries(_, block int) {
	c := &s.bodies.Of[s.kind]
	entries := s.entries[len(s.entries)-len(c.Identity):]
	first, end := buffer.Block(len(entries), entryBlock, block)
	for row := first; row < end; row++ {
		e, slot := &entries[row], c.Identity[row].Slot
		e.Box.Min, e.Box.Max, e.ID, e.Group = c.Fat[row].Min, c.Fat[row].Max, slot, s.space.Tree.Group(slot)
	}
}

func (s *update) refreshBlock(worker, block int) {
	c := &s.bodies.Of[s.kind]
	first, end := buffer.Block(len(c.Identity), boundsBlock, block)
	batches := s.batches[worker][:buffer.Blocks(end-first, 8)]
	// Unused lanes repeat the last body, and so write what it does.
	for i := range 8 * len(batches) {
		b, row := &batches[i/8], min(first+i, end-1)
		b.Pose[i%8], b.Velocity[i%8], b.Extent[i%8], b.Fat[i%8] = &c.Pose[row], &c.Velocity[row], &c.Extent[row], &c.Fat[row]
	}
	s.kernels.RefreshBounds(batches, &s.graph.Tuning)
	var renewed uint64
	for i := range batches {
		renewed |= uint64(batches[i].Renewed) << (8 * i)
	}
	r := renewal{renewed: renewed & (1<<(end-first) - 1)}
	for rest := r.renewed; rest != 0; rest &= rest - 1 {
		row, bit := first+bits.TrailingZeros64(rest), rest&-rest
		slot := c.Identity[row].Slot
		if at := &s.bodies.Slots[slot]; !at.Searching {
			at.Searching, r.unlisted = true, r.unlisted|bit
		}
		if !s.space.Tree.Slide(slot, geom.AABB{Min: c.Fat[row].Min, Max: c.Fat[row].Max}) {
			r.unmoved |= bit
		}
	}
	s.renewals[s.kind][block] = r
}
