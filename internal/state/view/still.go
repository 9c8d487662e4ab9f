package view

import (
	"github.com/archipelago-physics/archipelago/internal/base/cow"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// history is what a view keeps for the sake of its snapshots.
//
// A slot is still if the simulation has a static body in it, or none. Only a command that names a
// still slot can change it, so those slots are kept in an array that snapshots share, and brought
// up to date from the commands that have passed.
type history struct {
	// family is nil until the first snapshot, and is replaced by a load.
	family *family
	still  cow.Array[stillSlot]
	// stale holds the slots that may differ from still, and allStale stands for every slot.
	stale    slotSet
	allStale bool
	// lastSerial is the simulation's, as of still.
	lastSerial uint32
	empty      stillSlot
}

type family = cow.Family[stillSlot]

// stillSlot is the simulation's and the game's side of a still slot. Either may be empty.
type stillSlot struct {
	static sim.StaticImage
	record image
}

// Every slot must fit in a cow.Array.
const _ = uint(cow.Len - sim.MaxBodies)

func (h *history) touch(slot int32) {
	if h.family != nil {
		h.stale.add(slot)
	}
}

// Changed tells snapshots of a body that a step has changed by a command to something else.
func (v *View) Changed(id body.ID) { v.history.touch(id.Slot()) }

// note takes note of the slots that commands may change.
func (h *history) note(b *sim.Batch) {
	if h.family == nil {
		return
	}
	for _, c := range b.Commands {
		if c.Op.Describe().IDs == sim.BodyIDs {
			h.stale.add(c.ID.Slot())
		}
		h.allStale = h.allStale || c.Op == sim.ShiftOrigin
	}
}

// at returns a slot's entry in an array, which must not be written.
func (h *history) at(still *cow.Array[stillSlot], slot int32) *stillSlot {
	if entry := still.Get(slot); entry != nil {
		return entry
	}
	return &h.empty
}

// updateStill makes history.still true.
func (v *View) updateStill(state *sim.State) {
	h := &v.history
	if h.family == nil {
		h.family, h.allStale = &family{}, true
	}
	h.note(&v.Pending)
	// Running out of serials renumbers every body.
	if h.allStale || state.Bodies.LastSerial < h.lastSerial {
		v.Bodies.Records(func(r *Record) { h.stale.add(r.ID.Slot()) })
	}
	for _, slot := range h.stale.list {
		var now stillSlot
		if !state.InImage(slot) {
			now = stillSlot{state.CaptureStatic(slot), v.Bodies.capture(slot).image}
		}
		if now != h.empty || *h.at(&h.still, slot) != now {
			h.family.Set(&h.still, slot, &now)
		}
	}
	h.stale.clear()
	h.allStale, h.lastSerial = false, state.Bodies.LastSerial
}
