package archive

import (
	"errors"
	"fmt"

	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/systems"
	"github.com/archipelago-physics/archipelago/tasks"
)

// Player plays a recording on a simulation of its own.
type Player struct {
	Kernels *kernel.Table
	Pool    *tasks.Pool
	// State is nil until the first world has been read.
	State *sim.State
	// Steps counts those that were run, and Rewinds the worlds after the first.
	Steps, Rewinds int

	catalog        *CatalogReader
	pipeline       *systems.Pipeline
	bodies, joints renaming
	batch          sim.Batch
	result         sim.Result
	// unchecked is set from a step until its hash.
	unchecked bool
}

// renaming packs the slots of a file's IDs, so that a false one cannot cost memory. No result
// depends on slots.
type renaming map[int32]int32

func (r renaming) rename(id *body.ID) {
	if *id == 0 {
		return
	}
	slot, ok := r[id.Slot()]
	if !ok {
		slot = int32(len(r))
		r[id.Slot()] = slot
	}
	*id = body.MakeID(slot, id.Generation())
}

// Next plays up to the next recorded hash, and returns it. It reports false at the recording's end.
func (p *Player) Next(r *wire.Reader) (hash uint64, more bool, err error) {
	if p.catalog == nil {
		p.catalog = NewCatalogReader()
	}
	for {
		tag, c, err := r.Next()
		if err != nil {
			return 0, false, err
		}
		switch {
		case p.unchecked != (tag == HashFrame), p.State == nil && tag != CatalogFrame && tag != WorldFrame:
			c.Fail(errors.New("it is out of place"))
		case tag == CatalogFrame:
			p.catalog.Read(c)
		case tag == WorldFrame:
			if err := p.readWorld(c); err != nil {
				return 0, false, err
			}
		case tag == InputsFrame:
			p.step(c)
		case tag == HashFrame:
			wire.U64(c, &hash)
			p.unchecked = false
		case tag != EndFrame:
			c.Fail(errors.New("there is no such frame in a recording"))
		}
		if err := Invalid(tag, c.Finish()); err != nil || tag == HashFrame || tag == EndFrame {
			return hash, err == nil && tag == HashFrame, err
		}
	}
}

func (p *Player) readWorld(c *wire.Coder) error {
	var w World
	if w.Code(c, &p.catalog.Catalog); c.Finish() != nil {
		return Invalid(WorldFrame, c.Err)
	}
	p.bodies, p.joints = renaming{}, renaming{}
	w.rename(p.bodies, p.joints)
	state, err := w.Build(p.catalog.Catalog, p.Kernels, p.Pool, len(p.bodies), len(p.joints))
	if err != nil {
		return err
	}
	if p.State != nil {
		p.Rewinds++
	}
	p.State, p.pipeline = state, systems.NewPipeline(state, false)
	return nil
}

func (w *World) rename(bodies, joints renaming) {
	for i := range w.bodies {
		bodies.rename(&w.bodies[i].id)
	}
	for i := range w.joints {
		joints.rename(&w.joints[i].id)
		bodies.rename(&w.joints[i].spec.A)
		bodies.rename(&w.joints[i].spec.B)
	}
	for i := range w.characters {
		bodies.rename(&w.characters[i].ID)
		bodies.rename(&w.characters[i].Ground.Body)
	}
	for i := range w.pairs {
		bodies.rename(&w.pairs[i].a)
		bodies.rename(&w.pairs[i].b)
	}
}

func (p *Player) step(c *wire.Coder) {
	if CodeBatch(c, &p.catalog.Catalog, &p.batch, false); c.Finish() != nil {
		return
	}
	if c.Fail(p.admit()); c.Err != nil {
		return
	}
	p.State.Catalog = p.catalog.Catalog
	p.result.Reset()
	p.pipeline.Step(&p.batch, &p.result)
	p.Steps++
	p.unchecked = true
}

// admit renames the batch's IDs, and checks that whatever it makes has a slot to itself.
func (p *Player) admit() error {
	s := p.State
	for i := range p.batch.Joints {
		p.bodies.rename(&p.batch.Joints[i].A)
		p.bodies.rename(&p.batch.Joints[i].B)
	}
	type place struct {
		op   sim.Op
		slot int
	}
	made := map[place]bool{}
	for i := range p.batch.Commands {
		c := &p.batch.Commands[i]
		if c.Op == sim.AddJoint || c.Op == sim.SetJoint || c.Op == sim.RemoveJoint {
			p.joints.rename(&c.ID)
		} else {
			p.bodies.rename(&c.ID)
		}
		at := place{c.Op, int(c.ID.Slot())}
		var taken bool
		switch c.Op {
		case sim.Spawn:
			taken = at.slot < len(s.Bodies.Slots) && s.Bodies.Slots[at.slot].ID != 0
		case sim.AddJoint:
			// A simulation that differs from the recorded one may not have broken the last tenant.
			if at.slot < len(s.Joints.All) && s.Joints.All[at.slot].ID != 0 {
				s.RemoveJoint(int32(at.slot))
			}
		default:
			continue
		}
		if taken || made[at] || c.ID == 0 {
			return fmt.Errorf("command %d: what it makes has no slot of its own", i)
		}
		made[at] = true
	}
	return nil
}
