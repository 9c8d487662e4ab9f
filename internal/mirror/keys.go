package mirror

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/mlange-42/arche/ecs"
)

// Keys ties saved things to the game's entities by a component of type K.
type Keys[K ~uint64] struct{ *Mirror }

// id does not register the type, since the world may have no room for one that the game does not use.
func (k Keys[K]) id() (ecs.ID, bool) {
	for _, id := range ecs.ComponentIDs(k.World) {
		if info, _ := ecs.ComponentInfo(k.World, id); info.Type == reflect.TypeFor[K]() {
			return id, true
		}
	}
	return ecs.ID{}, false
}

func (k Keys[K]) each(visit func(ecs.Entity, uint64)) {
	if id, used := k.id(); used {
		for query := k.World.Query(ecs.All(id)); query.Next(); {
			visit(query.Entity(), uint64(*(*K)(query.Get(id))))
		}
	}
}

// ByTag returns the keys of the entities that are tracked.
func (k Keys[K]) ByTag() map[uint64]uint64 {
	keys := map[uint64]uint64{}
	k.each(func(e ecs.Entity, key uint64) {
		if slices.ContainsFunc(k.trackers, func(t *Tracker) bool { return t.Find(e) != 0 }) {
			keys[Tag(e)] = key
		}
	})
	return keys
}

// Entities returns the entity of each key.
func (k Keys[K]) Entities() (entities map[uint64]ecs.Entity, err error) {
	entities = map[uint64]ecs.Entity{}
	k.each(func(e ecs.Entity, key uint64) {
		if other, taken := entities[key]; taken {
			err = fmt.Errorf("entities %d and %d both have the key %d", other.ID(), e.ID(), key)
		}
		entities[key] = e
	})
	return entities, err
}

// Load follows a load of the engine, which read the saved keys. If entities is not nil, the saved
// things go onto those, and no entity with a component of the game's is removed. With roomy set, K may be registered.
func (k Keys[K]) Load(saved map[uint64]uint64, entities map[uint64]ecs.Entity, roomy bool) {
	k.unseal()
	k.begin(true)
	k.binding = entities != nil
	tags := slices.Sorted(maps.Keys(saved))
	for _, tag := range tags {
		if e, ok := entities[saved[tag]]; ok {
			k.Replaced[Entity(tag)] = e
			delete(entities, saved[tag])
		}
	}
	k.restore(&Moment{stashes: make([]stash, len(k.trackers))})
	if _, used := k.id(); len(tags) == 0 || !used && !roomy {
		return
	}
	id := ecs.ComponentID[K](k.World)
	for _, tag := range tags {
		if e := k.Current(Entity(tag)); k.Alive(e) && !k.World.Has(e, id) {
			k.World.AddFn(e, func(e ecs.Entity) { *Get[K](k.World, e, id) = K(saved[tag]) }, id)
		}
	}
}

// isGames reports whether an entity has a component that no tracker knows.
func (m *Mirror) isGames(e ecs.Entity) bool {
	mask := m.World.Mask(e)
	for _, t := range m.trackers {
		for _, id := range t.ids {
			mask.Set(id, false)
		}
		if t.exempt.ids != nil {
			mask.Set(t.exempt.marker, false)
		}
	}
	return !mask.IsZero()
}

// strip takes the tracker's components off an entity, except those that the game may use by themselves.
func (t *Tracker) strip(e ecs.Entity) {
	w := t.mirror.World
	if ids := slices.DeleteFunc(slices.Clone(t.ids[t.Shared:]), func(id ecs.ID) bool { return !w.HasUnchecked(e, id) }); len(ids) > 0 {
		w.Remove(e, ids...)
	}
}
