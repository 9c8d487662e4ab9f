package archipelago

import (
	"bufio"
	"errors"
	"io"
	"os"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/persist/archive"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Load replaces the world by one that [Physics.Save] wrote, which then goes on with the same bits.
// It reads nothing beyond the save's end. If it fails, the world is as it was.
//
// Every body and joint is removed with its entity, and the saved ones get new entities, which
// Restored.Replaced maps the saved entities to. IDs and the handles of shapes and materials are
// those of the saved world, so the ones from before mean nothing, and neither do snapshots. The
// saved settings replace those of [Config] from Hz to HitSpeed.
func (p *Physics) Load(r io.Reader) (Restored, error) {
	if r == nil {
		return Restored{}, errors.New("archipelago: the reader is nil")
	}
	if err := p.enterUnlocked(); err != nil {
		return Restored{}, err
	}
	if p.runner.recorder != nil {
		return Restored{}, errRecording
	}
	loaded, game, err := p.readSave(&wire.Reader{From: r})
	if err != nil {
		return Restored{}, failedTo("load", err)
	}
	if err := p.settle(); err != nil {
		return Restored{}, err
	}

	// A load is two restores: to nothing, which frees the catalog, and then to the saved world.
	h, state := &p.history, p.runner.state
	h.restored.reset()
	nothing := &moment{resets: h.resets}
	sim.New(loaded.Settings, state.Kernels, state.Pool).Capture(&nothing.sim)
	p.restore(nothing)

	p.setCatalog(loaded.Catalog)
	p.bodies.ids.Skip(game.bodyGenerations)
	p.joints.ids.Skip(game.jointGenerations)
	p.clock.step, p.clock.owed = newClock(loaded.Settings.Hz, 0).step, 0
	p.restore(game.moment(loaded, h))
	h.forget()
	return h.restored, nil
}

// LoadFile is Load from a file.
func (p *Physics) LoadFile(path string) (Restored, error) {
	file, err := os.Open(path)
	if err != nil {
		return Restored{}, failedTo("load", err)
	}
	defer func() { _ = file.Close() }()
	return p.Load(bufio.NewReader(file))
}

// readSave reads and checks a save, and touches nothing of p.
func (p *Physics) readSave(r *wire.Reader) (*sim.State, *savedGame, error) {
	if _, err := archive.ReadHeader(r, archive.SaveFrame); err != nil {
		return nil, nil, err
	}
	catalog, world, game := archive.NewCatalogReader(), &archive.World{}, &savedGame{}
	for _, frame := range []struct {
		tag  wire.Tag
		read func(*wire.Coder)
	}{
		{archive.CatalogFrame, catalog.Read},
		{archive.WorldFrame, func(c *wire.Coder) { world.Code(c, &catalog.Catalog) }},
		{archive.GameFrame, func(c *wire.Coder) { game.code(c, &catalog.Catalog) }},
		{archive.EndFrame, func(*wire.Coder) {}},
	} {
		if err := archive.ReadFrame(r, frame.tag, frame.read); err != nil {
			return nil, nil, err
		}
	}
	live := p.runner.state
	state, err := world.Build(catalog.Catalog, live.Kernels, live.Pool, len(game.bodyGenerations), len(game.jointGenerations))
	if err != nil {
		return nil, nil, err
	}
	return state, game, archive.Invalid(archive.GameFrame, game.check(state))
}

func (p *Physics) setCatalog(c sim.Catalog) {
	index := catalogIndex{map[*solid.Shape]components.ShapeID{}, map[components.Material]components.MaterialID{}}
	for id := len(c.Shapes) - 1; id > 0; id-- {
		index.shapes[c.Shapes[id]] = components.ShapeID(id)
	}
	for id := len(c.Materials) - 1; id > 0; id-- {
		index.materials[c.Materials[id]] = components.MaterialID(id)
	}
	p.view.Lock()
	defer p.view.Unlock()
	p.view.Catalog, p.runner.state.Catalog, p.catalog = c, c, index
}

// moment returns the saved world as a snapshot, whose entities are of no world.
func (g *savedGame) moment(s *sim.State, h *history) *moment {
	m := &moment{resets: h.resets - 1, drawAt: float64(s.Steps), gameState: g.gameState}
	s.Capture(&m.sim)
	for _, record := range g.records {
		if slot := record.ID.Slot(); s.InImage(slot) {
			m.moving = append(m.moving, movingRecord{Image: record})
		} else {
			h.family.Set(&m.still, slot, &stillSlot{s.CaptureStatic(slot), record})
		}
	}
	return m
}
