package pbd

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// packEdges gives each group its edges, in the graph's order.
func (p *plan) packEdges(g *graph.Graph) {
	n, d := cap(g.Edges), &p.dealer
	p.edges, p.coloured, p.buckets = buffer.Reserve(p.edges[:0], n)[:n], buffer.Reserve(p.coloured[:0], n)[:n], buffer.Reserve(p.buckets[:0], n)[:n]
	p.spans = buffer.Resize(p.spans, n/spanLength+(len(p.groups)+body.MaxRefinement)*spareSpans)
	d.begin(len(g.Edges), len(p.groups), mostBlocks)
	p.each(d.blocks, p.countTask)
	d.sum()
	p.each(d.blocks, p.dealTask)

	first, spans := int32(0), p.spans
	p.large = buffer.Reserve(p.large[:0], len(p.rows)/largeIsland+len(g.Mechanisms)+1)
	for i, end := range d.ends {
		group, room := &p.groups[i], (end-first)/spanLength+spareSpans
		group.edges, group.coloured, group.buckets, group.spans = p.edges[first:end], p.coloured[first:end], p.buckets[first:end], spans[:0:room]
		if first, spans = end, spans[room:]; group.large {
			p.large = append(p.large, group)
		}
	}
}

func (p *plan) countEdges(_, block int) {
	first, end, counts := p.dealer.block(block)
	clear(counts)
	slots := p.graph.Bodies.Slots
	for i := first; i < end; i++ {
		if p.direct.Takes(i) {
			continue
		}
		e := &p.graph.Edges[i]
		at := &slots[e.B]
		if at.Kind != body.Awake {
			at = &slots[e.A]
		}
		counts[p.places[at.Row].group]++
	}
}

func (p *plan) dealEdges(_, block int) {
	first, end, next := p.dealer.block(block)
	slots, places := p.graph.Bodies.Slots, p.places
	placeOf := func(slot int32) place {
		switch {
		case slot == body.World || slots[slot].Kind == body.Static:
			return place{-1, staticEnd}
		case slots[slot].Kind == body.Kinematic:
			return place{-1, kinematicEnd}
		}
		return places[slots[slot].Row]
	}
	for i := first; i < end; i++ {
		if p.direct.Takes(i) {
			continue
		}
		e := &p.graph.Edges[i]
		a, b := placeOf(e.A), placeOf(e.B)
		at := &next[max(a.group, b.group)]
		p.edges[*at] = edge{a.index, b.index, int32(i), e.Row}
		*at++
	}
}
