package archive

import (
	"errors"
	"fmt"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Format is the version of the layout that this release writes, and the newest that it reads.
const Format = 1

// The frames. A file starts with a Save or a Recording frame.
const (
	SaveFrame      wire.Tag = "ARCS"
	RecordingFrame wire.Tag = "ARCR"
	CatalogFrame   wire.Tag = "CTLG"
	WorldFrame     wire.Tag = "WRLD"
	GameFrame      wire.Tag = "GAME"
	InputsFrame    wire.Tag = "STEP"
	HashFrame      wire.Tag = "HASH"
	EndFrame       wire.Tag = "DONE"
)

// WriteHeader writes a file's first frame.
func WriteHeader(w *wire.Writer, kind wire.Tag) {
	format, simulation := uint32(Format), uint32(sim.Version)
	c := w.Begin(kind)
	wire.U32(c, &format)
	wire.U32(c, &simulation)
	w.End()
}

// ReadHeader reads a file's first frame, and returns the version of the simulation that wrote it.
func ReadHeader(r *wire.Reader, kind wire.Tag) (simulation uint32, err error) {
	names := map[wire.Tag]string{SaveFrame: "save", RecordingFrame: "recording"}
	tag, c, err := r.Next()
	switch {
	case tag != "" && names[tag] == "":
		return 0, fmt.Errorf("the file is no %s: it starts with %q, not %q", names[kind], tag, kind)
	case err != nil:
		return 0, err
	case tag != kind:
		return 0, fmt.Errorf("the file is a %s, not a %s", names[tag], names[kind])
	}
	var format uint32
	switch wire.U32(c, &format); {
	case format > Format:
		return 0, fmt.Errorf("the file has format %d, which is newer than this release's %d: update Archipelago", format, Format)
	case format == 0:
		c.Fail(errors.New("the format is 0"))
	}
	wire.U32(c, &simulation)
	return simulation, Invalid(tag, c.Finish())
}

// ReadFrame reads a frame that must come next.
func ReadFrame(r *wire.Reader, want wire.Tag, read func(*wire.Coder)) error {
	tag, c, err := r.Next()
	if err != nil {
		return err
	}
	if tag != want {
		return Invalid(tag, fmt.Errorf("want %s here", want))
	}
	read(c)
	return Invalid(tag, c.Finish())
}

// Invalid blames an error, if there is one, on the content of a frame.
func Invalid(tag wire.Tag, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the file is invalid: frame %q: %w", tag, err)
}

// WriteEnd writes a file's last frame.
func WriteEnd(w *wire.Writer) {
	w.Begin(EndFrame)
	w.End()
}
