// Package mirror keeps a game's arche components in step with the engine's tables, in both
// directions. One [Tracker] does so for each kind of thing, given a [Kind].
//
//   - mirror.go, entity.go: the set of trackers, and entities as tags
//   - tracker.go: which entity has which ID, and taking in what the game wrote
//   - exempt.go: entities that the scan leaves out
//   - observer.go: showing what the engine did
//   - stash.go, restore.go: entities across a snapshot and a restore
//   - keys.go: entities across a save and a load
package mirror

import (
	"cmp"
	"errors"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Mirror is the trackers of one world.
type Mirror struct {
	World  *ecs.World
	Events *view.EventLog
	// Report hears of a bad value that nobody is there to be told of.
	Report func(ecs.Entity, error)

	// Share runs a loop, on the workers if they are free.
	Share func(n int, task func(worker, index int))

	// trackers starts with that of the bodies.
	trackers []*Tracker
	// resets counts the calls of World.Reset. After another, an entity means something else.
	resets uint64
	rehousing
}

// Scan takes in every component that the game has written, added or removed.
func (m *Mirror) Scan() {
	for _, t := range m.trackers {
		t.mark()
		t.scan()
	}
	m.trackers[0].mark()
}

// Reseal spares the next scan what has been published since the last. The game must not have run since.
func (m *Mirror) Reseal() { m.trackers[0].scanner.Reseal(false) }

// unseal comes before a change that the game's listener may hear of.
func (m *Mirror) unseal() { m.trackers[0].scanner.Unseal() }

// Sync is Scan for one entity, which may be dead. It returns the first error.
func (m *Mirror) Sync(e ecs.Entity) (first error) {
	for _, t := range m.trackers {
		if _, err := t.Sync(e); first == nil {
			first = err
		}
	}
	return first
}

// Forget removes everything after World.Reset. The world will issue the same entities again, so
// the events that close the old touches name the zero entity.
func (m *Mirror) Forget() {
	m.resets++
	// Joints go before their bodies, or each would be reported as lost.
	for _, t := range m.trackers[1:] {
		if !t.OnBody {
			t.forget()
		}
	}
	m.trackers[0].forget()
	for _, t := range m.trackers {
		t.scanner.ForgetAll()
	}
}

func (t *Tracker) forget() {
	t.Table.Each(func(item view.Item) {
		if !item.Gone {
			t.Drop(item.ID)
		}
		t.Table.SetTag(item.ID, 0)
	})
}

// Cause takes from an error of the engine's the words that name an ID, which a game with entities never saw.
func Cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }

func (m *Mirror) report(e ecs.Entity, err error) {
	if err != nil {
		m.Report(e, err)
	}
}
