package assembly

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// walk goes breadth first through what some of the graph's edges connect, one part at a time.
type walk struct {
	// ties are those edges. An end is 2·tie for its A, and one more for its B. first holds each
	// awake row's oldest end, and next the one after each end; both count from 1.
	ties, first, next []int32
	// A gear also acts on the carriers of its two joints. Those ends come after all others, and
	// carried holds the tie of each. The walk does not go through them.
	carried []int32
	// visitOf holds each awake row's place in visits, from 1.
	visitOf []int32
	crossed []bool
	visits  []visit
	steps   []step
	// grounded is set if a tie leads to a body that cannot move, and looped if one closes a loop.
	grounded, looped bool
}

// visit is a body that the walk has reached.
type visit struct {
	slot, row int32
	// parent is the visit that it was reached from, through an edge.
	parent, edge int32
	// carried is its mass with that of all that was reached through it, and depth the length of
	// the way to it.
	carried, depth float32
}

// step is a tie that the walk has crossed.
type step struct {
	tie, edge int32
	// ends are the visits of A and B, or −1 for a body that is not dynamic.
	ends   [2]int32
	closes bool
}

func awakeRow(g *graph.Graph, slot int32) (row int32, awake bool) {
	if slot == body.World || g.Bodies.Slots[slot].Kind != body.Awake {
		return 0, false
	}
	return g.Bodies.Slots[slot].Row, true
}

func endsOf(e *graph.Edge) [2]int32 { return [2]int32{e.A, e.B} }

// start lists the ties at each body.
func (w *walk) start(g *graph.Graph, ties []int32) {
	awake := len(g.Bodies.Of[body.Awake].Identity)
	w.first, w.visitOf = buffer.Extend(w.first[:0], awake), buffer.Extend(w.visitOf[:0], awake)
	w.ties, w.next, w.crossed = ties, buffer.Resize(w.next, 2*len(ties)), buffer.Extend(w.crossed[:0], len(ties))
	for end := 2*len(ties) - 1; end >= 0; end-- {
		if row, ok := awakeRow(g, endsOf(&g.Edges[ties[end/2]])[end%2]); ok {
			w.next[end], w.first[row] = w.first[row], int32(end+1)
		}
	}
	w.carried = w.carried[:0]
	for tie, edge := range ties {
		for _, slot := range carriersOf(g, &g.Edges[edge]) {
			if row, ok := awakeRow(g, slot); ok {
				w.carried, w.next = append(w.carried, int32(tie)), append(w.next, w.first[row])
				w.first[row] = int32(len(w.next))
			}
		}
	}
}

// carriersOf returns the bodies that an edge acts on beside its ends, and else body.World.
func carriersOf(g *graph.Graph, e *graph.Edge) [2]int32 {
	carriers := [2]int32{body.World, body.World}
	if e.Class == graph.Gear {
		for i, m := range linkageOf(g, e).Meshed {
			if carriers[i] = m.A; m.A == e.A || m.A == e.B {
				carriers[i] = m.B
			}
		}
	}
	return carriers
}

// tieOf returns the tie of an end, which counts from 1, and whether it is one of the tie's own two.
func (w *walk) tieOf(end int32) (tie int32, own bool) {
	if extra := int(end) - 1 - 2*len(w.ties); extra >= 0 {
		return w.carried[extra], false
	}
	return (end - 1) / 2, true
}

// visitAt returns a body's visit in the last walk, or −1.
func (w *walk) visitAt(g *graph.Graph, slot int32) int32 {
	if row, ok := awakeRow(g, slot); ok {
		if at := w.visitOf[row] - 1; at >= 0 && int(at) < len(w.visits) && w.visits[at].row == row {
			return at
		}
	}
	return -1
}

// from walks the part that holds a tie.
func (w *walk) from(g *graph.Graph, tie int) {
	w.visits, w.steps, w.grounded, w.looped = w.visits[:0], w.steps[:0], false, false
	if root := &g.Edges[w.ties[tie]]; w.reach(g, root.B, -1, -1) < 0 {
		w.reach(g, root.A, -1, -1)
	}
	for at := int32(0); int(at) < len(w.visits); at++ {
		for end := w.first[w.visits[at].row]; end != 0; end = w.next[end-1] {
			tie, own := w.tieOf(end)
			if !own || w.crossed[tie] {
				continue
			}
			w.crossed[tie] = true
			edge, known, near := w.ties[tie], int32(len(w.visits)), (end-1)%2
			other := w.reach(g, endsOf(&g.Edges[edge])[1-near], at, edge)
			s := step{tie: tie, edge: edge, closes: other < known && (other >= 0 || w.grounded)}
			s.ends[near], s.ends[1-near] = at, other
			w.steps, w.grounded, w.looped = append(w.steps, s), w.grounded || other < 0, w.looped || s.closes
		}
	}
}

// reach returns a body's visit, or −1 if it is not dynamic.
func (w *walk) reach(g *graph.Graph, slot, parent, edge int32) int32 {
	row, ok := awakeRow(g, slot)
	if !ok {
		return -1
	}
	if w.visitOf[row] == 0 {
		w.visits = append(w.visits, visit{slot: slot, row: row, parent: parent, edge: edge})
		w.visitOf[row] = int32(len(w.visits))
	}
	return w.visitOf[row] - 1
}

// withoutContacts undoes the last walk, except that its contacts stay crossed, so that no later
// one takes them. It reports whether there were any.
func (w *walk) withoutContacts(g *graph.Graph) (found bool) {
	for _, s := range w.steps {
		found = found || !g.Edges[s.edge].Class.IsJoint()
	}
	if !found {
		return false
	}
	for _, v := range w.visits {
		w.visitOf[v.row] = 0
	}
	for _, s := range w.steps {
		w.crossed[s.tie] = !g.Edges[s.edge].Class.IsJoint()
	}
	return true
}
