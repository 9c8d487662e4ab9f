package systems

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/buffer"
	"github.com/archipelago-physics/archipelago/internal/kernel"
	"github.com/archipelago-physics/archipelago/internal/manifold"
	"github.com/archipelago-physics/archipelago/internal/pair"
	"github.com/archipelago-physics/archipelago/internal/probe"
	"github.com/archipelago-physics/archipelago/internal/sim"
)

// narrowPhase keeps the active pairs' manifolds current. A kernel finds the pairs that have moved
// beyond their budget, and only those go through collision detection. The idea of keeping
// manifolds is Erin Catto's contact recycling, in Box3D.
type narrowPhase struct {
	*sim.State
	workers []*collider
	// changed has a word for each block of the active list, and a bit for each entry with a Change.
	changed []uint64
	task    func(worker, block int)
}

const pairBlock = 64

// collider is one worker's memory.
type collider struct {
	batches   [pairBlock / 8]kernel.KeepBatch
	workspace manifold.Workspace
	probe     probe.Workspace
	input     manifold.Input
	result    manifold.Result
	normals   [manifold.MaxManifolds]geom.Vec3
	old       [manifold.MaxManifolds]kernel.Manifold
	rebuilt   int
}

func newNarrowPhase(s *sim.State) *narrowPhase {
	n := &narrowPhase{State: s}
	for range s.Pool.Workers() {
		n.workers = append(n.workers, &collider{})
	}
	n.task = func(worker, block int) {
		first, end := buffer.Block(len(s.Pairs.Active), pairBlock, block)
		n.changed[block] = n.collide(n.workers[worker], s.Pairs.Active[first:end])
	}
	return n
}

func (s *narrowPhase) update() {
	s.changed = buffer.Reserve(s.changed[:0], cap(s.Pairs.Active)/pairBlock+1)[:buffer.Blocks(len(s.Pairs.Active), pairBlock)]
	parallel(s.State, len(s.changed), s.task)
	for _, w := range s.workers {
		s.Out.Stats.Rebuilt += w.rebuilt
		w.rebuilt = 0
	}
}

func (s *narrowPhase) collide(w *collider, entries []pair.Entry) (changed uint64) {
	batches := w.batches[:buffer.Blocks(len(entries), 8)]
	for i := range 8 * len(batches) {
		e, batch := &entries[min(i, len(entries)-1)], &batches[i/8]
		batch.Keep[i%8], batch.PoseA[i%8], batch.PoseB[i%8] = &s.Pairs.Keep[e.Pair], s.Bodies.Pose(e.A), s.Bodies.Pose(e.B)
	}
	s.Kernels.FindStalePairs(batches)
	var stale uint64
	for i := range batches {
		stale |= uint64(batches[i].Stale) << (8 * i)
	}
	for stale &= 1<<len(entries) - 1; stale != 0; stale &= stale - 1 {
		i := bits.TrailingZeros64(stale)
		e := &entries[i]
		if e.Change = s.rebuild(w, e, batches[i/8].PoseA[i%8], batches[i/8].PoseB[i%8]); e.Change != pair.Same {
			changed |= 1 << i
		}
	}
	return changed
}

// rebuild runs collision detection on a pair. It leaves the new count and classes in the entry
// and the old ones in the pair, for the constraint graph to compare.
func (s *narrowPhase) rebuild(w *collider, e *pair.Entry, a, b *kernel.Pose) pair.Change {
	if !s.Bodies.FatBounds(e.A).Overlaps(s.Bodies.FatBounds(e.B)) {
		return pair.Parted
	}
	w.rebuilt++
	p, keep := &s.Pairs.All[e.Pair], &s.Pairs.Keep[e.Pair]
	c := contactFrame{a: a, b: b, colliderA: s.Bodies.Collider(e.A), colliderB: s.Bodies.Collider(e.B)}
	c.shapeA, c.shapeB = s.Catalog.Shapes[c.colliderA.Shape], s.Catalog.Shapes[c.colliderB.Shape]
	c.centerA = sim.CenterOf(c.shapeA)
	c.relative = geom.Pose{Position: a.Position, Rotation: a.Rotation}.Relative(geom.Pose{Position: b.Position, Rotation: b.Rotation})
	*keep = kernel.Keep{Position: c.relative.Position, Rotation: c.relative.Rotation}
	pose := sim.ShapePose(&kernel.Pose{Position: c.relative.Position.Add(c.centerA), Rotation: c.relative.Rotation}, c.shapeB)

	if p.Sensor {
		if _, overlaps := w.probe.Overlap(c.shapeA, c.shapeB, pose); overlaps != p.Touching {
			return pair.Rewired
		}
		return pair.Same
	}

	old := w.old[:copy(w.old[:], s.Pairs.ManifoldsOf(p))]
	for i := range old {
		w.normals[i] = old[i].Normal
	}
	c.dynamicA = s.Bodies.Slots[e.A].Kind.Dynamic()
	w.input = manifold.Input{A: c.shapeA, B: c.shapeB, Pose: pose, Margin: sim.Margin, Seams: !c.dynamicA, Previous: w.normals[:len(old)]}
	w.workspace.Collide(&w.input, &p.Cache, &w.result)
	found := w.result.Manifolds[:min(w.result.Count, int(p.Room))]
	keep.Budget = c.budget(found, w.result.Gap)

	e.Count, e.Classes = uint8(len(found)), 0
	for i := range found {
		m := &s.Pairs.Manifolds[int(p.First)+i]
		c.store(m, &found[i], p.Touching)
		old = inherit(m, old, c.shapeB.InnerRadius())
		e.Classes |= pair.Classes(s.combineMaterials(m, &c, &found[i])) << (2 * i)
	}
	if e.Count != p.Count || e.Classes != p.Classes || e.Count == 0 && p.Touching {
		return pair.Rewired
	}
	return pair.Same
}
