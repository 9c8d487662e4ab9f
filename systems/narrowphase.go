package systems

import (
	"math/bits"
	"sync/atomic"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/prefetch"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// narrowPhase keeps the active pairs' manifolds current. Each run of pairs goes through sieves of
// rising cost:
//
//   - a kernel finds the pairs that have moved beyond their budget. The idea of keeping the other
//     pairs' manifolds is Erin Catto's contact recycling, in Box3D;
//   - a second settles those that are clearly apart, whatever their shapes;
//   - sensors need no manifold (narrowphase_sensors.go);
//   - plain boxes, spheres and capsules collide eight pairs at a time (narrowphase_lanes.go);
//   - other convex shapes go to package manifold, one pair at a time (manifolds.go);
//   - composite pairs are put off and shared out afresh, since they are costly and lie together in
//     the list. Each child has a budget of its own (narrowphase_children.go).
//
// Which way a pair goes depends on that pair alone. narrowphase_rows.go finds room for the manifolds.
type narrowPhase struct {
	catalog *sim.Catalog
	bodies  *sim.Bodies
	pairs   *sim.Pairs
	graph   *graph.Graph
	out     *sim.Output
	kernels *kernel.Table
	pool    stagePool

	limits  kernel.Tolerances
	workers []*collider
	// changed and lapsed have a word for each block of the active list, and a bit for each entry that
	// is Dirty or Parted, and Lapsed. reclassed is set if any is Reclassed.
	changed, lapsed []uint64
	reclassed       atomic.Bool
	// run is the number of entries in a task, a multiple of pairBlock.
	run int
	// composites holds the stale composite pairs, of which a task takes share.
	composites []stalePair
	share      int

	task, compositeTask func(worker, run int)
}

const (
	pairBlock = 64
	// pairRun is the longest run: enough to fill batches, and to hide the wait for memory.
	pairRun       = 4 * pairBlock
	runBatches    = pairRun / kernel.Width
	runsPerWorker = 16
)

// collider is one worker's memory.
type collider struct {
	worker int
	cached [runBatches]kernel.StaleBatch
	culls  [runBatches]kernel.CullBatch
	// stale holds the run's stale pairs. Those that the sieve leaves wait in plain or in general.
	stale   [pairRun]stalePair
	plain   [plainKinds]pairQueue
	general pairQueue
	lanes   laneMemory

	workspace manifold.Workspace
	probe     probe.Workspace
	input     manifold.Input
	result    manifold.Result
	normals   []geom.Vec3
	before    [1]kernel.Manifold
	composite compositeMemory
	overflow  overflow
	rebuilt   int
}

// pairQueue lists indices into collider.stale.
type pairQueue struct {
	items [pairRun]uint16
	count int
}

func (q *pairQueue) push(i int) {
	q.items[q.count] = uint16(i)
	q.count++
}

// drain empties the queue and returns what it held, which is valid until the next push.
func (q *pairQueue) drain() []uint16 {
	items := q.items[:q.count]
	q.count = 0
	return items
}

func newNarrowPhase(s *sim.State) *narrowPhase {
	n := &narrowPhase{
		catalog: &s.Catalog, bodies: &s.Bodies, pairs: &s.Pairs, graph: &s.Graph, out: &s.Out, kernels: s.Kernels, pool: poolOf(s),
		limits: manifold.Tolerances(sim.Margin, recheckGap),
	}
	for worker := range s.Pool.Workers() {
		w := &collider{worker: worker}
		w.workspace.Reserve(&w.result)
		w.normals = make([]geom.Vec3, 0, pairBlock)
		n.workers = append(n.workers, w)
	}
	n.task = func(worker, run int) {
		first, end := buffer.Block(len(s.Pairs.Active), n.run, run)
		n.collide(n.workers[worker], first, end)
	}
	n.compositeTask = n.rebuildComposites
	return n
}

func (s *narrowPhase) update() {
	s.changed = buffer.Reserve(s.changed[:0], cap(s.pairs.Active)/pairBlock+1)[:buffer.Blocks(len(s.pairs.Active), pairBlock)]
	s.lapsed = buffer.Reserve(s.lapsed[:0], cap(s.pairs.Active)/pairBlock+1)[:len(s.changed)]
	if s.run = pairRun; len(s.workers) > 1 {
		// The costly pairs lie together, so a short list needs short runs to share them out.
		s.run = min(pairRun, pairBlock*max(len(s.changed)/(runsPerWorker*len(s.workers)), 1))
	}
	s.pairs.ReserveRows(likelyContacts(s.pairs, s.bodies) + pairBlock*len(s.workers))
	s.pairs.BeginLending()
	s.pool.each(buffer.Blocks(len(s.pairs.Active), s.run), s.task)
	s.updateComposites()
	s.pairs.EndLending()
	for i, w := range s.workers {
		s.rehouse(&w.overflow)
		w.overflow.reserve(&s.workers[(i+1)%len(s.workers)].overflow)
		s.out.Stats.Rebuilt += w.rebuilt
		w.rebuilt = 0
	}
	for i := range s.composites {
		s.noteChange(&s.composites[i])
	}
}

func (s *narrowPhase) collide(w *collider, first, end int) {
	clear(s.changed[first/pairBlock : buffer.Blocks(end, pairBlock)])
	clear(s.lapsed[first/pairBlock : buffer.Blocks(end, pairBlock)])
	stale := s.findStale(w, s.pairs.Active[first:end], first)
	if len(stale) == 0 {
		return
	}
	s.cull(w, stale)
	for kind := range plainKinds {
		s.collidePlain(w, kind)
	}
	general := w.general.drain()
	for next, i := range general {
		if next++; next < len(general) {
			s.prefetch(stale[general[next]].entry)
		}
		s.rebuild(w, &stale[i])
	}
	for i := range stale {
		s.noteChange(&stale[i])
	}
}

func (s *narrowPhase) noteChange(c *stalePair) {
	switch c.entry.Change {
	case pair.Same:
	case pair.Reclassed:
		if !s.reclassed.Load() {
			s.reclassed.Store(true)
		}
	case pair.Lapsed:
		s.lapsed[c.index/pairBlock] |= 1 << (c.index % pairBlock)
	default:
		s.changed[c.index/pairBlock] |= 1 << (c.index % pairBlock)
	}
}

// findStale returns the pairs that have spent their budget, and fills the sieve's batches with them.
// The entries begin at start in the active list.
func (s *narrowPhase) findStale(w *collider, entries []pair.Entry, start int) []stalePair {
	batches := w.cached[:buffer.Blocks(len(entries), kernel.Width)]
	s.link(batches, entries)
	s.kernels.FindStalePairs(batches)

	count := uint(0)
	for first := 0; first < len(entries); first += pairBlock {
		var stale uint64
		for i := first; i < min(first+pairBlock, len(entries)); i += kernel.Width {
			stale |= uint64(batches[i/kernel.Width].Stale) << (i % pairBlock)
		}
		for stale &= 1<<(len(entries)-first) - 1; stale != 0; stale &= stale - 1 {
			i := uint(first + bits.TrailingZeros64(stale))
			c, from, lane := &w.stale[count], &batches[i/kernel.Width], i%kernel.Width
			c.entry, c.index = &entries[i], uint32(start)+uint32(i)
			c.cached, c.a, c.b = from.CachedPose[lane], from.PoseA[lane], from.PoseB[lane]
			s.describe(c, &w.culls[count/kernel.Width], count%kernel.Width)
			count++
		}
	}
	return w.stale[:count]
}

// link points batches at the rows of the entries. Idle lanes repeat the last.
func (s *narrowPhase) link(batches []kernel.StaleBatch, entries []pair.Entry) {
	// This loop sees every active pair, so it looks the columns up once. Eight of them need no bounds check.
	var poses [8][]kernel.Pose
	for kind := range s.bodies.Of {
		poses[kind] = s.bodies.Of[kind].Pose
	}
	cached, slots := s.pairs.CachedPose, s.bodies.Slots
	for i := range batches {
		batch, rest := &batches[i], entries[i*kernel.Width:]
		for lane := range kernel.Width {
			e := &rest[min(lane, len(rest)-1)]
			a, b := &slots[e.A], &slots[e.B]
			batch.CachedPose[lane], batch.PoseA[lane], batch.PoseB[lane] = &cached[e.Pair], &poses[a.Kind%8][a.Row], &poses[b.Kind%8][b.Row]
		}
		prefetch.Rows(&batch.CachedPose)
	}
}

// describe looks up the rest of a stale pair, and puts it in a lane of the sieve.
func (s *narrowPhase) describe(c *stalePair, to *kernel.CullBatch, lane uint) {
	s.pairs.Note(c.entry.Pair) // for all that follows from its being stale, up to the constraint graph
	a, rowA := s.bodies.At(c.entry.A)
	b, rowB := s.bodies.At(c.entry.B)
	c.colliderA, c.colliderB = &a.Collider[rowA], &b.Collider[rowB]
	c.shapeA, c.shapeB = s.bodies.ShapeAt(c.entry.A, c.colliderA), s.bodies.ShapeAt(c.entry.B, c.colliderB)
	c.dynamicA, c.fresh = s.bodies.Slots[c.entry.A].Kind.Dynamic(), c.cached.Budget < 0
	to.CachedPose[lane], to.PoseA[lane], to.PoseB[lane] = c.cached, c.a, c.b
	to.FatA[lane], to.FatB[lane] = &a.Fat[rowA], &b.Fat[rowB]
	if c.entry.Attached {
		p, bodies := &s.pairs.All[c.entry.Pair], s.bodies
		c.colliderA, c.shapeA, to.FatA[lane] = bodies.ColliderOf(p.ColliderA), bodies.ShapeOf(p.ColliderA), bodies.FatOf(p.ColliderA)
		c.colliderB, c.shapeB, to.FatB[lane] = bodies.ColliderOf(p.ColliderB), bodies.ShapeOf(p.ColliderB), bodies.FatOf(p.ColliderB)
	}
	to.ExtentA[lane], to.ExtentB[lane] = c.shapeA.Extent(), c.shapeB.Extent()
}

// cull settles the pairs that have parted or are clearly apart, and queues the rest by their shapes.
func (s *narrowPhase) cull(w *collider, stale []stalePair) {
	batches := w.culls[:buffer.Blocks(len(stale), kernel.Width)]
	last := &batches[len(batches)-1]
	for lane := (len(stale)-1)%kernel.Width + 1; lane < kernel.Width; lane++ {
		last.CachedPose[lane], last.PoseA[lane], last.PoseB[lane] = &w.lanes.spareCachedPose, last.PoseA[0], last.PoseB[0]
		last.FatA[lane], last.FatB[lane] = last.FatA[0], last.FatB[0]
		last.ExtentA[lane], last.ExtentB[lane] = last.ExtentA[0], last.ExtentB[0]
	}
	s.kernels.CullPairs(batches, &s.limits)
	for i := range stale {
		if c := &stale[i]; c.fresh || batches[i/kernel.Width].Parted>>(i%kernel.Width)&1 != 0 {
			prefetch.Row(&s.pairs.All[c.entry.Pair].Touching)
		}
	}

	w.rebuilt += len(stale)
	for i := range stale {
		c, batch, lane := &stale[i], &batches[i/kernel.Width], uint8(1)<<(i%kernel.Width)
		e := c.entry
		switch {
		case batch.Parted&lane != 0:
			e.Change = pair.Parted
			if p := &s.pairs.All[e.Pair]; e.Count == 0 && !e.Attached && !p.Touching && !p.Composite {
				e.Change = pair.Lapsed
			}
			w.rebuilt--
		case c.shapeA.Soft() != nil || c.shapeB.Soft() != nil:
			// Package soft collides it. It stays stale, since its bounds change while its poses need not.
			e.Change, c.cached.Budget = pair.Same, -1
		case c.isSensor():
			s.sense(w, c, batch.Apart&lane != 0)
		case batch.Apart&lane != 0:
			if e.Count > 0 && s.pairs.All[e.Pair].Composite {
				// A child that came back to where it was would count on its manifolds.
				s.pairs.Children.Clear(e.Pair)
			}
			s.setEmpty(c)
		case c.plainKind() < plainKinds:
			w.plain[c.plainKind()].push(i)
		case c.shapeA.IsConvex() && c.shapeB.IsConvex():
			w.general.push(i)
		default:
			e.Change, w.composite.waiting = pair.Same, append(w.composite.waiting, *c)
		}
	}
}

// prefetch asks for the rows that rebuilding a pair will need.
func (s *narrowPhase) prefetch(e *pair.Entry) {
	prefetch.Row(&s.pairs.All[e.Pair])
	if e.Count > 0 {
		prefetch.Row(&s.pairs.Manifolds[e.First])
	}
}

// setEmpty leaves a pair without manifolds.
func (s *narrowPhase) setEmpty(c *stalePair) {
	e := c.entry
	// Only a pair that has just replaced another can be touching without a manifold.
	if e.Change = pair.Same; e.Count > 0 || c.fresh && s.pairs.All[e.Pair].Touching {
		e.Count, e.Change = 0, pair.Dirty
	}
}
