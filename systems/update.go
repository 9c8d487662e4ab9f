package systems

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/body"
	"github.com/archipelago-physics/archipelago/internal/buffer"
	"github.com/archipelago-physics/archipelago/internal/kernel"
	"github.com/archipelago-physics/archipelago/internal/sim"
	"github.com/archipelago-physics/archipelago/unionfind"
)

// update draws the consequences of the solve: events, fat bounds, split islands and sleep.
type update struct {
	*sim.State
	graph *constraintGraph

	// columns is the archetype whose bounds are being refreshed. renewed has a word for each
	// block of its rows.
	columns *body.Columns
	renewed []uint64
	batches [][boundsBlock / 8]kernel.BoundsBatch
	task    func(worker, block int)

	// drowsy counts each island's drowsy bodies, and splitting marks islands. Both are all zero
	// between steps.
	drowsy    []int32
	splitting []bool
	sets      unionfind.Sets
	slots     []int32
}

const boundsBlock = 64

func newUpdate(s *sim.State, graph *constraintGraph) *update {
	u := &update{State: s, graph: graph, batches: make([][boundsBlock / 8]kernel.BoundsBatch, s.Pool.Workers())}
	u.task = u.refreshBlock
	return u
}

func (s *update) update() {
	s.reportJoints()
	s.refreshBounds(body.Awake)
	s.refreshBounds(body.Kinematic)
	broke := s.raiseEvents()
	s.splitIslands(broke)
	if s.Settings.Sleep {
		s.sleep()
	}
	if s.MayBeIdle {
		s.Pairs.Unlist(s.IsIdle)
		s.MayBeIdle = false
	}
}

func (s *update) refreshBounds(kind body.Kind) {
	c := &s.Bodies.Of[kind]
	s.columns, s.renewed = c, buffer.Resize(s.renewed, buffer.Blocks(len(c.Identity), boundsBlock))
	parallel(s.State, len(s.renewed), s.task)
	for block, renewed := range s.renewed {
		for ; renewed != 0; renewed &= renewed - 1 {
			row := block*boundsBlock + bits.TrailingZeros64(renewed)
			s.Tree.Set(c.Identity[row].Slot, geom.AABB{Min: c.Fat[row].Min, Max: c.Fat[row].Max})
			s.Search(c.Identity[row].Slot)
		}
	}
}

func (s *update) refreshBlock(worker, block int) {
	c := s.columns
	first, end := buffer.Block(len(c.Identity), boundsBlock, block)
	batches := s.batches[worker][:buffer.Blocks(end-first, 8)]
	// Unused lanes repeat the last body, and so write what it does.
	for i := range 8 * len(batches) {
		b, row := &batches[i/8], min(first+i, end-1)
		b.Pose[i%8], b.Velocity[i%8], b.Extent[i%8], b.Fat[i%8] = &c.Pose[row], &c.Velocity[row], &c.Extent[row], &c.Fat[row]
	}
	s.Kernels.RefreshBounds(batches, &s.Graph.Tuning)
	var renewed uint64
	for i := range batches {
		renewed |= uint64(batches[i].Renewed) << (8 * i)
	}
	s.renewed[block] = renewed & (1<<(end-first) - 1)
}
