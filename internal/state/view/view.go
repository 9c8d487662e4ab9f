// Package view is the game's side of a world: what it last saw or set of each thing, the commands
// that wait for a step, and the events that wait to be read. The simulation may be steps ahead.
//
//   - view.go, records.go, extras.go: the tables, and the interface that a feature's has
//   - bodies.go, edit.go, scene.go, motion.go: the bodies' table, the game's writes, queries and drawing
//   - queue.go, catalog.go, gate.go: what other goroutines may use
//   - collect.go: freeing shapes and materials
//   - results.go, publish.go, events.go, stage.go, share.go: taking a step in
//   - snapshot.go, still.go, restore.go, file.go, audit.go: snapshots and saves
package view

import (
	"cmp"
	"fmt"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/tasks"
)

// View belongs to the goroutine that owns the world, except for its Gate, Catalog, Queue and queries.
type View struct {
	Gate    Gate
	Catalog Catalog
	Bodies  Bodies
	// Tables are the features'.
	Tables []Table
	// Colliders is one of them.
	Colliders ColliderTable

	// Pending holds the owner's commands for the next step, and Queue those of other goroutines.
	Pending sim.Batch
	Queue   Queue
	// Shifted is how far the pending commands move the origin.
	Shifted geom.Vec3
	// Cascades is set if the pending commands may remove something that the game still sees.
	Cascades bool
	// MakeRoom applies the pending commands ahead of their step, if they have piled up.
	MakeRoom func()

	Events EventLog
	// Submitted counts the steps that have been started, and Taken those that have been taken in.
	Submitted, Taken uint64
	// DrawAt is the moment to draw, counted in steps.
	DrawAt               float64
	Scanning, Publishing Stage

	// Keys returns the keys for a save, by tag, and may be nil. LoadedKeys holds those of the latest load.
	Keys       func() map[uint64]uint64
	LoadedKeys map[uint64]uint64

	workers *tasks.Pool
	// loops are the owner's since they were last taken.
	loops     Loops
	raising   raising
	collector collector
	pools     []*pool
	history   history
	taking    bool
}

// Table is a kind of thing other than a body, as the game sees it. [Records] has most of its methods.
type Table interface {
	Items
	// Show takes in a step's queued commands and results. Confirm frees what they removed, after
	// the step's events have been taken in.
	Show(*Step)
	Confirm(*Step)
	// Explain completes an event that is about one of its things.
	Explain(*Event)
	RemovingBody(body.ID)
	ShiftOrigin(to geom.Vec3)

	Capture(*sim.Parts)
	Restore(*sim.Parts)
	// Code codes its section of a save, and Audit checks what was read against the simulation.
	Code(*sim.Codec, *Saved)
	Audit(*Audit)
}

// New returns the empty view of a simulation. With profile set, its stages are named to the profiler.
func New(statics *sim.Statics, workers *tasks.Pool, profile bool) *View {
	v := &View{workers: workers, Scanning: newStage("scan", profile), Publishing: newStage("publish", profile)}
	v.Catalog.Replace(sim.NewCatalog())
	v.Queue.view, v.raising.task = v, v.raiseBlock
	v.Bodies.init(v, statics)
	return v
}

// pool hands out the IDs of one kind of thing.
type pool struct {
	space *sim.IDSpace
	body.Allocator
}

func (v *View) addPool(space *sim.IDSpace) *pool {
	v.pools = append(v.pools, &pool{space: space})
	return v.pools[len(v.pools)-1]
}

func (v *View) poolOf(space *sim.IDSpace) *pool {
	for _, p := range v.pools {
		if p.space == space {
			return p
		}
	}
	return nil
}

func (p *pool) reserve() (body.ID, error) {
	id, ok := p.Reserve(p.space.Limit)
	if !ok {
		return 0, fmt.Errorf("a world holds at most %d %s", p.space.Limit, p.space.Plural)
	}
	return id, nil
}

// IsReserved reports whether an ID names something, or will once its command applies. Any
// goroutine may call it.
func (v *View) IsReserved(space *sim.IDSpace, id body.ID) bool { return v.poolOf(space).Live(id) }

// Send checks one of the owner's commands, and adds it to those of the next step.
func Send[T any](v *View, op *sim.Op[T], id body.ID, value T) error {
	err := Check(v, op, value)
	if err == nil {
		op.Add(&v.Pending, id, value)
	}
	return err
}

// Check returns the error that Send would.
func Check[T any](v *View, op *sim.Op[T], value T) error {
	return cmp.Or(op.Verify(*v.Catalog.Current(), value), v.Pending.CheckRoom())
}

// Make is Send for a command that makes something, whose ID it returns. The limit on things bounds
// the number of these, so a full batch takes them.
func Make[T any](v *View, op *sim.Op[T], value T) (body.ID, error) {
	if err := op.Verify(*v.Catalog.Current(), value); err != nil {
		return 0, err
	}
	id, err := v.poolOf(op.IDs).reserve()
	if err == nil {
		op.Add(&v.Pending, id, value)
	}
	return id, err
}

// ShiftOrigin restates all that the game sees for a new origin. No step may be under way.
func (v *View) ShiftOrigin(to geom.Vec3) error {
	if err := Send(v, sim.ShiftOrigin, 0, to); err != nil {
		return err
	}
	v.Shifted = v.Shifted.Add(to)
	v.Bodies.shiftOrigin(to)
	for _, t := range v.Tables {
		t.ShiftOrigin(to)
	}
	v.Queue.Shift(to)
	v.Events.shift(to)
	return nil
}

// Seal moves the pending commands to an empty batch, and with queued set, the queue's after them.
func (v *View) Seal(to *sim.Batch, queued bool) {
	*to, v.Pending, v.Shifted, v.Cascades = v.Pending, *to, geom.Vec3{}, false
	if queued {
		v.Queue.Drain(to)
	}
}

// HasCommands reports whether any wait for the next step.
func (v *View) HasCommands() bool { return len(v.Pending.Commands) > 0 || !v.Queue.isEmpty() }

// Idle reports whether no step is under way, or being taken in.
func (v *View) Idle() bool { return v.Submitted == v.Taken && !v.taking }
