package persist

import (
	"errors"

	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/feature"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/systems"
	"github.com/archipelago-physics/archipelago/tasks"
)

// Machine is what a simulation that is read will run on.
type Machine struct {
	Kernels *kernel.Table
	Pool    *tasks.Pool
}

// writeLogical writes what any release needs of a simulation that is between two steps.
func (w *writer) writeLogical(s *sim.State) {
	w.useCatalog(&s.Catalog)
	s.CodeSettings(w.begin(settingsSection))
	w.endSection()
	s.WriteBodies(w.begin(bodiesSection))
	w.endSection()
	for i, f := range s.Features {
		f.Write(w.begin(w.kinds[i].Section))
		w.endSection()
	}
	s.WriteTouches(w.begin(touchesSection), false)
	w.endSection()
	s.WriteTouches(w.begin(attachedSection), true)
	w.endSection()
}

// writeWorld adds what the same version needs to go on bit for bit.
func (w *writer) writeWorld(s *sim.State) {
	w.writeLogical(s)
	c, version := w.begin(cacheSection), uint32(sim.Version)
	wire.U32(c.Coder, &version)
	s.CodeCache(c)
	w.End()
}

// readWorld builds a simulation. Without a cache of this version it starts cold.
func (s *sections) readWorld(m Machine) (*sim.State, *systems.Pipeline) {
	if _, ok := s.payloads[settingsSection]; !ok && s.err == nil {
		s.err = invalid(settingsSection, errors.New("it is missing"))
	}
	state := feature.NewState(sim.Settings{Hz: 1, Substeps: 1}, m.Kernels, m.Pool)
	state.Catalog = *s.codec.Catalog
	s.read(settingsSection, state.CodeSettings)
	s.read(bodiesSection, state.ReadBodies)
	for i, kind := range feature.All() {
		s.read(kind.Section, state.Features[i].Read)
	}
	warm := false
	s.read(cacheSection, func(c *sim.Codec) {
		var version uint32
		wire.U32(c.Coder, &version)
		if warm = version == sim.Version; warm {
			state.CodeCache(c)
		} else {
			c.Data = nil
		}
	})
	s.read(touchesSection, func(c *sim.Codec) { state.ReadTouches(c, false) })
	s.read(attachedSection, func(c *sim.Codec) { state.ReadTouches(c, true) })
	pipeline := systems.NewPipeline(state, false)
	if !warm && s.err == nil {
		state.StartCold()
		pipeline.Prime()
	}
	return state, pipeline
}
