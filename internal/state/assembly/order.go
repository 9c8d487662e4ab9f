package assembly

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// The work of a factorisation is counted in products of two ties' blocks. A chain takes 4 a joint.
// An assembly is cheap up to workPerTie, and may take spareWork more. A wide net would take
// thousands a joint, and stays with the kernels.
const workPerTie, spareWork = 64, 16384

// pattern tells which ties are coupled in the factor. They are eliminated in the reverse of the
// walk's order: a tree from its leaves, which makes no fill (Baraff, 1996), and a loop as a band.
type pattern struct {
	// coupled[start[j]:start[j+1]] are the later steps that step j is coupled with, in rising order.
	start, coupled []int32
	// rank holds each tie's place in the order.
	rank []int32
	// child and sibling list the steps whose first coupled step is j. They count from 1.
	child, sibling []int32
	// cheap is set if the last order took none of the spare work.
	cheap bool
}

func (p *pattern) of(step int32) []int32 { return p.coupled[p.start[step]:p.start[step+1]] }

// order reverses the steps just walked and finds their pattern, unless it is too dense.
func (p *pattern) order(g *graph.Graph, w *walk) bool {
	slices.Reverse(w.steps)
	n := len(w.steps)
	p.rank, p.child, p.sibling = buffer.Resize(p.rank, len(w.ties)), buffer.Extend(p.child[:0], n), buffer.Resize(p.sibling, n)
	p.start, p.coupled = append(p.start[:0], 0), p.coupled[:0]
	for j, s := range w.steps {
		p.rank[s.tie] = int32(j)
	}
	budget := workPerTie*n + spareWork
	for j := range int32(n) {
		count := len(p.couple(g, w, j))
		if budget -= (count + 1) * (count + 1); budget < 0 {
			return false
		}
		if count > 0 {
			parent := p.of(j)[0]
			p.sibling[j], p.child[parent] = p.child[parent], j+1
		}
	}
	p.cheap = budget >= spareWork
	return true
}

// couple lists the later steps that share a body with a step, and those that its children fill in.
func (p *pattern) couple(g *graph.Graph, w *walk, j int32) []int32 {
	from := len(p.coupled)
	ends := [4]int32{w.steps[j].ends[0], w.steps[j].ends[1], -1, -1}
	if len(w.carried) > 0 {
		carriers := carriersOf(g, &g.Edges[w.steps[j].edge])
		ends[2], ends[3] = w.visitAt(g, carriers[0]), w.visitAt(g, carriers[1])
	}
	for _, at := range ends {
		if at < 0 {
			continue
		}
		for end := w.first[w.visits[at].row]; end != 0; end = w.next[end-1] {
			// A tie that the walk has left out has no rank, or one of an earlier order.
			tie, _ := w.tieOf(end)
			if other := p.rank[tie]; other > j && int(other) < len(w.steps) && w.steps[other].tie == tie {
				p.coupled = append(p.coupled, other)
			}
		}
	}
	for child := p.child[j]; child != 0; child = p.sibling[child-1] {
		p.coupled = append(p.coupled, p.of(child - 1)[1:]...)
	}
	slices.Sort(p.coupled[from:])
	end := from + len(slices.Compact(p.coupled[from:]))
	p.coupled, p.start = p.coupled[:end], append(p.start, int32(end))
	return p.coupled[from:]
}
