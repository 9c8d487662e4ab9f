package pbd

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/tasks"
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

// colourer is one worker's memory for choosing colours.
type colourer struct{ used []colourSet }

// assign gives each edge the first colour that is free at both its bodies. Each choice follows from
// those before it, so this is the one part of planning a large island that workers cannot share.
func (c *colourer) assign(g *group) {
	c.used = buffer.Resize(c.used, len(g.rows))
	clear(c.used)
	used, colours, count := c.used, g.buckets[:len(g.edges)], int32(0)
	// The edges to the ground are chained through their colours.
	grounded := int32(-1)
	last := &grounded
	for i, e := range g.edges {
		if e.a|e.b < 0 {
			*last, last = int32(i), &colours[i]
			continue
		}
		a, b := &used[e.a], &used[e.b]
		colours[i] = take(a, b, bits.TrailingZeros64(^(a.low | b.low)))
		count = max(count, colours[i]+1)
	}
	// What holds a body to the ground comes after its other edges and so is satisfied last:
	// a body under a heavy load is not pressed through the floor.
	*last = -1
	for i := grounded; i >= 0; {
		p, next := &used[max(g.edges[i].a, g.edges[i].b)], colours[i]
		colours[i] = take(p, p, bits.Len64(p.low))
		i, count = next, max(count, colours[i]+1)
	}
	g.colours = int(count)
}

func take(a, b *colourSet, colour int) int32 {
	if colour < 64 {
		a.low |= 1 << colour
		b.low |= 1 << colour
		return int32(colour)
	}
	high := max(a.high, b.high)
	a.high, b.high = high+1, high+1
	return 64 + high
}

// sorter sorts a group's edges by colour and class, and cuts them into spans.
type sorter struct {
	dealer
	graph               *graph.Graph
	group               *group
	countTask, dealTask func(worker, block int)
}

func newSorter(g *graph.Graph) *sorter {
	s := &sorter{graph: g}
	s.countTask, s.dealTask = s.count, s.deal
	return s
}

// usualBuckets is the room that a sorter starts with.
const usualBuckets = 32 * int(graph.Classes)

// sort works alone if pool is nil.
func (s *sorter) sort(g *group, pool *tasks.Pool) {
	if s.group = g; pool == nil {
		s.begin(len(g.edges), g.colours*int(graph.Classes), 1)
		s.count(0, 0)
		s.sum()
		s.deal(0, 0)
	} else {
		s.begin(len(g.edges), g.colours*int(graph.Classes), mostBlocks)
		pool.ForLabelled(s.graph.Labels, s.blocks, s.countTask)
		s.sum()
		pool.ForLabelled(s.graph.Labels, s.blocks, s.dealTask)
	}
	g.needs.motions = bodyMotions(len(g.rows))
	first, kinematic := int32(0), len(s.graph.Bodies.Of[body.Kinematic].Identity) > 0
	for bucket, end := range s.ends {
		class := graph.Class(bucket % int(graph.Classes))
		for ; first < end; first = min(end, first+spanLength) {
			count := min(end-first, spanLength)
			if g.addSpan(class, first, count); kinematic {
				g.needs.motions += countKinematic(g.coloured[first : first+count])
			}
		}
		if class == graph.Classes-1 && len(g.spans) > 0 {
			g.spans[len(g.spans)-1].endsColour = true
		}
	}
}

func (s *sorter) count(_, block int) {
	first, end, counts := s.block(block)
	clear(counts)
	buckets, all := s.group.buckets[first:end], s.graph.Edges
	for i, e := range s.group.edges[first:end] {
		buckets[i] = buckets[i]*int32(graph.Classes) + int32(all[e.index].Class)
		counts[buckets[i]]++
	}
}

func (s *sorter) deal(_, block int) {
	first, end, next := s.block(block)
	edges, coloured := s.group.edges[first:end], s.group.coloured
	for i, bucket := range s.group.buckets[first:end] {
		coloured[next[bucket]] = edges[i]
		next[bucket]++
	}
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
}

func countKinematic(edges []edge) (count int) {
	for i := range edges {
		if min(edges[i].a, edges[i].b) == kinematicEnd {
			count++
		}
	}
	return count
}
