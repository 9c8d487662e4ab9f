package mirror

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// rehousing is the memory for giving restored things their entities.
type rehousing struct {
	// Removed holds the entities that the latest restore removed, and Replaced maps those of its
	// moment to the ones that stand for them now.
	Removed  []ecs.Entity
	Replaced map[ecs.Entity]ecs.Entity
	// foreign is set if the moment's entities are not of this arche world, or from before its reset.
	foreign bool
	// binding is set if a load is to keep the game's entities.
	binding bool
	// old has the vacated entities, each with whether it was there at the moment.
	old map[ecs.Entity]bool
}

// moves are one tracker's, during a restore.
type moves struct {
	// kept things stay on their entities, and homeless ones need one.
	kept, homeless []lodger
	// vacated holds the entities that have lost their things, and revived those that have been given
	// the component of one that had ended.
	vacated []ecs.Entity
	revived map[ecs.Entity]bool
	// entries says which components the vacated entities had at the moment.
	entries map[ecs.Entity]stashed
	// mismarked is set if a kept thing's marker does not suit it.
	mismarked atomic.Bool
	showTask  func(worker, block int)
}

// lodger is a thing, the entity that it had at the moment, and the one that it would like.
type lodger struct {
	id        body.ID
	old, home ecs.Entity
}

// Restore follows one of the engine, whose moment this is. scanned says that a Scan came just before that.
func (m *Mirror) Restore(from *Moment, scanned bool) {
	if !scanned {
		m.unseal()
	}
	m.begin(from.resets != m.resets)
	m.restore(from)
}

func (m *Mirror) begin(foreign bool) {
	m.rehousing = rehousing{Removed: m.Removed[:0], Replaced: emptied(m.Replaced), foreign: foreign, old: emptied(m.old)}
}

// restore leaves adding and removing for last, since the game's listener hears of those and may call back.
func (m *Mirror) restore(from *Moment) {
	for _, t := range m.trackers {
		t.evict()
	}
	m.trackers[0].showKept()
	for _, t := range m.trackers {
		t.rehouse()
	}
	for i, t := range m.trackers {
		t.revive(&from.stashes[i])
	}
	m.Events.Retag(func(tag uint64) uint64 { return Tag(m.Current(Entity(tag))) })
	m.clearVacated(from)
}

func emptied[V any](m map[ecs.Entity]V) map[ecs.Entity]V {
	if m == nil {
		return map[ecs.Entity]V{}
	}
	clear(m)
	return m
}

// Current returns the entity that stands for one of the moment, or the zero entity if that means nothing now.
func (m *Mirror) Current(old ecs.Entity) ecs.Entity {
	if e, ok := m.Replaced[old]; ok {
		return e
	}
	if m.foreign {
		return ecs.Entity{}
	}
	return old
}

func (m *Mirror) replace(old, e ecs.Entity) {
	if (e != old || m.foreign) && !old.IsZero() {
		m.Replaced[old] = e
	}
}

// evict sorts the table's changes into moves.
func (t *Tracker) evict() {
	m, moves := t.mirror, &t.moves
	moves.kept, moves.homeless, moves.vacated = moves.kept[:0], moves.homeless[:0], moves.vacated[:0]
	for _, c := range t.Table.TakeChanges() {
		e, old, same := Entity(c.Was.Tag), Entity(c.Now.Tag), c.Was.ID == c.Now.ID
		if same && c.Was.Shown() && c.Now.Shown() && t.Has(e) {
			moves.kept = append(moves.kept, lodger{c.Now.ID, old, e})
			m.replace(old, e)
			continue
		}
		if c.Was.Shown() && t.untie(e, c.Was.ID) {
			moves.vacated = append(moves.vacated, e)
		}
		home := m.Current(old)
		if same && m.Alive(e) {
			home = e
		}
		switch {
		case c.Now.Shown():
			moves.homeless = append(moves.homeless, lodger{c.Now.ID, old, home})
		case c.Now.Gone:
			t.Table.SetTag(c.Now.ID, Tag(home))
		}
	}
}

const keptBlock = 512

// showKept has the workers show the bodies that stay on their entities, and spares the next scan those.
func (t *Tracker) showKept() {
	if t.moves.showTask == nil {
		t.moves.showTask = t.showBlock
	}
	t.mirror.Share(buffer.Blocks(len(t.moves.kept), keptBlock), t.moves.showTask)
	if t.scanner.Reseal(true); !t.moves.mismarked.Swap(false) {
		t.moves.kept = t.moves.kept[:0]
	}
}

func (t *Tracker) showBlock(_, block int) {
	first, end := buffer.Block(len(t.moves.kept), keptBlock, block)
	for _, l := range t.moves.kept[first:end] {
		t.Show(l.home, l.id)
		if t.Publishing(l.home); t.isExempt(l.id) != t.isMarked(l.home) {
			t.moves.mismarked.Store(true)
		}
	}
}

func (t *Tracker) rehouse() {
	m := t.mirror
	for _, l := range t.moves.kept {
		t.show(l.home, l.id)
	}
	for _, l := range t.moves.homeless {
		// Things that shared an entity go on doing so.
		if e, ok := m.Replaced[l.old]; ok {
			l.home = e
		}
		if t.OnBody {
			l.home = m.trackers[0].Entity(l.id)
		}
		t.house(l.home, t.idsOf(l.id), t.Find(l.home) != 0, func(e ecs.Entity) {
			t.Tie(e, l.id)
			m.replace(l.old, e)
		})
	}
	// A thing may name another of its kind, which had no entity when it was shown.
	if t.Rename != nil && len(t.moves.homeless) > 0 {
		for _, l := range slices.Concat(t.moves.kept, t.moves.homeless) {
			if e, ok := t.LiveEntity(l.id); ok && t.Has(e) {
				t.show(e, l.id)
			}
		}
	}
}

// house calls fill with home, or with a new entity if that is dead or taken, once it has the components.
func (t *Tracker) house(home ecs.Entity, ids []ecs.ID, taken bool, fill func(ecs.Entity)) {
	w := t.mirror.World
	switch {
	case taken || !t.mirror.Alive(home):
		w.NewEntityFn(fill, ids...)
	case t.Has(home):
		fill(home)
	default:
		wanted := t.ids[:len(t.Required)]
		if t.mirror.binding || t.Lacks != nil {
			wanted = ids
		}
		missing := slices.DeleteFunc(slices.Clone(wanted), func(id ecs.ID) bool { return w.HasUnchecked(home, id) })
		w.AddFn(home, fill, missing...)
	}
}

// revive brings back the components of things that had ended, and vacates those that have ended since.
func (t *Tracker) revive(s *stash) {
	if t.Ended == nil {
		return
	}
	m, moves := t.mirror, &t.moves
	moves.revived = emptied(moves.revived)
	for _, entry := range s.entries {
		if entry.has&1 == 0 {
			continue // it had only an optional component
		}
		home, ids := m.Current(entry.entity), t.ids[:bits.Len8(entry.has)]
		t.house(home, ids, t.Find(home) != 0 || moves.revived[home], func(e ecs.Entity) {
			t.fill(e, s, entry)
			moves.revived[e] = true
			m.replace(entry.entity, e)
		})
	}
	t.eachUntracked(func(e ecs.Entity) {
		if t.Has(e) {
			moves.vacated = append(moves.vacated, e)
		}
	})
}

func (t *Tracker) occupies(e ecs.Entity) bool { return t.Find(e) != 0 || t.moves.revived[e] }

// clearVacated removes the entities that were made since the moment. The older ones stay, with
// the components that they had then.
func (m *Mirror) clearVacated(from *Moment) {
	m.recall(from)
	for i, t := range m.trackers {
		for _, e := range t.moves.vacated {
			switch {
			case !m.Alive(e) || t.occupies(e):
			case m.binding && m.isGames(e):
				t.strip(e)
			case m.old[e] || slices.ContainsFunc(m.trackers, func(other *Tracker) bool { return other.occupies(e) }):
				t.putBack(e, &from.stashes[i], t.moves.entries[e])
			default:
				m.World.RemoveEntity(e)
				m.Removed = append(m.Removed, e)
			}
		}
	}
}

// recall looks the vacated entities up in the moment's stashes.
func (m *Mirror) recall(from *Moment) {
	for _, t := range m.trackers {
		t.moves.entries = emptied(t.moves.entries)
		for _, e := range t.moves.vacated {
			m.old[e] = false
		}
	}
	if m.foreign || len(m.old) == 0 {
		return
	}
	for i, t := range m.trackers {
		for _, entry := range from.stashes[i].entries {
			if _, vacated := m.old[entry.entity]; vacated {
				m.old[entry.entity], t.moves.entries[entry.entity] = true, entry
			}
		}
	}
}
