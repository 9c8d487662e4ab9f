package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/internal/mirror"
)

// Snapshot holds one moment of one [Physics] in memory, for [Physics.Restore]. The zero value is
// empty. A copy of a Snapshot shares its buffers, and is overwritten with it.
type Snapshot struct {
	engine   engine.Snapshot
	entities *mirror.Moment
}

// Restored tells the game what [Physics.Restore] or [Physics.Load] did to its entities. It is
// valid until the next of those calls.
type Restored struct {
	// Removed holds the entities, now dead, of the bodies and joints that were made since.
	Removed []ecs.Entity
	// Replaced maps each entity of that time that had died since to the one that stands for it
	// now. The new entity has only the components of package components.
	Replaced map[ecs.Entity]ecs.Entity
}

// Entity returns the entity that stands for one of that time: its replacement, or else itself.
func (r Restored) Entity(old ecs.Entity) ecs.Entity {
	if e, ok := r.Replaced[old]; ok {
		return e
	}
	return old
}

// Snapshot copies all that the future depends on into s, whose memory it reuses: bodies, contacts,
// joints, characters, sleep, gravity, the commands that are waiting and the latest events. Static
// bodies are shared between snapshots, so after the first only those that changed cost anything.
// It also lists the entities that are no bodies, so that a restore can tell them from newer ones.
//
// It waits as [Physics.Wait] does, and takes in written components as an update would; the next
// update reports their bad values. That search is the one part that grows with the number of
// static bodies, and [Config.NoScan] turns it off.
func (p *Physics) Snapshot(s *Snapshot) error {
	if s == nil {
		return p.engine.Snapshot(nil)
	}
	if err := p.settle(func() error { return p.engine.Snapshot(&s.engine) }); err != nil {
		return err
	}
	if s.entities == nil {
		s.entities = &mirror.Moment{}
	}
	p.mirror.Capture(s.entities)
	return nil
}

// Restore takes the world back, or forward, to a snapshot of it. The same inputs then give the
// same bits and events as they did. Components, queries, [Physics.Steps] and [Physics.Events] are
// right at once. A snapshot may be restored any number of times, and snapshots in any order.
//
// Bodies, joints and characters that were made since are removed, and their IDs never name anything
// else. Their entities go too, unless those are older than the snapshot: they stay, and get back
// the components of package components that they had then. What was removed since comes back with
// its ID: on its old entity if that is still alive, and else on a new one. Shapes and materials that
// were added since stay, and those that were removed since come back.
//
// It waits and searches for written components as [Physics.Snapshot] does.
func (p *Physics) Restore(s *Snapshot) (Restored, error) {
	if s == nil {
		s = &Snapshot{}
	}
	return p.restore(func() error { return p.engine.Restore(&s.engine) }, func() { p.mirror.Restore(s.entities, !p.noScan) })
}

// settle calls then once no step is under way, and every write has become a command.
func (p *Physics) settle(then func() error) error {
	if err := p.Wait(); err != nil {
		return err
	}
	if !p.noScan {
		p.scan()
	}
	return then()
}

func (p *Physics) restore(restoreEngine func() error, restoreEntities func()) (Restored, error) {
	if err := p.settle(restoreEngine); err != nil {
		return Restored{}, err
	}
	p.problems = p.problems[:0]
	restoreEntities()
	p.showEvents()
	return Restored{p.mirror.Removed, p.mirror.Replaced}, nil
}
