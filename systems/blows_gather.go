package systems

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// cluster is the edges that connect some bodies, in the graph's order.
type cluster struct {
	members []member
	// restless counts the contacts between two dynamic bodies that move against each other.
	bodies, edges, restless int
	verdict                 verdict
	jointed                 bool
	// whole is set if it is resolved as one. Otherwise it has only the contacts that bounce, each by itself.
	whole bool
}

// A blow is followed through up to mostStruck bodies, if they lie in order: a stack, a rack, a cradle. In
// a heap that is already tumbling, the exact answer would cost much and look no different.
const (
	mostStruck, mostRestless = 128, 2
	// So few bodies are followed in any case.
	fewStruck, fewRinging = 3, 16
	// restlessSpeed is in m/s.
	restlessSpeed = 0.1
)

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
			switch s.verdicts[i] {
			case 0:
			case misses:
				s.missed = append(s.missed, s.save(int32(i)))
				hide(&s.graph.Manifolds[s.graph.Edges[i].Row])
			default:
				s.struck[s.islandOf(&s.graph.Edges[i])], some = true, true
			}
		}
	}
	return some
}

// connect finds the true parts of the struck islands, which may be long overdue for a split.
func (s *blows) connect() {
	s.sets.Reset(len(s.stirs))
	s.inStruck.Run(len(s.graph.Edges))
	for i := range s.inStruck.Passed {
		e := &s.graph.Edges[i]
		s.nearby = append(s.nearby, nearEdge{int32(i), s.rowOf(e)})
		if s.bodies.IsAwake(e.A) && s.bodies.IsAwake(e.B) {
			s.sets.Union(s.bodies.Slots[e.A].Row, s.bodies.Slots[e.B].Row)
		}
	}
	clear(s.struck)
}

func (s *blows) findInStruck(first, end int) (found uint64) {
	for i := first; i < end; i++ {
		if s.verdicts[i] != misses && s.struck[s.islandOf(&s.graph.Edges[i])] {
			found |= 1 << (i - first)
		}
	}
	return found
}

// nearEdge is an edge of a struck island, and a row of its part: from findClusters on, the root.
type nearEdge struct{ edge, row int32 }

// findClusters makes a cluster of each part that has a struck edge, and keeps only their edges.
func (s *blows) findClusters() {
	for i := range s.nearby {
		edge, root := s.nearby[i].edge, s.sets.Find(s.nearby[i].row)
		if s.nearby[i].row = root; s.verdicts[edge] == 0 {
			continue
		}
		if s.clusterOf[root] == 0 {
			s.clusters = append(s.clusters, cluster{bodies: s.sets.Size(root)})
			s.clusterOf[root] = int32(len(s.clusters))
		}
		s.clusters[s.clusterOf[root]-1].verdict |= s.verdicts[edge]
	}
	s.nearby = slices.DeleteFunc(s.nearby, func(near nearEdge) bool {
		number := s.clusterOf[near.row]
		if number == 0 {
			return true
		}
		c, e := &s.clusters[number-1], &s.graph.Edges[near.edge]
		if c.bodies > mostStruck {
			return s.verdicts[near.edge]&bounces == 0
		}
		if c.edges++; e.Class.IsJoint() {
			c.jointed = true
		} else if c.restless <= mostRestless && s.isRestless(e) {
			c.restless++
		}
		return false
	})
	for i := range s.clusters {
		s.clusters[i].whole = s.clusters[i].isWorthIt()
	}
}

func (s *blows) isRestless(e *graph.Edge) bool {
	if !s.bodies.IsAwake(e.A) {
		return false
	}
	velocities, slots := s.bodies.Of[body.Awake].Velocity, s.bodies.Slots
	return velocities[slots[e.A].Row].Linear.Sub(velocities[slots[e.B].Row].Linear).LengthSq() > restlessSpeed*restlessSpeed
}

// isWorthIt reports whether to resolve a cluster as one. The solver stops one body against another well
// enough, and joints take the worst out of a blow among like masses.
func (c *cluster) isWorthIt() bool {
	switch {
	case c.bodies > mostStruck:
		return false
	case c.verdict&crushes != 0:
		return c.edges > 1 || c.verdict&(bounces|glances) != 0
	case c.verdict&rings != 0 && c.bodies <= fewRinging:
		return true
	case c.bodies > fewStruck && c.restless > mostRestless:
		return false
	case c.verdict&bounces != 0:
		return true
	}
	return !c.jointed && (c.verdict&glances != 0 || c.bodies > 1 && c.edges > 1)
}

// fillClusters gives each cluster its members.
func (s *blows) fillClusters() {
	var bodies, edges int
	for i := range s.clusters {
		c := &s.clusters[i]
		if c.whole {
			bodies, edges = max(bodies, c.bodies), max(edges, c.edges)
		}
		c.edges = 0
	}
	for _, w := range s.workers {
		w.reserve(bodies, edges)
	}
	s.nearby = slices.DeleteFunc(s.nearby, func(near nearEdge) bool {
		c := &s.clusters[s.clusterOf[near.row]-1]
		if !c.whole && s.verdicts[near.edge]&bounces == 0 {
			return true
		}
		c.edges++
		return false
	})
	s.members = buffer.Resize(s.members, len(s.nearby))
	rest := s.members
	for i := range s.clusters {
		c := &s.clusters[i]
		c.members, rest = rest[:0], rest[c.edges:]
	}
	for _, near := range s.nearby {
		c := &s.clusters[s.clusterOf[near.row]-1]
		c.members = append(c.members, s.save(near.edge))
	}
	clear(s.clusterOf)
}
