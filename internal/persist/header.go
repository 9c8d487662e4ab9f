package persist

import (
	"errors"
	"fmt"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Format is the version of the framing that this release writes, and the newest that it reads.
const Format = 2

// The frames that are not sections. A file starts with a save frame or a recording frame.
const (
	saveFrame      wire.Tag = "ARCS"
	recordingFrame wire.Tag = "ARCR"
	catalogFrame   wire.Tag = "CTLG"
	// fromFrame and keyFrame close the sections of a world: one that a recording goes on from, and
	// one that its steps have led to.
	fromFrame  wire.Tag = "FROM"
	keyFrame   wire.Tag = "KEYF"
	editFrame  wire.Tag = "EDIT"
	stepFrame  wire.Tag = "STEP"
	termsFrame wire.Tag = "TERM"
	hashFrame  wire.Tag = "HASH"
	endFrame   wire.Tag = "DONE"
)

type header struct{ format, simulation uint32 }

func writeHeader(w *wire.Writer, kind wire.Tag) {
	h, c := header{Format, sim.Version}, w.Begin(kind)
	wire.U32(c, &h.format)
	wire.U32(c, &h.simulation)
	w.End()
}

func readHeader(r *wire.Reader, kind wire.Tag) (h header, err error) {
	names := map[wire.Tag]string{saveFrame: "save", recordingFrame: "recording"}
	tag, c, err := r.Next()
	switch {
	case tag != "" && names[tag] == "":
		return h, fmt.Errorf("the file is no %s: it starts with %q, not %q", names[kind], tag, kind)
	case err != nil:
		return h, err
	case tag != kind:
		return h, fmt.Errorf("the file is a %s, not a %s", names[tag], names[kind])
	}
	switch wire.U32(c, &h.format); {
	case h.format > Format:
		return h, fmt.Errorf("the file has format %d, which is newer than this release's %d: update Archipelago", h.format, Format)
	case h.format == 0:
		c.Fail(errors.New("the format is 0"))
	}
	wire.U32(c, &h.simulation)
	return h, invalid(tag, c.Finish())
}

// invalid blames an error, if there is one, on the content of a frame.
func invalid(tag wire.Tag, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the file is invalid: frame %q: %w", tag, err)
}

// writeMark writes a frame that has no content.
func writeMark(w *wire.Writer, tag wire.Tag) {
	w.Begin(tag)
	w.End()
}
