package systems

import (
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/handle"
	"github.com/archipelago-physics/archipelago/internal/collide/impact"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/unionfind"
)

// blows resolves the impacts that the solver's passes would get wrong, ahead of them. It
//
//   - finds the contacts that close in this step (blows_find.go), and tries the glancing ones against
//     the true shapes (blows_aim.go);
//   - gathers the bodies that those connect into clusters, here;
//   - hands each cluster to package impact, and moves its bodies once the solver is done (blows_cluster.go).
type blows struct {
	settings *sim.Settings
	catalog  *sim.Catalog
	bodies   *sim.Bodies
	islands  *sim.Islands
	graph    *graph.Graph
	out      *sim.Output
	pool     stagePool

	rules   impact.Rules
	workers []*striker
	// stirs runs parallel to the awake bodies' rows, verdicts to the edges, and found to their blocks.
	stirs    []stir
	verdicts []verdict
	found    []verdict
	// bouncy counts the materials that have restitution.
	materials handle.Table[components.Material]
	bouncy    int

	// struck marks islands, and is all false between steps. clusterOf runs parallel to the awake bodies'
	// rows, and holds the number of a root's cluster from 1.
	struck    []bool
	sets      unionfind.Sets
	clusterOf []int32
	clusters  []cluster
	// nearby lists the edges of the struck islands. members is cut up among the clusters.
	nearby          []int32
	members, missed []member
	// shifts and places run parallel to the awake bodies' rows, and are all zero between steps.
	shifts []shift
	places []int32

	findTask, resolveTask, finishTask func(worker, index int)
}

// cluster is the edges that connect some bodies, in the graph's order.
type cluster struct {
	members       []member
	edges, bodies int
	verdict       verdict
	jointed       bool
}

// member is an edge whose manifold the solver is shown with other gaps.
type member struct {
	edge int32
	// offsets are those to put back.
	offsets [4]float32
	// impulse and approach are what the impacts did: in N·s and m/s.
	impulse, approach float32
	// force and torque are the impulses that they gave a joint's B.
	force, torque geom.Vec3
}

const (
	// mostStruck is the most bodies that a blow is followed through. In a larger heap, each bounce is
	// resolved by itself, and the rest is left to the solver.
	mostStruck = 128
	// visitsPerSubstep bounds the work on a cluster, for each substep that an island may take.
	visitsPerSubstep = 512
	clusterBlock     = 16
)

func newBlows(s *sim.State) *blows {
	b := &blows{settings: &s.Settings, catalog: &s.Catalog, bodies: &s.Bodies, islands: &s.Islands, graph: &s.Graph, out: &s.Out, pool: poolOf(s)}
	for range s.Pool.Workers() {
		b.workers = append(b.workers, &striker{blows: b})
	}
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
		MinBlow: sim.MinBlow, MinBounce: sim.MinBounce, Visits: visitsPerSubstep * 128,
	}
	s.countBouncy()
	if len(s.graph.Edges) == 0 || !s.findStirring() {
		return
	}
	s.pool.each(len(s.found), s.findTask)
	if s.markIslands() {
		s.connect()
		s.fillClusters()
		s.pool.each(buffer.Blocks(len(s.clusters), clusterBlock), s.resolveTask)
	}
	for _, w := range s.workers {
		s.out.Stats.Impacts, w.impacts = s.out.Stats.Impacts+w.impacts, 0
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
	s.found = buffer.Reserve(s.found[:0], room/edgeBlock+1)[:buffer.Blocks(edges, edgeBlock)]
	s.struck, s.clusterOf = buffer.Extend(s.struck, len(s.islands.All)), buffer.Extend(s.clusterOf, awake)
	s.shifts, s.places = buffer.Extend(s.shifts, awake), buffer.Extend(s.places, awake)
	if s.sets.Len() < awake {
		s.sets.Reset(cap(s.stirs))
	}
	s.clusters, s.nearby = buffer.Reserve(s.clusters[:0], 1), buffer.Reserve(s.nearby[:0], room)
	s.members, s.missed = buffer.Reserve(s.members[:0], 1), buffer.Reserve(s.missed[:0], 1)
}

// rowOf returns the row of an edge's awake body, or of one of the two.
func (s *blows) rowOf(e *graph.Edge) int32 {
	if at := &s.bodies.Slots[e.B]; at.Kind == body.Awake {
		return at.Row
	}
	return s.bodies.Slots[e.A].Row
}

func (s *blows) islandOf(e *graph.Edge) int32 {
	if s.bodies.Slots[e.B].Kind == body.Awake {
		return s.islands.Of(e.B)
	}
	return s.islands.Of(e.A)
}

// markIslands hides the near misses from the solver, and reports whether any island is struck.
func (s *blows) markIslands() (some bool) {
	for block, found := range s.found {
		first, end := buffer.Block(len(s.verdicts), edgeBlock, block)
		for i := first; i < end && found != 0; i++ {
			switch v := s.verdicts[i]; {
			case v == misses:
				s.missed = append(s.missed, s.save(int32(i)))
				hide(&s.graph.Manifolds[s.graph.Edges[i].Row])
			case v != 0:
				s.struck[s.islandOf(&s.graph.Edges[i])], some = true, true
			}
		}
	}
	return some
}

// connect finds the true parts of the struck islands, which may be long overdue for a split.
func (s *blows) connect() {
	s.sets.Reset(len(s.stirs))
	for i := range s.graph.Edges {
		if e := &s.graph.Edges[i]; s.verdicts[i] != misses && s.struck[s.islandOf(e)] {
			s.nearby = append(s.nearby, int32(i))
			if s.bodies.IsAwake(e.A) && s.bodies.IsAwake(e.B) {
				s.sets.Union(s.bodies.Slots[e.A].Row, s.bodies.Slots[e.B].Row)
			}
		}
	}
	clear(s.struck)
}

// fillClusters makes a cluster of each part that has a struck edge.
func (s *blows) fillClusters() {
	rootOf := func(edge int32) int32 { return s.sets.Find(s.rowOf(&s.graph.Edges[edge])) }
	for _, edge := range s.nearby {
		if s.verdicts[edge] == 0 {
			continue
		}
		root := rootOf(edge)
		if s.clusterOf[root] == 0 {
			s.clusters = append(s.clusters, cluster{bodies: s.sets.Size(root)})
			s.clusterOf[root] = int32(len(s.clusters))
		}
		s.clusters[s.clusterOf[root]-1].verdict |= s.verdicts[edge]
	}
	s.nearby = slices.DeleteFunc(s.nearby, func(edge int32) bool {
		number := s.clusterOf[rootOf(edge)]
		if number == 0 || s.clusters[number-1].bodies > mostStruck && s.verdicts[edge]&bounces == 0 {
			return true
		}
		s.clusters[number-1].edges++
		return false
	})
	s.members = buffer.Resize(s.members, len(s.nearby))
	rest := s.members
	for i := range s.clusters {
		c := &s.clusters[i]
		c.members, rest = rest[:0], rest[c.edges:]
	}
	for _, edge := range s.nearby {
		c := &s.clusters[s.clusterOf[rootOf(edge)]-1]
		c.members, c.jointed = append(c.members, s.save(edge)), c.jointed || s.graph.Edges[edge].Class.IsJoint()
	}
	clear(s.clusterOf)

	s.clusters = slices.DeleteFunc(s.clusters, func(c cluster) bool { return !c.needsResolving() })
	var bodies, edges int
	for i := range s.clusters {
		if c := &s.clusters[i]; c.bodies <= mostStruck {
			bodies, edges = max(bodies, c.bodies), max(edges, c.edges)
		}
	}
	for _, w := range s.workers {
		w.reserve(bodies, edges)
	}
}

// needsResolving reports whether the solver would go wrong. It stops one body against another well
// enough, and joints take the worst out of a blow among like masses.
func (c *cluster) needsResolving() bool {
	switch {
	case c.verdict&bounces != 0:
		return true
	case c.bodies > mostStruck:
		return false
	case c.jointed:
		return c.verdict&crushes != 0
	}
	return c.verdict&glances != 0 || c.bodies > 1 && c.edges > 1
}
