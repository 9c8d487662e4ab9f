package mirror

import (
	"cmp"
	"math"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// MaxComponents is how many component types an arche world can use. It hands out IDs for all of a
// mask's bits, but counts its archetypes' columns in a byte, in chunks of 16.
const MaxComponents = min(ecs.MaskTotalBits, 240)

// HasRoomForType reports whether the world can take another component type.
func (m *Mirror) HasRoomForType() bool { return len(ecs.ComponentIDs(m.World)) < MaxComponents }

// unscanned marks the entities of exempt things. That puts them in archetypes of their own, which
// the scan counts but does not read. Only the tracker adds it, so a count that falls short is a removal.
type unscanned struct{}

// exemption is a tracker's use of that marker.
type exemption struct {
	// ids is the tracker's and the marker. It is nil until the first exempt thing, and stays so if the
	// world has no room for the type. Everything is scanned then.
	ids     []ecs.ID
	refused bool
	marker  ecs.ID
	marked  ecs.Mask
	// due holds the entities that may have to gain or lose the marker, once the world is not locked.
	due []ecs.Entity
	// others holds the things that are not exempt, and some that are gone or repeated.
	others []body.ID
}

// noBlock is the block of an entity that is not scanned.
const noBlock = math.MaxInt32

func (t *Tracker) isExempt(id body.ID) bool { return id != 0 && t.Exempt != nil && t.Exempt(id) }

func (t *Tracker) isMarked(e ecs.Entity) bool {
	return t.exempt.ids != nil && t.mirror.Alive(e) && t.mirror.World.HasUnchecked(e, t.exempt.marker)
}

// registerMarker needs the world unlocked, and reports whether there is a marker.
func (t *Tracker) registerMarker() bool {
	x := &t.exempt
	if x.ids == nil && !x.refused {
		if x.refused = !t.mirror.HasRoomForType(); !x.refused {
			x.marker = ecs.ComponentID[unscanned](t.mirror.World)
			x.ids, x.marked = append(slices.Clone(t.ids), x.marker), ecs.All(t.ids[:len(t.Required)]...)
			x.marked.Set(x.marker, true)
			t.scanner.Exclude(x.marker)
			t.reviewMarked()
			t.Table.Each(func(item view.Item) { t.noteOther(item.ID) })
		}
	}
	return x.ids != nil
}

// review notes an entity whose marker does not suit its thing, which may be none.
func (t *Tracker) review(e ecs.Entity, id body.ID) {
	switch exempt := t.isExempt(id); {
	case exempt != t.isMarked(e) && !t.exempt.refused:
		t.exempt.due = append(t.exempt.due, e)
	case exempt && !t.exempt.refused:
		t.linkOf(e).block = noBlock
	}
}

// reviewMarked finds the markers that an earlier tracker left, or that the game copied with an entity.
func (t *Tracker) reviewMarked() {
	if t.exempt.ids == nil {
		return
	}
	marked := ecs.All(t.exempt.marker)
	for query := t.mirror.World.Query(&marked); query.Next(); {
		t.review(query.Entity(), t.Find(query.Entity()))
	}
}

// mark adds and removes the markers that are due. The game's listener hears of that, and may call back.
func (t *Tracker) mark() {
	w, x := t.mirror.World, &t.exempt
	if len(x.due) == 0 || w.IsLocked() {
		return
	}
	t.mirror.unseal()
	due := x.due
	x.due = nil
	for _, e := range due {
		switch exempt := t.isExempt(t.Find(e)) && t.registerMarker(); {
		case !t.mirror.Alive(e) || exempt == t.isMarked(e):
		case !exempt:
			t.noteOther(t.Find(e))
			w.Remove(e, x.marker)
		default:
			t.linkOf(e).block = noBlock
			w.Add(e, x.marker)
		}
	}
	const level = 4096 // so long a list is not kept
	if x.due == nil && cap(due) < level {
		x.due = due[:0]
	}
}

// noteOther lists a thing, unless it is exempt.
func (t *Tracker) noteOther(id body.ID) {
	x := &t.exempt
	if x.ids == nil || id == 0 || t.isExempt(id) {
		return
	}
	if len(x.others) == cap(x.others) {
		t.pruneOthers()
		x.others = slices.Grow(x.others, len(x.others))
	}
	x.others = append(x.others, id)
}

// pruneOthers leaves each that is tied to an entity once, in the order of the slots.
func (t *Tracker) pruneOthers() {
	x := &t.exempt
	x.others = slices.DeleteFunc(x.others, func(id body.ID) bool { return t.Find(t.Entity(id)) != id })
	slices.SortFunc(x.others, func(a, b body.ID) int { return cmp.Compare(a.Slot(), b.Slot()) })
	x.others = slices.Compact(x.others)
}

// dropOthers removes those whose entities have lost their components, without a look at the exempt.
func (t *Tracker) dropOthers() {
	t.pruneOthers()
	for _, id := range t.exempt.others {
		if e := t.Entity(id); t.Find(e) == id && !t.Has(e) {
			t.Drop(id)
		}
	}
}

// countExempt counts the marked entities that have the required components and are tracked.
func (t *Tracker) countExempt() int {
	if t.exempt.ids == nil {
		return 0
	}
	query := t.mirror.World.Query(&t.exempt.marked)
	defer query.Close()
	// One that has lost its thing but not yet its marker would hide the removal of another.
	if slices.ContainsFunc(t.exempt.due, func(e ecs.Entity) bool { return t.Find(e) == 0 && t.isMarked(e) }) {
		return -1
	}
	return query.Count()
}
