package persist

import (
	"errors"
	"fmt"
	"io"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/persist/format1"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/systems"
)

// Player plays a recording on a simulation of its own.
type Player struct {
	// State is nil until the first world has been read.
	State *sim.State
	// Steps counts those that were run, Restores the worlds that the game went back to, and
	// Keyframes those that the player followed.
	Steps, Restores, Keyframes int

	machine  Machine
	frames   wire.Reader
	header   header
	catalog  *catalogReader
	sections *sections
	pipeline *systems.Pipeline
	batch    sim.Batch
	result   sim.Result
	edits    recordedEdits
	// due is set from the reading of a step until it is run, and unchecked until its hash.
	due, unchecked bool
}

// NewPlayer reads a recording's header.
func NewPlayer(in io.Reader, m Machine) (p *Player, err error) {
	p = &Player{machine: m, frames: wire.Reader{From: in}, catalog: newCatalogReader()}
	p.sections = newSections(&p.catalog.Catalog)
	p.header, err = readHeader(&p.frames, recordingFrame)
	return p, err
}

// Version returns that of the simulation which made the recording.
func (p *Player) Version() uint32 { return p.header.simulation }

// Next plays up to the next recorded hash, and returns it. It reports false at the recording's end.
func (p *Player) Next() (hash uint64, more bool, err error) {
	for {
		tag, c, err := p.frames.Next()
		if p.due {
			// Its edits of contacts follow a step, if it has any. One that was cut short is played too.
			if p.due, p.edits = false, nil; err == nil && tag == termsFrame {
				codeEdits(c, (*[]sim.Edit)(&p.edits))
				if err = invalid(tag, c.Finish()); err != nil {
					return 0, false, err
				}
				tag, c, err = p.frames.Next()
			}
			p.step()
		}
		if err != nil {
			return 0, false, err
		}
		needsWorld := tag == stepFrame || tag == editFrame || tag == endFrame
		switch {
		case p.unchecked != (tag == hashFrame), needsWorld && (p.State == nil || len(p.sections.payloads) > 0):
			c.Fail(errors.New("it is out of place"))
		case tag == catalogFrame:
			p.catalog.read(c, p.header.format)
		case tag == stepFrame, tag == editFrame:
			p.play(tag, c)
		case tag == hashFrame:
			wire.U64(c, &hash)
			p.unchecked = false
		case tag == fromFrame, tag == keyFrame:
			err = p.takeWorld(tag)
		case tag != endFrame:
			// A world of format 1 is one frame.
			if p.sections.add(p.header.format, tag, c); p.header.format == 1 && c.Finish() == nil {
				err = p.takeWorld(fromFrame)
			}
		}
		if err == nil {
			err = invalid(tag, c.Finish())
		}
		if err != nil || tag == hashFrame || tag == endFrame {
			return hash, err == nil && tag == hashFrame, err
		}
	}
}

// takeWorld goes on from the sections that have been collected. The version that made a recording
// reaches its keyframes by itself.
func (p *Player) takeWorld(mark wire.Tag) error {
	s := p.sections
	if mark == keyFrame && p.Version() == sim.Version {
		clear(s.payloads)
		return nil
	}
	s.codec.Packed = map[*sim.IDSpace]map[int32]int32{}
	state, pipeline := s.readWorld(p.machine)
	switch err := s.finish(); {
	case err != nil:
		return err
	case mark == keyFrame:
		p.Keyframes++
	case p.State != nil:
		p.Restores++
	}
	p.State, p.pipeline = state, pipeline
	return nil
}

func (p *Player) play(tag wire.Tag, c *wire.Coder) {
	if p.header.format == 1 {
		c.Data = format1.Commands(c)
	}
	codec := &p.sections.codec
	codec.Coder = c
	if codec.Batch(&p.batch, false); c.Finish() != nil {
		return
	}
	if c.Fail(p.checkSlots()); c.Err != nil {
		return
	}
	if p.catalog.freed && !p.catalog.HasShapesOf(p.State) {
		c.Fail(errors.New("a shape was freed while a body had it"))
		return
	}
	p.State.Catalog, p.catalog.freed = p.catalog.Catalog, false
	p.result.Reset()
	if tag == editFrame {
		p.pipeline.Apply(&p.batch, &p.result)
		return
	}
	p.due, p.unchecked = true, true
}

func (p *Player) step() {
	p.State.Editing.Editor = p.edits.edit
	p.pipeline.Step(&p.batch, &p.result)
	p.Steps++
}

// checkSlots checks that whatever the batch makes has a slot to itself.
func (p *Player) checkSlots() error {
	type place struct {
		space *sim.IDSpace
		slot  int32
	}
	made := map[place]bool{}
	for i, c := range p.batch.Commands {
		about := c.Op.Describe()
		if about.Role != sim.Makes {
			continue
		}
		at := place{about.IDs, c.ID.Slot()}
		if c.ID == body.ID(0) || made[at] || at.space == sim.BodyIDs && p.State.Bodies.Holds(at.slot) {
			return fmt.Errorf("command %d: what it makes has no slot of its own", i)
		}
		made[at] = true
	}
	return nil
}
