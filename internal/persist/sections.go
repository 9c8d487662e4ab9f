package persist

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/feature"
	"github.com/archipelago-physics/archipelago/internal/persist/format1"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// The sections that belong to no feature.
const (
	settingsSection wire.Tag = "SETS"
	bodiesSection   wire.Tag = "BODY"
	touchesSection  wire.Tag = "TUCH"
	attachedSection wire.Tag = "ATCH"
	cacheSection    wire.Tag = "CACH"

	recordsSection  wire.Tag = "BREC"
	keysSection     wire.Tag = "KEYS"
	commandsSection wire.Tag = "WAIT"
	eventsSection   wire.Tag = "EVNT"
)

// writer writes frames through a codec. It allocates nothing once its buffers have grown.
type writer struct {
	wire.Writer
	codec   sim.Codec
	kinds   []feature.Kind
	catalog catalogWriter
}

func newWriter(out wire.Writer, kind wire.Tag) *writer {
	w := &writer{Writer: out, codec: sim.Codec{Ops: feature.Commands()}, kinds: feature.All()}
	writeHeader(&w.Writer, kind)
	return w
}

// useCatalog writes what has changed of the shapes and materials.
func (w *writer) useCatalog(catalog *sim.Catalog) {
	w.codec.Catalog = catalog
	w.catalog.write(&w.Writer, catalog)
}

func (w *writer) begin(tag wire.Tag) *sim.Codec {
	w.codec.Coder = w.Begin(tag)
	return &w.codec
}

// endSection leaves out a section that is all zeros. So a file has only the sections of the
// features that its world uses, and opens in a release that lacks the others.
func (w *writer) endSection() {
	if !w.IsBlank() {
		w.End()
	}
}

// sections collects a world's frames, since they are not read in the order of the file.
type sections struct {
	payloads map[wire.Tag][]byte
	codec    sim.Codec
	err      error
}

func newSections(catalog *sim.Catalog) *sections {
	return &sections{payloads: map[wire.Tag][]byte{}, codec: sim.Codec{Catalog: catalog, Ops: feature.Commands()}}
}

// add takes all of a frame's data.
func (s *sections) add(format uint32, tag wire.Tag, c *wire.Coder) {
	if format == 1 {
		converted := format1.Sections(tag, c)
		for _, tag := range slices.Sorted(maps.Keys(converted)) {
			s.put(tag, converted[tag], c)
		}
		return
	}
	s.put(tag, slices.Clone(c.Data), c)
	c.Data = nil
}

func (s *sections) put(tag wire.Tag, payload []byte, c *wire.Coder) {
	if _, repeated := s.payloads[tag]; repeated {
		c.Fail(errors.New("it is repeated"))
	}
	s.payloads[tag] = payload
}

// read reads a section, if the file has it and all has gone well so far.
func (s *sections) read(tag wire.Tag, read func(*sim.Codec)) {
	if payload, ok := s.payloads[tag]; ok && s.err == nil {
		delete(s.payloads, tag)
		s.codec.Coder = &wire.Coder{Data: payload, Reading: true}
		read(&s.codec)
		s.err = invalid(tag, s.codec.Finish())
	}
}

// finish refuses a section that nothing has read: to skip it would lose a part of the world.
func (s *sections) finish() error {
	if s.err == nil && len(s.payloads) > 0 {
		return fmt.Errorf("the file has a section %q, which this release does not know here: update Archipelago",
			slices.Min(slices.Collect(maps.Keys(s.payloads))))
	}
	return s.err
}
