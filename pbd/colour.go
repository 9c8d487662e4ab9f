package pbd

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// span is up to spanLength edges of one colour and class.
type span struct {
	// first indexes the group's coloured edges, and batch the run's contact or joint batches.
	first, batch int32
	// spare is the first of the motions that stand in for the span's static and kinematic ends.
	spare int32
	count uint8
	class graph.Class
	// endsColour is set for the last span of a colour.
	endsColour bool
}

// colourSet is the colours that a body's edges have taken.
type colourSet struct {
	low uint64
	// high counts those from 64 up, which are taken in order and never filled in.
	high int32
}

// colourer is one worker's memory for colouring.
type colourer struct {
	used    []colourSet
	buckets []int32
	counts  []int32
}

func (c *colourer) reserve(bodies, edges int) {
	c.used, c.buckets = buffer.Reserve(c.used[:0], bodies), buffer.Reserve(c.buckets[:0], edges)
	c.counts = buffer.Reserve(c.counts[:0], 65*int(graph.Classes))
}

// colour sorts a group's edges by colour and class, and cuts them into spans.
func (c *colourer) colour(g *group, all []graph.Edge) {
	c.assign(g)
	for i, e := range g.edges {
		c.buckets[i] = c.buckets[i]*int32(graph.Classes) + int32(all[e.index].Class)
	}
	c.counts = buffer.Resize(c.counts, g.colours*int(graph.Classes))
	clear(c.counts)
	for _, bucket := range c.buckets {
		c.counts[bucket]++
	}
	first := int32(0)
	for bucket, count := range c.counts {
		c.counts[bucket] = first
		first += count
	}
	for i, bucket := range c.buckets {
		g.coloured[c.counts[bucket]] = g.edges[i]
		c.counts[bucket]++
	}

	g.needs.motions = bodyMotions(len(g.rows))
	first = 0
	for bucket, end := range c.counts {
		class := graph.Class(bucket % int(graph.Classes))
		for ; first < end; first = min(end, first+spanLength) {
			g.addSpan(class, first, min(end-first, spanLength))
		}
		if class == graph.Classes-1 && len(g.spans) > 0 {
			g.spans[len(g.spans)-1].endsColour = true
		}
	}
}

// assign gives each edge the first colour that is free at both its bodies.
func (c *colourer) assign(g *group) {
	c.used, c.buckets = buffer.Resize(c.used, len(g.rows)), buffer.Resize(c.buckets, len(g.edges))
	clear(c.used)
	for i, e := range g.edges {
		if e.a >= 0 && e.b >= 0 {
			a, b := &c.used[e.a], &c.used[e.b]
			c.take(g, i, a, b, bits.TrailingZeros64(^(a.low | b.low)))
		}
	}
	// What holds a body to the ground comes after its other edges and so is satisfied last:
	// a body under a heavy load is not pressed through the floor.
	for i, e := range g.edges {
		if e.a < 0 || e.b < 0 {
			p := &c.used[max(e.a, e.b)]
			c.take(g, i, p, p, bits.Len64(p.low))
		}
	}
}

func (c *colourer) take(g *group, edge int, a, b *colourSet, colour int) {
	if colour < 64 {
		a.low |= 1 << colour
		b.low |= 1 << colour
	} else {
		high := max(a.high, b.high)
		colour += int(high)
		a.high, b.high = high+1, high+1
	}
	g.colours = max(g.colours, colour+1)
	c.buckets[edge] = int32(colour)
}

func (g *group) addSpan(class graph.Class, first, count int32) {
	batches := &g.needs.contactBatches
	if class.IsJoint() {
		batches = &g.needs.jointBatches
	}
	g.spans = append(g.spans, span{
		first: first, batch: int32(*batches), spare: int32(g.needs.motions), count: uint8(count), class: class,
	})
	*batches += buffer.Blocks(int(count), lanes)
	g.needs.motions += spareMotions
	for _, e := range g.coloured[first : first+count] {
		if min(e.a, e.b) == kinematicEnd {
			g.needs.motions++
		}
	}
}
