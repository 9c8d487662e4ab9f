package pbd

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/assembly"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/tasks"
)

const (
	lanes = 8
	// groupBodies is how many bodies of small islands are packed together: enough to fill the
	// lanes of every colour, and few enough to stay in a core's cache.
	groupBodies = 256
	// leastRefinedGroup stands for groupBodies where each body costs many times as much.
	leastRefinedGroup = 64
	// busyGroup is the number of edges that is worth a worker, however few their bodies.
	busyGroup = 64
	// largeIsland is the size from which an island is shared among the workers.
	largeIsland = 640
	// Large islands share a group, and so the workers' meetings, until it has largeGroup bodies, or
	// largeShare for each worker.
	largeGroup, largeShare = 4096, 1024
	// spanLength is how many bodies or edges a worker claims at once.
	spanLength = 8 * lanes
	// spareSpans is a group's room for spans that are not full, of which each colour has one a class.
	spareSpans = 256
)

// plan divides the awake bodies and their edges into groups.
type plan struct {
	graph *graph.Graph
	pool  *tasks.Pool

	groups []group
	// rows, edges, coloured, buckets and spans are cut up among the groups.
	rows, buckets   []int32
	edges, coloured []edge
	spans           []span
	mechanisms      []graph.Mechanism

	// groupOfIsland holds group numbers from 1, and is all zero between packings.
	groupOfIsland []int32
	// efforts is set for the islands of the linked bodies.
	efforts []effort
	// levels, islands and places run parallel to the awake bodies' rows. places is set for the linked ones.
	levels  []uint8
	islands []int32
	places  []place
	// linked holds the rows that are not known to be free of edges.
	linked []int32
	// met lists the islands of the linked bodies, and census sums up each block of rows.
	met    []int32
	census []census
	// large lists the large groups.
	large           []*group
	movingKinematic group

	// direct has the joints that are not coloured. assemblies is cut up among the groups.
	direct     assembly.Set
	assemblies []*assembly.Assembly

	dealer                          dealer
	surveyTask, countTask, dealTask func(worker, block int)
	countBodiesTask, dealBodiesTask func(worker, block int)
}

type place struct{ group, index int32 }

// group is bodies that no edge connects to any other dynamic body.
type group struct {
	kind  body.Kind
	large bool
	// level is that of all its islands. outdated is set once any has chosen another.
	level    uint8
	outdated bool
	// leastRefinable is the size of the smallest island that may be refined, or 0.
	leastRefinable int32
	// rows are the bodies' rows in the archetype.
	rows                            []int32
	mechanisms                      []graph.Mechanism
	mechanismCount, mechanismEffort int
	// edges are in the graph's order. coloured has them by colour and class, and spans cuts that up.
	edges, coloured []edge
	// buckets runs parallel to edges, and holds their colours, and then those with their classes.
	buckets       []int32
	spans         []span
	colours       int
	needs         needs
	assemblies    []*assembly.Assembly
	assemblyCount int
}

// edge is a graph.Edge with its ends numbered within the group.
type edge struct {
	// a and b index the group's bodies, or are staticEnd or kinematicEnd.
	a, b int32
	// index is the edge's place in the graph, and row that of its manifold or joint.
	index, row int32
}

// The ends of an edge that are no bodies of its group.
const (
	staticEnd    = -1 // static, or the world
	kinematicEnd = -2
)

// needs is how much memory a run takes.
type needs struct{ bodies, motions, contactBatches, jointBatches int }

func (n *needs) include(m needs) {
	*n = needs{
		max(n.bodies, m.bodies), max(n.motions, m.motions),
		max(n.contactBatches, m.contactBatches), max(n.jointBatches, m.jointBatches),
	}
}

// roomFor estimates the needs of a group without joints or kinematic neighbours.
func roomFor(bodies, contacts int) needs {
	contacts = max(contacts, 0)
	return needs{bodies: bodies, motions: bodyMotions(bodies) + spareMotions*contacts/spanLength, contactBatches: contacts / lanes}
}

func (p *plan) init(g *graph.Graph, pool *tasks.Pool) {
	p.graph, p.pool = g, pool
	p.surveyTask, p.countTask, p.dealTask = p.surveyBodies, p.countEdges, p.dealEdges
	p.countBodiesTask, p.dealBodiesTask = p.countBodies, p.dealBodies
}

func (p *plan) each(n int, task func(worker, index int)) { p.pool.ForLabelled(p.graph.Labels, n, task) }

func (p *plan) pack() {
	p.packBodies(p.graph)
	p.packEdges(p.graph)
	p.packAssemblies(p.graph)
	p.packMechanisms(p.graph)
}

// kinematic returns the moving kinematic bodies as a group without edges.
func (p *plan) kinematic(bodies *body.Table) *group {
	all := bodies.Of[body.Kinematic].Identity
	rows := buffer.Reserve(p.movingKinematic.rows[:0], len(all))
	for row, identity := range all {
		if bodies.Slots[identity.Slot].Moving {
			rows = append(rows, int32(row))
		}
	}
	p.movingKinematic = group{kind: body.Kinematic, rows: rows, needs: needs{bodies: len(rows), motions: bodyMotions(len(rows))}}
	return &p.movingKinematic
}
