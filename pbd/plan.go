package pbd

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/assembly"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/island"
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
	// spanLength is how many bodies or edges a worker claims at once.
	spanLength = 8 * lanes
	// spareSpans is a group's room for spans that are not full, of which each colour has one a class.
	spareSpans = 256
)

// plan divides the awake bodies and their edges into groups.
type plan struct {
	groups []group
	// rows, edges, coloured and spans are cut up among the groups.
	rows            []int32
	edges, coloured []edge
	spans           []span
	mechanisms      []graph.Mechanism

	// groupOfIsland holds group numbers from 1, and is all zero between packings.
	groupOfIsland []int32
	// efforts is set for the islands of the linked bodies.
	efforts []effort
	// free, islands and places run parallel to the awake bodies' rows. The last two are set for the linked ones.
	free    []uint8
	islands []int32
	places  []place
	// linked holds the rows that are not known to be free of edges.
	linked          []int32
	movingKinematic group

	// direct has the joints that are not coloured. assemblies is cut up among the groups.
	direct     assembly.Set
	assemblies []*assembly.Assembly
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
	spans           []span
	colours         int
	needs           needs
	edgeCount       int
	assemblies      []*assembly.Assembly
	assemblyCount   int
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

func (p *plan) pack(g *graph.Graph, workers int) {
	p.packBodies(g, workers)
	p.packEdges(g)
	p.packAssemblies(g)
	p.packMechanisms(g)
	g.Shape.Islands, g.Shape.LargestIsland = countIslands(g.Islands, g.Bodies.Of[body.Awake].Identity)
}

func countIslands(islands *island.Set, bodies []body.Identity) (count, largest int) {
	for i := range bodies {
		it := &islands.All[islands.Of(bodies[i].Slot)]
		count, largest = count+it.CountAt(bodies[i].Slot), max(largest, int(it.Size))
	}
	return count, largest
}

// packFree makes groups of the bodies that have no edge, in the order of their rows, and returns
// how many they are. An island is split late, so among fast bodies most of it is such bodies.
func (p *plan) packFree(g *graph.Graph) int {
	awake, slots := len(p.rows), g.Bodies.Slots
	p.free, p.linked = buffer.Extend(p.free[:0], awake), buffer.Resize(p.linked, awake)
	// Where edges abound, the few that would be found do not repay the search.
	if len(g.Edges) < awake {
		for row := range p.free {
			p.free[row] = 1
		}
		for _, e := range g.Edges {
			for _, end := range [...]int32{e.A, e.B} {
				if end != body.World && slots[end].Kind == body.Awake {
					p.free[slots[end].Row] = 0
				}
			}
		}
		for _, m := range g.Mechanisms {
			p.free[slots[m.Body()].Row] = 0
		}
		for _, tie := range g.Ties {
			p.free[slots[tie.B].Row] = 0
		}
	}
	count := 0
	for row, free := range p.free {
		p.rows[count], p.linked[row-count] = int32(row), int32(row)
		count += int(free)
	}
	p.linked = p.linked[:awake-count]
	for rows := range slices.Chunk(p.rows[:count], groupBodies) {
		p.groups = append(p.groups, group{kind: body.Awake, rows: rows, needs: needs{bodies: len(rows)}})
	}
	return count
}

func (p *plan) packBodies(g *graph.Graph, workers int) {
	awake := g.Bodies.Of[body.Awake].Identity
	p.groupOfIsland = buffer.Extend(p.groupOfIsland, len(g.Islands.All))
	p.rows, p.places, p.islands = buffer.Resize(p.rows, len(awake)), buffer.Resize(p.places, len(awake)), buffer.Resize(p.islands, len(awake))
	p.groups = buffer.Reserve(p.groups[:0], len(awake)/groupBodies+len(g.Mechanisms)+workers+body.MaxRefinement+2)
	rest := p.rows[p.packFree(g):]

	// Until an island has a group, its entry counts its linked bodies down from zero.
	for _, row := range p.linked {
		p.islands[row] = g.Islands.Of(awake[row].Slot)
		p.groupOfIsland[p.islands[row]]--
	}
	p.findLevels(g)
	for _, m := range g.Mechanisms {
		p.efforts[g.Islands.Of(m.Body())].mechanisms += m.Effort()
	}
	// filling holds the group that is being filled at each level, counted from 1.
	var filling [body.MaxRefinement + 1]int
	first, full := len(p.groups), groupBodies
	if len(g.Edges)+mechanismEdges*len(g.Mechanisms) >= busyGroup*workers {
		full = min(full, buffer.Blocks(len(p.linked), workers))
	}
	for _, row := range p.linked {
		size := -int(p.groupOfIsland[p.islands[row]])
		if size < 0 {
			continue
		}
		e := &p.efforts[p.islands[row]]
		into := filling[e.level] - 1
		if large := size+e.mechanisms >= largeIsland; large || into < 0 || p.groups[into].needs.bodies+p.groups[into].mechanismEffort >= min(full, max(groupBodies>>e.level, leastRefinedGroup)) {
			into = len(p.groups)
			p.groups = append(p.groups, group{kind: body.Awake, large: large, level: e.level})
			if !large {
				filling[e.level] = into + 1
			}
		}
		p.groups[into].needs.bodies += size
		p.groups[into].mechanismEffort += e.mechanisms
		if least := &p.groups[into].leastRefinable; e.ceiling > 0 && (*least == 0 || e.size < *least) {
			*least = e.size
		}
		p.groupOfIsland[p.islands[row]] = int32(into + 1)
	}

	for i := first; i < len(p.groups); i++ {
		group := &p.groups[i]
		group.rows, rest = rest[:0], rest[group.needs.bodies:]
	}
	for _, row := range p.linked {
		into := p.groupOfIsland[p.islands[row]] - 1
		group := &p.groups[into]
		p.places[row] = place{into, int32(len(group.rows))}
		group.rows = append(group.rows, row)
	}
	for _, row := range p.linked {
		p.groupOfIsland[p.islands[row]] = 0
	}
}

func (p *plan) packEdges(g *graph.Graph) {
	slots := g.Bodies.Slots
	placeOf := func(slot int32) place {
		switch {
		case slot == body.World || slots[slot].Kind == body.Static:
			return place{-1, staticEnd}
		case slots[slot].Kind == body.Kinematic:
			return place{-1, kinematicEnd}
		}
		return p.places[slots[slot].Row]
	}
	for i, e := range g.Edges {
		if p.direct.Takes(i) {
			continue
		}
		end := e.B
		if slots[end].Kind != body.Awake {
			end = e.A
		}
		p.groups[p.places[slots[end].Row].group].edgeCount++
	}

	n := cap(g.Edges)
	p.edges, p.coloured = buffer.Reserve(p.edges[:0], n)[:n], buffer.Reserve(p.coloured[:0], n)[:n]
	p.spans = buffer.Resize(p.spans, n/spanLength+(len(p.groups)+body.MaxRefinement)*spareSpans)
	first, spans := 0, p.spans
	for i := range p.groups {
		group := &p.groups[i]
		end, room := first+group.edgeCount, group.edgeCount/spanLength+spareSpans
		group.edges, group.coloured, group.spans = p.edges[first:first], p.coloured[first:end], spans[:0:room]
		first, spans = end, spans[room:]
	}
	for i, e := range g.Edges {
		if p.direct.Takes(i) {
			continue
		}
		a, b := placeOf(e.A), placeOf(e.B)
		group := &p.groups[max(a.group, b.group)]
		group.edges = append(group.edges, edge{a.index, b.index, int32(i), e.Row})
	}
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
