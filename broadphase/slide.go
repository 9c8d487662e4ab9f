package broadphase

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

// BeginSlides starts a round of [Tree.Slide]. It reports false, and starts none, if the last round
// moved so few of the boxes that [Tree.Set] serves better.
func (t *Tree) BeginSlides() bool {
	if !t.piecemeal {
		t.slid = buffer.Extend(t.slid[:0], cap(t.nodes))
	}
	return !t.piecemeal
}

// Slide is [Tree.Set] for a short move, and any number of goroutines may call it at once for different
// ids. It does nothing, and reports false, if the id is absent or the move is long. No other method
// may be called between [Tree.BeginSlides] and [Tree.EndSlides], and outside them Slide reports false.
func (t *Tree) Slide(id int32, box geom.AABB) bool {
	at := t.find(id)
	if at == noSlot || len(t.slid) == 0 || t.nodes[at.node()].jumps(at.lane(), &box) {
		return false
	}
	t.nodes[at.node()].setBox(at.lane(), &box)
	t.slid[at.node()].Add(1)
	return true
}

// EndSlides ends the round.
func (t *Tree) EndSlides() {
	for index := range t.slid {
		if moves := t.slid[index].Load(); moves > 0 {
			t.noteMoves(&t.nodes[index], int(moves))
		}
	}
	t.slid = t.slid[:0]
}
