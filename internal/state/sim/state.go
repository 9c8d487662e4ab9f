// Package sim holds the state of a simulation, and the edits that keep its parts consistent:
// adding and removing bodies, pairs and links, waking and sleeping. Package systems steps it.
//
// What a step computes depends on the bodies, pairs, joints and islands, and on the bodies'
// serials. It does not depend on slots, rows, pair numbers, island numbers, the order of any list
// that is not sorted by serial, or the shape of the broad phase's tree.
package sim

import (
	"github.com/archipelago-physics/archipelago/ecs"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/query"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/pbd"
	"github.com/archipelago-physics/archipelago/tasks"
)

// State is one simulation: its tables, and the edits that span them. A stage is handed only the
// tables that it uses. One goroutine uses a State at a time, except for Space.Statics.
type State struct {
	Settings Settings
	Catalog  Catalog
	// Steps counts the finished steps.
	Steps uint64
	// InputsBegun is set once commands have been applied ahead of the next step.
	InputsBegun bool

	Bodies  Bodies
	Space   Space
	Pairs   Pairs
	Links   link.Table
	Islands Islands
	Graph   graph.Graph
	Out     Output
	Editing Editing

	Features Features

	Solver  *pbd.Solver
	Kernels *kernel.Table
	Pool    *tasks.Pool

	scene query.Scene
}

// New returns an empty simulation without features. The settings must have passed their Check.
func New(settings Settings, kernels *kernel.Table, pool *tasks.Pool) *State {
	s := &State{Settings: settings, Catalog: NewCatalog(), Kernels: kernels, Pool: pool}
	s.Bodies = Bodies{Store: ecs.NewStore(&s.Bodies.Table), catalog: &s.Catalog}
	s.Space.bodies = &s.Bodies
	s.scene = query.Scene{Tree: &s.Space.Tree, Grid: &s.Space.Statics.Grid, Source: s}
	s.Pairs = Pairs{bodies: &s.Bodies, links: &s.Links, islands: &s.Islands, out: &s.Out, graph: &s.Graph}
	s.Pairs.describer = s.Pairs.describe
	s.Pairs.Init(pool, &s.Graph.Labels, &s.Bodies.Table)
	s.Islands = Islands{bodies: &s.Bodies, pairs: &s.Pairs, links: &s.Links, out: &s.Out}
	s.Graph = graph.Graph{Bodies: &s.Bodies.Table, Islands: &s.Islands.Set}
	s.Out = Output{Result: &Result{}, bodies: &s.Bodies}
	s.Solver = pbd.NewSolver(&s.Graph, kernels, pool)
	s.Retune()
	return s
}

// Retune passes a change of the settings on to the solver.
func (s *State) Retune() {
	s.Graph.Tuning = s.Settings.tuning()
	s.Graph.Substeps, s.Graph.MaxSubsteps, s.Graph.Iterations = s.Settings.Substeps, s.Settings.MaxSubsteps, s.Settings.Iterations
}
