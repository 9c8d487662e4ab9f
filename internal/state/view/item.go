package view

import "github.com/archipelago-physics/archipelago/internal/state/body"

// Item is what holds a slot of a table.
type Item struct {
	// ID is zero for an empty slot.
	ID body.ID
	// Tag is the game's own name for it.
	Tag uint64
	// Gone is set from its removal until the simulation has confirmed that.
	Gone bool
}

// Shown reports whether the game sees it.
func (t Item) Shown() bool { return t.ID != 0 && !t.Gone }

// Change is what a restore did to a slot. The ID may be the same. The zero Change stands for none.
type Change struct{ Was, Now Item }

// Items is what every table offers to one that mirrors it in a game's components.
type Items interface {
	// Observe hands the table's tags to an observer. A new thing then has none until it is given one.
	Observe(Observer)
	// Tag and SetTag also know the things that are Gone.
	Tag(body.ID) uint64
	SetTag(body.ID, uint64)
	// Each visits the items by slot, Gone or not.
	Each(func(Item))
	// TakeChanges returns what has been restored since the last call. It is valid until the next restore.
	TakeChanges() []Change
}

// Observer hears of changes to a table.
type Observer interface {
	// Made tells of a thing that came through the queue.
	Made(body.ID)
	// Editing comes before an edit that came through the queue is shown, so that the game's own
	// writes can be taken in first. Edited comes after every edit.
	Editing(Item)
	Edited(Item)
	// Ended tells of a thing that the game no longer sees.
	Ended(Item, Ending)
}

// Ending says who ended a thing.
type Ending uint8

// The endings.
const (
	ByOwner Ending = iota
	ByQueue
	BySimulation
	// WithOwnersBody is for a thing that went with a body which the owner removed.
	WithOwnersBody
)

// watch is a table's link to its observer.
type watch struct {
	Observer
	observed bool
	changes  []Change
}

type noObserver struct{}

func (noObserver) Made(body.ID)       {}
func (noObserver) Editing(Item)       {}
func (noObserver) Edited(Item)        {}
func (noObserver) Ended(Item, Ending) {}

func (w *watch) Observe(o Observer) { w.Observer, w.observed = o, true }

func (w *watch) TakeChanges() []Change {
	changes := w.changes
	w.changes = changes[:0]
	return changes
}

// restored logs a change, and returns the slot's new item. A saved tag may mean something else to
// an observer by now, so a thing keeps the tag that it has, or waits for one.
func (w *watch) restored(was, now Item) Item {
	if !w.observed {
		return now
	}
	if was.ID != 0 || now.ID != 0 {
		w.changes = append(w.changes, Change{was, now})
	}
	if now.Tag = 0; now.ID == was.ID {
		now.Tag = was.Tag
	}
	return now
}
