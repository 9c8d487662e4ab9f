package game

import (
	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"
)

// things finds the game's own component.
type things struct {
	generic.Map[Thing]
	all *generic.Filter1[Thing]
}

func newThings(w *ecs.World) things {
	return things{generic.NewMap[Thing](w), generic.NewFilter1[Thing]()}
}

// Things yields every thing. Meanwhile no entity can be added or removed.
func (g *Game) Things(yield func(ecs.Entity, Thing) bool) {
	for query := g.things.all.Query(&g.world); query.Next(); {
		if !yield(query.Entity(), *query.Get()) {
			query.Close()
			return
		}
	}
}

func (g *Game) is(e ecs.Entity, kind Kind) bool {
	return !e.IsZero() && g.world.Alive(e) && g.things.Has(e) && g.things.Get(e).Kind == kind
}
