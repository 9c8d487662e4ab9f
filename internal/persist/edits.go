package persist

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

func codeEdits(c *wire.Coder, edits *[]sim.Edit) {
	wire.List(c, "edit", edits, func(c *wire.Coder, e *sim.Edit) { e.Code(c) })
}

// recordedEdits stands in for the game's contact editor.
type recordedEdits []sim.Edit

// edit passes over the edits of contacts that another version of the simulation does not have.
func (r *recordedEdits) edit(c *sim.Editable) {
	for ; len(*r) > 0; *r = (*r)[1:] {
		switch e := &(*r)[0]; cmp.Or(cmp.Compare(e.Pair, c.Pair), cmp.Compare(e.Manifold, c.Manifold)) {
		case 0:
			c.Terms = e.Terms
		case 1:
			return
		}
	}
}
