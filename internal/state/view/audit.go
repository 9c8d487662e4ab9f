package view

import (
	"fmt"
	"iter"

	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Audit checks that the two sides of a save agree.
type Audit struct {
	State  *sim.State
	saved  *Saved
	bodies *ledger
	err    error
}

// Audit refuses a saved view that does not agree with the saved simulation.
func (v *View) Audit(state *sim.State, saved *Saved) error {
	a := &Audit{State: state, saved: saved}
	simulated := func(yield func(body.ID) bool) {
		for _, at := range state.Bodies.Slots {
			yield(at.ID)
		}
	}
	a.bodies = a.account(sim.BodyIDs, simulated, func(yield func(Item) bool) {
		for i := range saved.bodies {
			yield(saved.bodies[i].Item)
		}
	})
	for _, t := range v.Tables {
		t.Audit(a)
	}
	return a.err
}

// Fail keeps an error, unless there is an earlier one.
func (a *Audit) Fail(format string, args ...any) {
	if a.err == nil {
		a.err = fmt.Errorf(format, args...)
	}
}

// ShowsBody reports whether the saved game sees a body.
func (a *Audit) ShowsBody(id body.ID) bool {
	use := a.bodies.find(id)
	return use.recorded && !use.leaving
}

// Account checks that each slot of a kind has exactly one use, given what the simulation has in its
// slots, with zero for an empty one, and the game's records.
func (a *Audit) Account(space *sim.IDSpace, simulated iter.Seq[body.ID], records iter.Seq[Item]) {
	a.account(space, simulated, records)
}

func (a *Audit) account(space *sim.IDSpace, simulated iter.Seq[body.ID], records iter.Seq[Item]) *ledger {
	index := a.saved.indexOf(space)
	generations := a.saved.generations[index]
	l := &ledger{a, space, make([]use, len(generations))}
	if len(l.slots) > space.Limit {
		a.Fail("%s slots number %d: the most is %d", space.Name, len(l.slots), space.Limit)
	}
	for _, slot := range a.saved.orders[index].Unused {
		l.claim(slot, use{})
	}
	for id := range simulated {
		if id != 0 {
			l.claim(id.Slot(), use{id: id, shown: true})
		}
	}
	for i := range a.saved.producers {
		l.follow(&a.saved.producers[i].batch)
	}
	l.follow(&a.saved.pending)
	for t := range records {
		use := l.find(t.ID)
		if !use.shown || use.recorded || use.leaving != t.Gone {
			a.Fail("%s %#x has a record that does not agree with the world and the commands", space.Name, uint64(t.ID))
		}
		use.recorded = true
	}
	for slot, use := range l.slots {
		if !use.claimed || use.shown != use.recorded || generations[slot] > body.MaxGeneration {
			a.Fail("%s slot %d is unaccounted for", space.Name, slot)
		}
	}
	return l
}

type ledger struct {
	audit *Audit
	space *sim.IDSpace
	slots []use
}

type use struct {
	id body.ID
	// claimed is set for an item and for a place among the unused. An item is shown if it must have
	// a record, and leaving if the owner has removed it.
	claimed, shown, leaving, recorded bool
}

func (l *ledger) claim(slot int32, u use) {
	if slot < 0 || int(slot) >= len(l.slots) || l.slots[slot].claimed {
		l.audit.Fail("%s slot %d does not exist, or has two uses", l.space.Name, slot)
		return
	}
	u.claimed = true
	l.slots[slot] = u
}

func (l *ledger) find(id body.ID) *use {
	if id != 0 && int(id.Slot()) < len(l.slots) && l.slots[id.Slot()].id == id {
		return &l.slots[id.Slot()]
	}
	return &use{}
}

// follow goes through commands in order, since a removal that comes before the making does nothing.
func (l *ledger) follow(b *sim.Batch) {
	for _, c := range b.Commands {
		switch about := c.Op.Describe(); {
		case about.IDs != l.space:
		case about.Role == sim.Makes && c.ID == 0:
			l.audit.Fail("%s ID is zero", l.space.Name)
		case about.Role == sim.Makes:
			l.claim(c.ID.Slot(), use{id: c.ID, shown: !c.Queued})
		case about.Role == sim.Removes && !c.Queued:
			l.find(c.ID).leaving = true
		}
	}
}
