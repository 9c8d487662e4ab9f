package mirror

import (
	"unsafe"

	"github.com/mlange-42/arche/ecs"
)

// Moment is what a snapshot must know of the game's world beyond the engine's tables: which other
// entities there were, and which of our components they had.
type Moment struct {
	resets uint64
	// stashes runs parallel to the trackers.
	stashes []stash
}

// stash holds the entities that a tracker did not track. That of the bodies has all of them; the
// others only those with one of their components.
type stash struct {
	entries []stashed
	values  []byte
}

type stashed struct {
	entity ecs.Entity
	// has holds a bit for each of the tracker's columns, whose values start at values[at].
	has uint8
	at  int
}

// untrackedFilter leaves out the archetypes that hold nothing for a stash.
type untrackedFilter struct {
	required, any ecs.Mask
	everything    bool
	// allTracked is set while every entity with the required components is tracked.
	allTracked bool
}

func newUntrackedFilter(t *Tracker, everything bool) untrackedFilter {
	return untrackedFilter{required: ecs.All(t.ids[:len(t.Required)]...), any: ecs.All(t.ids...), everything: everything}
}

func (f *untrackedFilter) Matches(bits *ecs.Mask) bool {
	if bits.Contains(&f.required) {
		return !f.allTracked
	}
	return f.everything || bits.ContainsAny(&f.any)
}

func (t *Tracker) eachUntracked(visit func(ecs.Entity)) {
	complete := t.mirror.World.Query(&t.filter.required)
	t.filter.allTracked = complete.Count() == t.live
	complete.Close()
	for query := t.mirror.World.Query(&t.filter); query.Next(); {
		if e := query.Entity(); t.Find(e) == 0 {
			visit(e)
		}
	}
}

// bytes returns the memory of one of a live entity's columns, or nil.
func (t *Tracker) bytes(e ecs.Entity, column int) []byte {
	c := t.columns[column]
	if value := t.mirror.World.GetUnchecked(e, c.ID); value != nil {
		return unsafe.Slice((*byte)(value), c.Size)
	}
	return nil
}

// Capture fills a moment, whose memory it reuses.
func (m *Mirror) Capture(to *Moment) {
	if to.resets = m.resets; len(to.stashes) != len(m.trackers) {
		to.stashes = make([]stash, len(m.trackers))
	}
	for i, t := range m.trackers {
		s := &to.stashes[i]
		s.entries, s.values = s.entries[:0], s.values[:0]
		t.eachUntracked(func(e ecs.Entity) {
			entry := stashed{entity: e, at: len(s.values)}
			for column := range t.columns {
				if value := t.bytes(e, column); value != nil {
					entry.has, s.values = entry.has|1<<column, append(s.values, value...)
				}
			}
			s.entries = append(s.entries, entry)
		})
	}
}

// fill copies an entry's values to an entity that has those components.
func (t *Tracker) fill(e ecs.Entity, s *stash, entry stashed) {
	values := s.values[entry.at:]
	for column := range t.columns {
		if entry.has>>column&1 != 0 {
			values = values[copy(t.bytes(e, column), values):]
		}
	}
	if t.Rename != nil && t.Has(e) {
		t.Rename(e, t.mirror.Current)
	}
	t.scanner.Forget(t.linkOf(e).block)
}

// putBack gives a live entity just the components of an entry, of those that the tracker knows.
func (t *Tracker) putBack(e ecs.Entity, s *stash, entry stashed) {
	w := t.mirror.World
	var add, remove []ecs.ID
	for column, id := range t.ids {
		switch had, has := entry.has>>column&1 != 0, w.HasUnchecked(e, id); {
		case had && !has:
			add = append(add, id)
		case has && !had:
			remove = append(remove, id)
		}
	}
	if fill := func(e ecs.Entity) { t.fill(e, s, entry) }; len(add)+len(remove) > 0 {
		w.ExchangeFn(e, add, remove, fill)
	} else {
		fill(e)
	}
}
