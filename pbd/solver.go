package pbd

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/tasks"
)

// Solver holds the memory that solving reuses. None of it carries over into a later result.
type Solver struct {
	graph    *graph.Graph
	kernels  *kernel.Table
	contacts [graph.Pivot]contactKernels
	joints   [graph.Classes - graph.Pivot]jointKernels
	pool     *tasks.Pool

	plan plan
	// outdated is set once an island has chosen another level than the plan gives it.
	outdated bool
	workers  []*worker
	// shared is the run that all workers join.
	shared *run
	sorter *sorter

	// The tasks are bound once, since a method value allocates.
	colourTask, colourLargeTask, solveTask func(worker, index int)
	indexOf                                func(row int32) int32
}

// NewSolver returns a solver for a graph.
func NewSolver(g *graph.Graph, kernels *kernel.Table, pool *tasks.Pool) *Solver {
	s := &Solver{graph: g, kernels: kernels, pool: pool}
	s.bindKernels()
	s.plan.init(g, pool)
	s.shared, s.sorter = newRun(s, nil), newSorter(g)
	for range pool.Workers() {
		s.workers = append(s.workers, newWorker(s))
	}
	s.colourTask = func(worker, index int) {
		if w, group := s.workers[worker], &s.plan.groups[index]; !group.large {
			w.assign(group)
			w.sorter.sort(group, nil)
		}
	}
	s.colourLargeTask = func(worker, index int) { s.workers[worker].assign(s.plan.large[index]) }
	s.indexOf = func(row int32) int32 { return s.plan.places[row].index }
	s.solveTask = func(worker, index int) {
		if group := &s.plan.groups[index]; !group.large {
			s.workers[worker].own.solve(group)
		}
	}
	return s
}

// Plan packs and colours the graph, if it has changed.
func (s *Solver) Plan() {
	g := s.graph
	if rebuilt := s.plan.direct.Choose(g); rebuilt || g.Dirty || s.outdated {
		s.replan()
	}
}

func (s *Solver) replan() {
	g := s.graph
	g.Dirty, s.outdated = false, false
	awake := len(g.Bodies.Of[body.Awake].Identity)
	g.Outcomes = buffer.Reserve(g.Outcomes[:0], cap(g.Edges))[:len(g.Edges)]
	g.TravelRatio, g.CanSleep = buffer.Resize(g.TravelRatio, awake), buffer.Resize(g.CanSleep, awake)

	s.plan.pack()
	for _, w := range s.workers {
		w.used = buffer.Reserve(w.used[:0], awake)
		w.sorter.reserve(0, usualBuckets, 1)
	}
	s.pool.ForLabelled(g.Labels, len(s.plan.groups), s.colourTask)
	s.pool.ForLabelled(g.Labels, len(s.plan.large), s.colourLargeTask)
	s.sorter.reserve(cap(g.Edges), usualBuckets, mostBlocks)
	for _, group := range s.plan.large {
		s.sorter.sort(group, s.pool)
	}

	// Any worker may get any group, so all make room now rather than in some later step.
	var small, large needs
	g.Shape.Colours, g.Shape.Batches, g.Shape.Refined, g.Shape.Substeps = 0, 0, 0, g.Substeps
	for i := range s.plan.groups {
		group := &s.plan.groups[i]
		if group.large {
			large.include(group.needs)
		} else {
			small.include(group.needs)
		}
		if group.level > 0 {
			g.Shape.Refined, g.Shape.Substeps = g.Shape.Refined+len(group.rows), max(g.Shape.Substeps, g.Substeps<<group.level)
		}
		g.Shape.Colours = max(g.Shape.Colours, group.colours)
		g.Shape.Batches += group.needs.contactBatches + group.needs.jointBatches
	}
	// Islands grow as bodies land. The room for edges follows the pairs, which come before the touch.
	contacts := cap(g.Edges) - len(g.Joints)
	if large.bodies > 0 {
		large.include(roomFor(awake, contacts))
	}
	if small.bodies > 0 {
		const most, contactsPerBody = groupBodies + largeIsland, 3
		small.include(roomFor(min(awake, most), min(contacts, contactsPerBody*most)))
	}
	s.shared.reserve(large)
	for _, w := range s.workers {
		w.own.reserve(small)
	}
}

// Solve takes the awake bodies, and then the moving kinematic ones, through one step.
func (s *Solver) Solve() {
	if s.outdated {
		s.replan()
	}
	clear(s.graph.Outcomes)
	s.pool.ForLabelled(s.graph.Labels, len(s.plan.groups), s.solveTask)
	for i := range s.plan.groups {
		group := &s.plan.groups[i]
		if s.outdated = s.outdated || group.outdated; group.large {
			s.shared.solve(group)
		}
	}
	kinematic := s.plan.kinematic(s.graph.Bodies)
	s.shared.reserve(kinematic.needs)
	s.shared.solve(kinematic)
}
