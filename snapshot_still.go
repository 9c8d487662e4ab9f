package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/cow"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// history is what a world keeps for the sake of its snapshots.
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
	// resets counts the calls of World.Reset.
	resets      uint64
	jointFilter ecs.Mask
	rehousing
}

type family = cow.Family[stillSlot]

// stillSlot is the simulation's and the game's side of a still slot. Either may be empty.
type stillSlot struct {
	static sim.StaticImage
	record view.Image
}

// Every slot must fit in a cow.Array.
const _ = uint(cow.Len - sim.MaxBodies)

// slotSet is a list without repeats.
type slotSet struct {
	list []int32
	has  []uint64
}

func (s *slotSet) add(slot int32) {
	s.has = buffer.Extend(s.has, int(slot/64)+1)
	if bit := uint64(1) << (slot % 64); s.has[slot/64]&bit == 0 {
		s.has[slot/64] |= bit
		s.list = append(s.list, slot)
	}
}

func (s *slotSet) clear() {
	for _, slot := range s.list {
		s.has[slot/64] = 0
	}
	s.list = s.list[:0]
}

// note takes note of the slots that commands may change.
func (h *history) note(b *sim.Batch) {
	if h.family == nil {
		return
	}
	for i := range b.Commands {
		switch c := &b.Commands[i]; c.Op {
		case sim.Spawn, sim.Remove, sim.Teleport, sim.Rotate, sim.SetVelocity, sim.SetLinear, sim.SetAngular, sim.Configure:
			h.stale.add(c.ID.Slot())
		case sim.ShiftOrigin:
			h.allStale = true
		}
	}
}

// updateStill makes history.still true. No step may be under way.
func (p *Physics) updateStill() {
	h, state := &p.history, p.runner.state
	if h.family == nil {
		h.family, h.allStale = &family{}, true
	}
	h.note(&p.pending)
	// Running out of serials renumbers every body.
	if h.allStale || state.Bodies.LastSerial < h.lastSerial {
		p.eachRecord(func(r *view.Record) { h.stale.add(r.ID.Slot()) })
	}
	for _, slot := range h.stale.list {
		now := p.captureStill(state, slot)
		if now != (stillSlot{}) || *stillAt(&h.still, slot, &now) != now {
			h.family.Set(&h.still, slot, &now)
		}
	}
	h.stale.clear()
	h.allStale, h.lastSerial = false, state.Bodies.LastSerial
}

func (p *Physics) captureStill(state *sim.State, slot int32) stillSlot {
	if state.InImage(slot) {
		return stillSlot{}
	}
	record, _ := p.view.Capture(slot)
	return stillSlot{state.CaptureStatic(slot), record}
}

// stillAt returns a slot's entry, or otherwise if it has none.
func stillAt(still *cow.Array[stillSlot], slot int32, otherwise *stillSlot) *stillSlot {
	if entry := still.Get(slot); entry != nil {
		return entry
	}
	return otherwise
}

// forget disowns every snapshot, and lets go of what was kept for them.
func (h *history) forget() {
	*h = history{resets: h.resets, rehousing: rehousing{restored: h.restored}}
}
