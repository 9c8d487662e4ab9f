package mirror

import (
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/mirror/scan"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Kind says how one kind of thing looks in components. Its functions get entities that are alive
// and have the required components.
type Kind struct {
	Table              view.Items
	Required, Optional []scan.Column
	// Lacks, if set, reports whether a thing's new entity does without the optional components.
	Lacks func(body.ID) bool
	// Shared counts the first columns, which mean something to a game without the others.
	Shared int
	// OnBody is set if the things go by their bodies' IDs, and so share their entities.
	OnBody bool

	// Admit makes the thing of an entity, and Drop removes one.
	Admit func(ecs.Entity) (body.ID, error)
	Drop  func(body.ID)
	// Take sends the engine what differs between the components and the thing. Show copies the other way:
	// for bodies, on several goroutines at once.
	Take func(ecs.Entity, body.ID) error
	Show func(ecs.Entity, body.ID)

	// Exempt, if set, tells the things whose entities the scan leaves out.
	Exempt func(body.ID) bool
	// Ended is set for things that can end by themselves. It returns the component's flag for that.
	// Such a component stands for nothing, but a restore brings it back all the same.
	Ended func(ecs.Entity) *bool
	// Host is set for things that end with a body. It returns that body's entity.
	Host func(ecs.Entity) ecs.Entity
	// Rename is set if the components name other entities.
	Rename func(e ecs.Entity, current func(ecs.Entity) ecs.Entity)
}

// Tracker ties entities to the things of one kind. A thing's tag is its entity.
type Tracker struct {
	Kind
	mirror *Mirror
	// columns are the required ones and then the optional, and ids the same.
	columns []scan.Column
	ids     []ecs.ID
	// links are found by an entity's number, and live counts those in use.
	links   buffer.Paged[link]
	live    int
	scanner *scan.Scanner
	visit   scan.Visitor
	filter  untrackedFilter
	moves   moves
	exempt  exemption
}

type link struct {
	id         body.ID
	generation uint32
	// block is the scan's block that the entity was last seen in.
	block int32
}

// Track adds a tracker. That of the bodies comes first.
func (m *Mirror) Track(kind Kind) *Tracker {
	t := &Tracker{Kind: kind, mirror: m, columns: slices.Concat(kind.Required, kind.Optional)}
	for _, c := range t.columns {
		t.ids = append(t.ids, c.ID)
	}
	t.scanner = scan.New(m.World, m.Share, kind.Required, kind.Optional...)
	t.visit = func(e ecs.Entity, block int32) (tracked, sound bool) {
		id, err := t.sync(e, !t.hasEnded(e))
		t.linkOf(e).block = block
		m.report(e, err)
		return id != 0, err == nil
	}
	t.filter = newUntrackedFilter(t, len(m.trackers) == 0)
	kind.Table.Observe(observer{t})
	m.trackers = append(m.trackers, t)
	return t
}

func (t *Tracker) linkOf(e ecs.Entity) *link { return t.links.At(int32(e.ID())) }

// Find returns the ID that an entity is tied to, or zero.
func (t *Tracker) Find(e ecs.Entity) body.ID {
	if l := t.links.Peek(int32(e.ID())); l != nil && l.generation == e.Generation() {
		return l.id
	}
	return 0
}

// Entity returns a thing's entity, which may be dead, or the zero entity.
func (t *Tracker) Entity(id body.ID) ecs.Entity { return Entity(t.Table.Tag(id)) }

// LiveEntity returns the entity of a thing that the game sees.
func (t *Tracker) LiveEntity(id body.ID) (ecs.Entity, bool) {
	if e := t.Entity(id); id != 0 && t.Find(e) == id && t.mirror.Alive(e) {
		return e, true
	}
	return ecs.Entity{}, false
}

// Has reports whether an entity is alive and has the required components.
func (t *Tracker) Has(e ecs.Entity) bool {
	if !t.mirror.Alive(e) {
		return false
	}
	for _, c := range t.Required {
		if !t.mirror.World.HasUnchecked(e, c.ID) {
			return false
		}
	}
	return true
}

func (t *Tracker) hasEnded(e ecs.Entity) bool { return t.Ended != nil && *t.Ended(e) }

// Sync takes in an entity's components, and returns its ID, or zero if it is no such thing. A bad
// value is put back to the last good one.
func (t *Tracker) Sync(e ecs.Entity) (body.ID, error) { return t.sync(e, t.Has(e) && !t.hasEnded(e)) }

func (t *Tracker) sync(e ecs.Entity, wanted bool) (id body.ID, err error) {
	switch id = t.Find(e); {
	case !wanted && id != 0:
		t.Drop(id)
		return 0, nil
	case !wanted:
	case id == 0:
		if id, err = t.Admit(e); err == nil {
			t.Tie(e, id)
		}
	default:
		if err = t.Take(e, id); err != nil {
			t.show(e, id)
		}
	}
	return id, err
}

func (t *Tracker) scan() {
	// A removal leaves no row to visit; it shows as a count that falls short.
	found := t.scanner.Scan(t.visit) + t.countExempt()
	if found != t.live {
		t.dropOthers()
	}
	if found == t.live {
		return
	}
	t.Table.Each(func(item view.Item) {
		if !item.Gone && !t.Has(Entity(item.Tag)) {
			t.Drop(item.ID)
		}
	})
	if found != t.live {
		t.reviewMarked()
	}
}

// Tie gives a thing an entity that has its components, and fills those in.
func (t *Tracker) Tie(e ecs.Entity, id body.ID) {
	l := t.linkOf(e)
	if l.id != 0 {
		t.Drop(l.id) // arche has given the number of a removed entity to this one
	}
	l.id, l.generation = id, e.Generation()
	t.live++
	t.Table.SetTag(id, Tag(e))
	t.noteOther(id)
	t.show(e, id)
}

// untie reports whether the thing was tied to the entity.
func (t *Tracker) untie(e ecs.Entity, id body.ID) bool {
	if t.Find(e) != id {
		return false
	}
	l := t.linkOf(e)
	l.id = 0
	t.live--
	t.review(e, 0)
	t.scanner.Forget(l.block)
	return true
}

func (t *Tracker) show(e ecs.Entity, id body.ID) {
	t.Show(e, id)
	t.review(e, id)
	t.scanner.Forget(t.linkOf(e).block)
}

// Publishing notes that a step's results are about to be written to a tied entity. Workers may call it at once.
func (t *Tracker) Publishing(e ecs.Entity) {
	if l := t.links.Peek(int32(e.ID())); l != nil {
		t.scanner.Rewrite(l.block)
	}
}

// NewEntity gives a thing a new entity, which it shares with the others of that ID. The game's
// listener hears of it once it is whole.
func (t *Tracker) NewEntity(id body.ID, others ...*Tracker) ecs.Entity {
	ids := t.idsOf(id)
	if t.isExempt(id) && t.registerMarker() {
		ids = t.exempt.ids
	}
	for _, other := range others {
		ids = slices.Concat(ids, other.ids)
	}
	t.mirror.unseal()
	return t.mirror.World.NewEntityFn(func(e ecs.Entity) {
		t.Tie(e, id)
		for _, other := range others {
			other.Tie(e, id)
		}
	}, ids...)
}

// idsOf returns the components of a thing's new entity.
func (t *Tracker) idsOf(id body.ID) []ecs.ID {
	if t.Lacks != nil && t.Lacks(id) {
		return t.ids[:len(t.Required)]
	}
	return t.ids
}
