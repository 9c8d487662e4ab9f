package pbd

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

const surveyBlock = 1024

// census sums up a block of rows. heads has a bit for one body of each island, and levelled for
// each body whose level is not 0.
type census struct {
	islands, largest int
	heads, levelled  [surveyBlock / 64]uint64
}

func (p *plan) packBodies(g *graph.Graph) {
	awake := len(g.Bodies.Of[body.Awake].Identity)
	p.groupOfIsland, p.efforts = buffer.Extend(p.groupOfIsland, len(g.Islands.All)), buffer.Extend(p.efforts, len(g.Islands.All))
	p.rows, p.places, p.islands = buffer.Resize(p.rows, awake), buffer.Resize(p.places, awake), buffer.Resize(p.islands, awake)
	p.levels, p.census = buffer.Resize(p.levels, awake), buffer.Resize(p.census, buffer.Blocks(awake, surveyBlock))
	p.groups = buffer.Reserve(p.groups[:0], awake/groupBodies+len(g.Mechanisms)+p.pool.Workers()+body.MaxRefinement+2)

	p.each(len(p.census), p.surveyTask)
	g.Shape.Islands, g.Shape.LargestIsland = 0, 0
	for i := range p.census {
		c := &p.census[i]
		g.Shape.Islands, g.Shape.LargestIsland = g.Shape.Islands+c.islands, max(g.Shape.LargestIsland, c.largest)
	}

	rest := p.rows[p.packFree(g):]
	first := len(p.groups)
	p.meetIslands()
	p.findLevels(g)
	for _, m := range g.Mechanisms {
		p.efforts[g.Islands.Of(m.Body())].mechanisms += m.Effort()
	}
	p.groupIslands(g)
	d := &p.dealer
	d.reserve(cap(g.Edges), 2*awake/leastRefinedGroup+len(g.Mechanisms)+p.pool.Workers()+line, mostBlocks)
	d.begin(len(p.linked), len(p.groups), mostBlocks)
	p.each(d.blocks, p.countBodiesTask)
	d.sum()
	for i := first; i < len(p.groups); i++ {
		p.groups[i].rows = rest[int(d.ends[i])-p.groups[i].needs.bodies : d.ends[i]]
	}
	p.each(d.blocks, p.dealBodiesTask)
	for _, id := range p.met {
		p.groupOfIsland[id] = 0
	}
}

// surveyBodies looks up the islands and the levels of a block of rows.
func (p *plan) surveyBodies(_, block int) {
	g, c := p.graph, census{}
	awake := g.Bodies.Of[body.Awake].Identity
	first, end := buffer.Block(len(awake), surveyBlock, block)
	for row := first; row < end; row++ {
		slot := awake[row].Slot
		id, level := g.Islands.Of(slot), &g.Bodies.Slots[slot].Refinement
		it := &g.Islands.All[id]
		head, word := it.CountAt(slot), (row-first)/64
		c.islands, c.largest = c.islands+head, max(c.largest, int(it.Size))
		c.heads[word] |= uint64(head) << (row % 64)
		c.levelled[word] |= uint64(min(*level, 1)) << (row % 64)
		if p.islands[row], p.levels[row] = id, *level; *level == body.Unmeasured {
			*level = 0
		}
	}
	p.census[block] = c
}

// meetIslands lists the islands of the linked bodies. Until an island has a group, its entry counts those.
func (p *plan) meetIslands() {
	p.met = buffer.Reserve(p.met[:0], len(p.rows))
	if len(p.linked) < len(p.rows) {
		for _, row := range p.linked {
			p.meet(p.islands[row], 1)
			p.noteLevel(int(row))
		}
		return
	}
	// With all bodies linked, the islands know their sizes.
	for block := range p.census {
		for row := range rowsOf(block, &p.census[block].heads) {
			p.meet(p.islands[row], p.graph.Islands.All[p.islands[row]].Size)
		}
	}
	for block := range p.census {
		for row := range rowsOf(block, &p.census[block].levelled) {
			p.noteLevel(row)
		}
	}
}

func rowsOf(block int, words *[surveyBlock / 64]uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range words {
			for ; word != 0; word &= word - 1 {
				if !yield(block*surveyBlock + 64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

func (p *plan) meet(id, bodies int32) {
	if p.groupOfIsland[id] += bodies; p.groupOfIsland[id] == bodies {
		p.met, p.efforts[id] = append(p.met, id), effort{}
	}
}

func (p *plan) noteLevel(row int) {
	switch e, level := &p.efforts[p.islands[row]], p.levels[row]; level {
	case 0:
	case body.Unmeasured:
		e.level = trialLevel
	default:
		e.settled = max(e.settled, level)
	}
}

func (p *plan) countBodies(_, block int) {
	first, end, counts := p.dealer.block(block)
	clear(counts)
	for _, row := range p.linked[first:end] {
		counts[p.groupOfIsland[p.islands[row]]-1]++
	}
}

func (p *plan) dealBodies(_, block int) {
	first, end, next := p.dealer.block(block)
	for _, row := range p.linked[first:end] {
		into := p.groupOfIsland[p.islands[row]] - 1
		rows := p.groups[into].rows
		index := next[into] - (p.dealer.ends[into] - int32(len(rows)))
		rows[index], p.places[row] = row, place{into, index}
		next[into]++
	}
}

func (p *plan) groupIslands(g *graph.Graph) {
	// filling holds the group that is being filled at each level, and fillingLarge that of large islands, counted from 1.
	var filling [body.MaxRefinement + 1]int
	var fillingLarge int
	workers, full := p.pool.Workers(), groupBodies
	if len(g.Edges)+mechanismEdges*len(g.Mechanisms) >= busyGroup*workers {
		full = min(full, buffer.Blocks(len(p.linked), workers))
	}
	for _, id := range p.met {
		size, e := int(p.groupOfIsland[id]), &p.efforts[id]
		open, room := &filling[e.level], min(full, max(groupBodies>>e.level, leastRefinedGroup))
		large := size+e.mechanisms >= largeIsland
		if large && e.mechanisms > 0 {
			open = new(int) // a group to itself, since it may be refined
		} else if large {
			open, room = &fillingLarge, max(largeGroup, largeShare*workers)
		}
		if *open == 0 || p.groups[*open-1].needs.bodies+p.groups[*open-1].mechanismEffort >= room {
			p.groups = append(p.groups, group{kind: body.Awake, large: large, level: e.level})
			*open = len(p.groups)
		}
		into := &p.groups[*open-1]
		into.needs.bodies, p.groupOfIsland[id] = into.needs.bodies+size, int32(*open)
		into.mechanismEffort += e.mechanisms
		if e.ceiling > 0 && (into.leastRefinable == 0 || e.size < into.leastRefinable) {
			into.leastRefinable = e.size
		}
	}
}

// packFree makes groups of the bodies that have no edge, in the order of their rows, and returns
// how many they are. An island is split late, so among fast bodies most of it is such bodies.
func (p *plan) packFree(g *graph.Graph) int {
	awake, slots := len(p.rows), g.Bodies.Slots
	g.Free, p.linked = buffer.Extend(g.Free[:0], awake), buffer.Resize(p.linked, awake)
	// Where edges abound, the few that would be found do not repay the search.
	if len(g.Edges) >= awake {
		for row := range p.linked {
			p.linked[row] = int32(row)
		}
		return 0
	}
	for row := range g.Free {
		g.Free[row] = 1
	}
	for _, e := range g.Edges {
		for _, end := range [...]int32{e.A, e.B} {
			if end != body.World && slots[end].Kind == body.Awake {
				g.Free[slots[end].Row] = 0
			}
		}
	}
	for _, m := range g.Mechanisms {
		g.Free[slots[m.Body()].Row] = 0
	}
	for _, tie := range g.Ties {
		g.Free[slots[tie.B].Row] = 0
	}
	count := 0
	for row, free := range g.Free {
		p.rows[count], p.linked[row-count] = int32(row), int32(row)
		count += int(free)
	}
	p.linked = p.linked[:awake-count]
	for rows := range slices.Chunk(p.rows[:count], groupBodies) {
		p.groups = append(p.groups, group{kind: body.Awake, rows: rows, needs: needs{bodies: len(rows)}})
	}
	return count
}
