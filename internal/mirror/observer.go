package mirror

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// observer shows in a tracker's components what happens to its table.
type observer struct{ *Tracker }

func (t observer) Made(id body.ID) {
	if !t.OnBody {
		t.NewEntity(id)
	} else if e, ok := t.mirror.trackers[0].LiveEntity(id); ok {
		// The listener that heard of the body may have added the component already.
		if t.mirror.unseal(); t.Has(e) {
			t.Tie(e, id)
		} else {
			t.mirror.World.AddFn(e, func(e ecs.Entity) { t.Tie(e, id) }, t.ids...)
		}
	}
}

func (t observer) Editing(item view.Item) {
	e := Entity(item.Tag)
	_, err := t.Sync(e)
	t.mirror.report(e, err)
}

func (t observer) Edited(item view.Item) {
	if e := Entity(item.Tag); t.Find(e) == item.ID && t.Has(e) {
		t.show(e, item.ID)
	}
}

func (t observer) Ended(item view.Item, how view.Ending) {
	m, e := t.mirror, Entity(item.Tag)
	if !t.untie(e, item.ID) || how == view.ByOwner || !m.Alive(e) {
		return
	}
	has, bodies := t.Has(e), m.trackers[0]
	if has && t.Kind.Ended != nil {
		*t.Kind.Ended(e) = true
	}
	// A body takes its entity with it. Another thing leaves one that is a body too.
	switch {
	case how == view.BySimulation:
	case has && t.Host != nil && (bodies.Has(e) || how == view.WithOwnersBody && t.isSpared(e)):
		m.unseal()
		t.strip(e)
	case t.Tracker == bodies || has && !bodies.Has(e):
		m.unseal()
		m.World.RemoveEntity(e)
	}
}

// isSpared reports whether an entity is the game's, and its host has only ceased to be a body.
func (t observer) isSpared(e ecs.Entity) bool {
	host := t.Host(e)
	return t.mirror.Alive(host) && (host == e || t.mirror.isGames(e))
}
