package engine

import (
	"errors"

	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Snapshot holds one moment of one [World] in memory, for [World.Restore]. The zero value is
// empty. A copy of a Snapshot shares its buffers, and is overwritten with it.
type Snapshot struct{ moment *view.Moment }

// Snapshot copies all that the future depends on into s, whose memory it reuses: bodies, contacts,
// joints, characters, sleep, gravity, tags, the commands that are waiting and the latest events.
// Static bodies are shared between snapshots, so after the first only those that changed cost anything.
//
// It waits as [World.Wait] does.
func (w *World) Snapshot(s *Snapshot) error {
	if s == nil {
		return errors.New("archipelago: the snapshot is nil")
	}
	if err := w.settle(); err != nil {
		return err
	}
	if s.moment == nil {
		s.moment = &view.Moment{}
	}
	w.view.Capture(w.runner.state, s.moment)
	return nil
}

// Restore takes the world back, or forward, to a snapshot of it. The same inputs then give the
// same bits and events as they did. Queries, [World.Steps] and [World.Events] are right at once.
// A snapshot may be restored any number of times, and snapshots in any order.
//
// Bodies and joints that were made since are removed, and their IDs never name anything else. Those
// that were removed since come back with their IDs and tags. Shapes and materials that were added
// since stay, and those that were removed since come back.
//
// It waits as [World.Wait] does.
func (w *World) Restore(s *Snapshot) error {
	switch err := w.settle(); {
	case err != nil:
		return err
	case s == nil || s.moment == nil:
		return errors.New("archipelago: the snapshot is empty: fill it with Snapshot")
	case !w.view.Owns(s.moment):
		return errors.New("archipelago: the snapshot is of another world, or from before a Load: use Save to carry a world over")
	}
	w.view.Restore(w.runner.state, s.moment)
	w.eventsStale = true
	w.runner.recorder.Restored(w.runner.state)
	return nil
}
