package assembly

import "github.com/archipelago-physics/archipelago/internal/state/graph"

// An assembly that is too dense to factor is left to the kernels, unless it has a linkage, for which
// there are none. Then it is loose: its joints are solved here one after another, each exactly, from
// the last multipliers. Like the kernels' they must be a little soft.
const looseGive, looseSweeps = 0.1, 2

func (w *walk) hasLinkage(g *graph.Graph) bool {
	for _, s := range w.steps {
		if g.Edges[s.edge].Class.IsLinkage() {
			return true
		}
	}
	return false
}

// uncouple gives the steps just walked a pattern in which none is coupled with another.
func (p *pattern) uncouple(w *walk) {
	p.start, p.coupled = p.start[:0], p.coupled[:0]
	for range len(w.steps) + 1 {
		p.start = append(p.start, 0)
	}
}

// solveInTurn is one round of solve for a loose assembly.
func (a *Assembly) solveInTurn() {
	for range looseSweeps {
		for i := range a.joints {
			j := &a.joints[i]
			a.solveNodes(int(j.firstNode), int(j.firstNode)+len(j.nodes))
		}
	}
}
