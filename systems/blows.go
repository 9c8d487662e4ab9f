package systems

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/handle"
	"github.com/archipelago-physics/archipelago/internal/base/sieve"
	"github.com/archipelago-physics/archipelago/internal/collide/impact"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/pbd"
	"github.com/archipelago-physics/archipelago/unionfind"
)

// blows resolves the impacts that the solver's passes would get wrong, ahead of them. It
//
//   - finds the contacts that close in this step (blows_find.go), and tries the glancing ones against
//     the true shapes (blows_aim.go);
//   - gathers the bodies that those connect into clusters (blows_gather.go);
//   - hands each cluster to package impact, and moves its bodies once the solver is done (blows_cluster.go).
type blows struct {
	settings *sim.Settings
	catalog  *sim.Catalog
	bodies   *sim.Bodies
	pairs    *sim.Pairs
	islands  *sim.Islands
	links    *link.Table
	graph    *graph.Graph
	out      *sim.Output
	solver   *pbd.Solver
	pool     stagePool

	rules   impact.Rules
	workers []*striker
	// stirs runs parallel to the awake bodies' rows, verdicts to the edges, and found to their blocks.
	stirs    []stir
	verdicts []verdict
	found    []verdict
	// bouncy counts the materials that have restitution, or may be given some.
	materials handle.Table[components.Material]
	bouncy    int

	// struck marks islands, and is all false between steps. clusterOf runs parallel to the awake bodies'
	// rows, and holds the number of a root's cluster from 1.
	struck    []bool
	sets      unionfind.Sets
	clusterOf []int32
	clusters  []cluster
	// nearby lists the edges of the struck islands. members is cut up among the clusters.
	nearby          []nearEdge
	members, missed []member
	// shifts and places run parallel to the awake bodies' rows, and are all zero between steps.
	shifts []shift
	places []int32

	// stirring finds the bodies that are not still, and inStruck the edges of the struck islands.
	stirring, inStruck *sieve.Sieve

	findTask, resolveTask, finishTask func(worker, index int)
}

// member is an edge whose manifold the solver is shown with other gaps.
type member struct {
	edge int32
	// offsets are those to put back.
	offsets [4]float32
	// impulse and approach are what the impacts did: in N·s and m/s.
	impulse, approach float32
	// strain is the λ/m that it will bear if what it stopped comes to rest on it.
	strain float32
	// force and torque are the impulses that they gave a joint's B.
	force, torque geom.Vec3
}

const (
	// visitsPerSubstep bounds the work on a cluster, for each substep that an island may take, and
	// for leastSubsteps in any case.
	visitsPerSubstep, leastSubsteps = 512, 8
	clusterBlock                    = 16
)

func newBlows(s *sim.State) *blows {
	b := &blows{settings: &s.Settings, catalog: &s.Catalog, bodies: &s.Bodies, pairs: &s.Pairs, islands: &s.Islands, links: &s.Links, graph: &s.Graph, out: &s.Out, solver: s.Solver, pool: poolOf(s)}
	for range s.Pool.Workers() {
		w := &striker{blows: b}
		w.probe.Reserve()
		w.reserve(1, 1)
		b.workers = append(b.workers, w)
	}
	b.stirring, b.inStruck = b.pool.sieve(b.setStirs), b.pool.sieve(b.findInStruck)
	b.findTask = func(worker, block int) { b.workers[worker].find(block) }
	eachCluster := func(do func(*striker, *cluster)) func(worker, block int) {
		return func(worker, block int) {
			first, end := buffer.Block(len(b.clusters), clusterBlock, block)
			for i := first; i < end; i++ {
				do(b.workers[worker], &b.clusters[i])
			}
		}
	}
	b.resolveTask, b.finishTask = eachCluster((*striker).resolveCluster), eachCluster((*striker).finishCluster)
	return b
}

// resolve changes the velocities of the bodies that are struck in this step.
func (s *blows) resolve() {
	s.reserve()
	s.rules = impact.Rules{
		Step: float64(s.settings.Step()), Lag: float64(s.graph.Tuning.Substep) / 2,
		MinBlow: sim.MinBlow, MinBounce: sim.MinBounce, Visits: visitsPerSubstep * max(s.settings.MaxSubsteps, leastSubsteps),
	}
	s.countBouncy()
	if len(s.graph.Edges) == len(s.links.Active) || !s.findStirring() {
		return
	}
	s.pool.each(len(s.found), s.findTask)
	if s.markIslands() {
		s.connect()
		s.findClusters()
		s.fillClusters()
		s.pool.each(buffer.Blocks(len(s.clusters), clusterBlock), s.resolveTask)
		s.brace()
	}
	for _, w := range s.workers {
		s.out.Stats.Impacts, w.impacts = s.out.Stats.Impacts+w.impacts, 0
	}
}

// brace readies the islands for the weights that have landed on them.
func (s *blows) brace() {
	for i := range s.clusters {
		for j := range s.clusters[i].members {
			if m := &s.clusters[i].members[j]; m.strain > 0 && s.clusters[i].verdict&crushes != 0 {
				s.solver.Brace(s.graph.Edges[m.edge].B, m.strain)
			}
		}
	}
}

// finish follows the solver.
func (s *blows) finish() {
	for i := range s.missed {
		s.restore(&s.missed[i])
	}
	if len(s.clusters) > 0 {
		s.pool.each(buffer.Blocks(len(s.clusters), clusterBlock), s.finishTask)
	}
}

// reserve empties the lists. The first blow may come late, when the step is warm, so room is made now.
func (s *blows) reserve() {
	awake, edges := len(s.bodies.Of[body.Awake].Identity), len(s.graph.Edges)
	room := cap(s.graph.Edges)
	s.stirs, s.verdicts = buffer.Resize(s.stirs, awake), buffer.Reserve(s.verdicts[:0], room)[:edges]
	s.stirring.Reserve(awake)
	s.inStruck.Reserve(room)
	s.found = buffer.Reserve(s.found[:0], room/edgeBlock+1)[:buffer.Blocks(edges, edgeBlock)]
	s.struck, s.clusterOf = buffer.Extend(s.struck, len(s.islands.All)), buffer.Extend(s.clusterOf, awake)
	s.shifts, s.places = buffer.Extend(s.shifts, awake), buffer.Extend(s.places, awake)
	if s.sets.Len() < awake {
		s.sets.Reset(cap(s.stirs))
	}
	s.clusters, s.nearby = buffer.Reserve(s.clusters[:0], 1), buffer.Reserve(s.nearby[:0], room)
	s.members, s.missed = buffer.Reserve(s.members[:0], 1), buffer.Reserve(s.missed[:0], 1)
}
