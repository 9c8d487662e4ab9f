package archipelago

import (
	"cmp"
	"fmt"

	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// ledger checks that each slot of a save, for bodies or for joints, has exactly one use.
type ledger struct {
	name         string
	generations  []uint32
	make, remove sim.Op
	slots        []entry
	err          error
}

type entry struct {
	id body.ID
	// used is set for a tenant and for a place among the unused. A tenant is shown if it must have
	// a record, and leaving if the game's goroutine has removed it.
	used, shown, leaving, recorded bool
}

func (l *ledger) fail(format string, args ...any) {
	if l.err == nil {
		l.err = fmt.Errorf(l.name+" "+format, args...)
	}
}

func (l *ledger) use(slot int32, e entry) {
	if slot < 0 || int(slot) >= len(l.slots) || l.slots[slot].used {
		l.fail("slot %d does not exist, or has two uses", slot)
		return
	}
	l.slots[slot] = e
	l.slots[slot].used = true
}

func (l *ledger) tenant(id body.ID, shown bool) {
	if l.use(id.Slot(), entry{id: id, shown: shown}); id == 0 {
		l.fail("ID is zero")
	}
}

func (l *ledger) find(id body.ID) *entry {
	if id != 0 && int(id.Slot()) < len(l.slots) && l.slots[id.Slot()].id == id {
		return &l.slots[id.Slot()]
	}
	return &entry{}
}

func (l *ledger) open(g *savedGame, order *body.Order, limit int) {
	l.slots = make([]entry, len(l.generations))
	if len(l.slots) > limit {
		l.fail("slots number %d: the most is %d", len(l.slots), limit)
	}
	for _, slot := range order.Unused {
		l.use(slot, entry{})
	}
	batches := []*sim.Batch{&g.pending}
	for i := range g.producers {
		batches = append(batches, &g.producers[i].batch)
	}
	for _, b := range batches {
		for i := range b.Commands {
			if c := &b.Commands[i]; c.Op == l.make {
				l.tenant(c.ID, !c.Queued)
			}
		}
	}
}

// removals follows the game's commands in order, since one that comes before the making does nothing.
func (l *ledger) removals(pending *sim.Batch) {
	for i := range pending.Commands {
		if c := &pending.Commands[i]; c.Op == l.make || c.Op == l.remove {
			l.find(c.ID).leaving = c.Op == l.remove
		}
	}
}

func (l *ledger) record(id body.ID, gone bool) {
	e := l.find(id)
	if !e.shown || e.recorded || e.leaving != gone {
		l.fail("%#x has a record that does not agree with the world and the commands", uint64(id))
	}
	e.recorded = true
}

func (l *ledger) close() error {
	for slot, e := range l.slots {
		if !e.used || e.shown != e.recorded || l.generations[slot] > body.MaxGeneration {
			l.fail("slot %d is unaccounted for", slot)
		}
	}
	return l.err
}

// check refuses a game's side that does not agree with the simulation.
func (g *savedGame) check(s *sim.State) error {
	bodies := ledger{name: "body", generations: g.bodyGenerations, make: sim.Spawn, remove: sim.Remove}
	bodies.open(g, &g.bodyOrder, sim.MaxBodies)
	for _, at := range s.Bodies.Slots {
		if at.ID != 0 {
			bodies.tenant(at.ID, true)
		}
	}
	bodies.removals(&g.pending)
	for i := range g.records {
		bodies.record(g.records[i].ID, g.records[i].Gone)
	}

	for i := range g.characters {
		id := g.characters[i].id
		if e := bodies.find(id); !e.recorded || e.leaving || i > 0 && id.Slot() <= g.characters[i-1].id.Slot() {
			bodies.fail("%#x has a character's record, but is gone or out of order", uint64(id))
		}
	}

	joints := ledger{name: "joint", generations: g.jointGenerations, make: sim.AddJoint, remove: sim.RemoveJoint}
	joints.open(g, &g.jointOrder, sim.MaxJoints)
	for i := range s.Joints.All {
		if id := s.Joints.All[i].ID; id != 0 {
			joints.tenant(id, true)
		}
	}
	joints.removals(&g.pending)
	for i := range g.joints {
		joints.record(g.joints[i].id, g.joints[i].gone)
	}

	for i := 1; i < len(g.producers); i++ {
		if g.producers[i].producer <= g.producers[i-1].producer {
			return fmt.Errorf("producer %d is out of order", g.producers[i].producer)
		}
	}
	return cmp.Or(bodies.close(), joints.close())
}
