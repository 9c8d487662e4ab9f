package engine

import (
	"bufio"
	"errors"
	"io"
	"os"

	"github.com/archipelago-physics/archipelago/internal/base/atomicfile"
	"github.com/archipelago-physics/archipelago/internal/feature"
	"github.com/archipelago-physics/archipelago/internal/persist"
)

var (
	errNoReader = errors.New("archipelago: the reader is nil")
	errNoWriter = errors.New("archipelago: the writer is nil")
)

// Save writes what a [Snapshot] holds, with the settings, shapes and materials, for [World.Load].
// Every later release opens it, on any platform. It waits as [World.Wait] does.
func (w *World) Save(out io.Writer) error {
	if out == nil {
		return errNoWriter
	}
	if err := w.settle(); err != nil {
		return err
	}
	return failedTo("save", persist.Save(out, w.runner.state, w.view))
}

// SaveFile is Save to a file, which is replaced whole or not at all. It keeps the file's mode, and
// writes through a symbolic link.
func (w *World) SaveFile(path string) error {
	if err := w.settle(); err != nil {
		return err
	}
	return failedTo("save "+path, atomicfile.Write(path, func(out io.Writer) error { return persist.Save(out, w.runner.state, w.view) }))
}

// Load replaces the world by one that [World.Save] wrote. It reads nothing beyond the save's end.
// If it fails, the world is as it was. The release that wrote the save goes on with the same bits.
// One that simulates otherwise finds the contacts afresh: nothing wakes, and touches go on.
//
// IDs, tags and the handles of shapes and materials are those of the saved world, so the ones from
// before mean nothing, and neither do snapshots. The saved settings replace those of [Config] from
// Hz to HitSpeed.
func (w *World) Load(in io.Reader) error { return w.load(in, false) }

// LoadOnto is [World.Load] for a game that is already running: its handles keep their meanings. A saved
// shape or material gets the handle of an equal one, or else a new one. The tags say which body is which.
func (w *World) LoadOnto(in io.Reader) error { return w.load(in, true) }

func (w *World) load(in io.Reader, merged bool) error {
	if in == nil {
		return errNoReader
	}
	if err := w.settleUnrecorded(); err != nil {
		return err
	}
	state, read := w.runner.state, persist.Load
	if merged {
		read = persist.Merge
	}
	loaded, saved, err := read(in, w.view, persist.Machine{Kernels: state.Kernels, Pool: state.Pool})
	if err != nil {
		return failedTo("load", err)
	}
	w.view.Load(state, feature.NewState(loaded.Settings, state.Kernels, state.Pool), loaded, saved, merged)
	w.clock.step, w.clock.owed, w.eventsStale = newClock(loaded.Settings.Hz, 0).step, 0, true
	return nil
}

// LoadFile is Load from a file.
func (w *World) LoadFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return failedTo("load", err)
	}
	defer func() { _ = file.Close() }()
	return w.Load(bufio.NewReader(file))
}
