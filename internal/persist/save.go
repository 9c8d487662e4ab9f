package persist

import (
	"fmt"
	"io"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/feature"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Save writes a simulation and its view, while no step is under way.
func Save(out io.Writer, state *sim.State, v *view.View) error {
	saved := v.Save()
	// The catalog is taken last, so that it has whatever the producers' commands use.
	state.Catalog = *v.Catalog.Current()

	w := newWriter(wire.Writer{To: out}, saveFrame)
	w.writeWorld(state)
	codeView(v, saved, func(tag wire.Tag, code func(*sim.Codec)) {
		code(w.begin(tag))
		w.endSection()
	})
	writeMark(&w.Writer, endFrame)
	return w.Err
}

func codeView(v *view.View, saved *view.Saved, section func(wire.Tag, func(*sim.Codec))) {
	section(recordsSection, saved.CodeBodies)
	for i, kind := range feature.All() {
		section(kind.RecordSection, func(c *sim.Codec) { v.Tables[i].Code(c, saved) })
	}
	section(keysSection, saved.CodeKeys)
	section(commandsSection, saved.CodeCommands)
	section(eventsSection, saved.CodeEvents)
}

// Load reads and checks a save for a view, and changes nothing of that.
func Load(in io.Reader, v *view.View, m Machine) (*sim.State, *view.Saved, error) {
	s, err := collect(&wire.Reader{From: in}, newCatalogReader())
	if err != nil {
		return nil, nil, err
	}
	return s.readSave(v, m)
}

// Merge is Load with the view's own handles. It adds the shapes and materials that the view lacks,
// and removes them again if it fails.
func Merge(in io.Reader, v *view.View, m Machine) (state *sim.State, saved *view.Saved, err error) {
	catalog, wanted := newCatalogReader(), &sim.Catalog{}
	catalog.merger = newMerger(v)
	defer func() { catalog.merger.finish(wanted) }()
	s, err := collect(&wire.Reader{From: in}, catalog)
	if err == nil {
		err = catalog.merger.addShapes(catalog.Shapes)
	}
	if err != nil {
		return nil, nil, err
	}
	s.codec.Catalog, s.codec.Renaming = v.Catalog.Current(), &catalog.merger.Renaming
	if state, saved, err = s.readSave(v, m); err == nil {
		wanted = &catalog.Catalog
	}
	return state, saved, err
}

func (s *sections) readSave(v *view.View, m Machine) (*sim.State, *view.Saved, error) {
	// The view comes first, because it shows how many slots the simulation may use.
	saved := v.NewSaved()
	codeView(v, saved, s.read)
	s.codec.Slots = saved.Slots()
	state, _ := s.readWorld(m)
	if err := s.finish(); err != nil {
		return nil, nil, err
	}
	if err := v.Audit(state, saved); err != nil {
		return nil, nil, fmt.Errorf("the file is invalid: %w", err)
	}
	return state, saved, nil
}

func collect(r *wire.Reader, catalog *catalogReader) (*sections, error) {
	h, err := readHeader(r, saveFrame)
	if err != nil {
		return nil, err
	}
	s := newSections(&catalog.Catalog)
	for {
		tag, c, err := r.Next()
		if err != nil {
			return nil, err
		}
		switch tag {
		case endFrame:
			return s, invalid(tag, c.Finish())
		case catalogFrame:
			catalog.read(c, h.format)
		default:
			s.add(h.format, tag, c)
		}
		if err := c.Finish(); err != nil {
			return nil, invalid(tag, err)
		}
	}
}
