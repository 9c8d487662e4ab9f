package archipelago

import (
	"errors"
	"io"

	"github.com/archipelago-physics/archipelago/internal/base/atomicfile"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/persist/archive"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Save writes the whole world, with its settings, shapes and materials, for [Physics.Load]. It
// holds what a [Snapshot] does, except for broken joints; the game saves its own components itself.
// Every later release opens it, on any platform.
//
// It waits and searches for written components as [Physics.Snapshot] does.
func (p *Physics) Save(w io.Writer) error {
	if w == nil {
		return errors.New("archipelago: the writer is nil")
	}
	if err := p.settle(); err != nil {
		return err
	}
	var game savedGame
	p.eachRecord(func(r *view.Record) {
		image, _ := p.view.Capture(r.ID.Slot())
		game.records = append(game.records, image)
	})
	p.queue.lock()
	p.captureGame(&game.gameState)
	game.bodyGenerations, game.jointGenerations = p.bodies.ids.Generations(), p.joints.ids.Generations()
	p.queue.unlock()
	// The catalog is taken last, so that it has whatever the producers' commands use.
	state := p.runner.state
	state.Catalog = p.currentCatalog()

	out := &wire.Writer{To: w}
	archive.WriteHeader(out, archive.SaveFrame)
	new(archive.CatalogWriter).Write(out, &state.Catalog)
	archive.WriteWorld(out, state)
	game.code(out.Begin(archive.GameFrame), &state.Catalog)
	out.End()
	archive.WriteEnd(out)
	return failedTo("save", out.Err)
}

// SaveFile is Save to a file. It writes under a temporary name and renames, so a failure or a
// crash leaves an earlier file whole.
func (p *Physics) SaveFile(path string) error {
	var saveErr error
	err := atomicfile.Write(path, func(w io.Writer) error {
		saveErr = p.Save(w)
		return saveErr
	})
	if saveErr != nil {
		return saveErr
	}
	return failedTo("save "+path, err)
}
