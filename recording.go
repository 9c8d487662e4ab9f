package archipelago

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/persist/archive"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// recorder writes a recording. Its methods do nothing if it is nil.
type recorder struct {
	out     wire.Writer
	catalog archive.CatalogWriter
	// file is set if the recorder opened it.
	file *os.File
}

var errRecording = errors.New("archipelago: a recording is under way: call StopRecording first")

// Record starts a recording for [Replay]: the world as it is, and then each step's inputs and hash,
// until [Physics.StopRecording] or [Physics.Close]. It waits as [Physics.Wait] does.
//
// The goroutine that runs a step writes its inputs before it and its hash after it, so a recording
// holds even the step that crashed. If w fails, the steps go on and StopRecording returns the error.
// A [Physics.Restore] is recorded as the whole world without its shapes; [Physics.Load] is refused.
func (p *Physics) Record(w io.Writer) error {
	if w == nil {
		return errors.New("archipelago: the writer is nil")
	}
	if err := p.mayRecord(); err != nil {
		return err
	}
	r, state := &recorder{out: wire.Writer{To: w}}, p.runner.state
	state.Catalog = p.currentCatalog()
	archive.WriteHeader(&r.out, archive.RecordingFrame)
	r.rewound(state)
	if r.out.Err == nil {
		p.runner.recorder = r
	}
	return failedTo("record", r.out.Err)
}

// RecordFile is Record to a file, which it creates or empties, and closes when the recording ends.
func (p *Physics) RecordFile(path string) error {
	if err := p.mayRecord(); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return failedTo("record", err)
	}
	if err := p.Record(file); err != nil {
		return errors.Join(err, file.Close())
	}
	p.runner.recorder.file = file
	return nil
}

func (p *Physics) mayRecord() error {
	err := p.Wait()
	if err == nil && p.runner.recorder != nil {
		return errRecording
	}
	return err
}

// StopRecording ends the recording, if there is one, and returns the first error in writing it.
// It waits as [Physics.Wait] does.
func (p *Physics) StopRecording() error {
	if err := p.Wait(); err != nil {
		return err
	}
	return p.runner.stopRecording()
}

func (r *runner) stopRecording() error {
	rec := r.recorder
	if rec == nil {
		return nil
	}
	r.recorder = nil
	archive.WriteEnd(&rec.out)
	if rec.file != nil {
		return failedTo("record", cmp.Or(rec.out.Err, rec.file.Close()))
	}
	return failedTo("record", rec.out.Err)
}

// catchUp writes the new shapes and materials, and reports whether the recording goes on.
func (r *recorder) catchUp(s *sim.State) bool {
	if r == nil || r.out.Err != nil {
		return false
	}
	if r.catalog.Behind(&s.Catalog) {
		r.catalog.Write(&r.out, &s.Catalog)
	}
	return true
}

// rewound records a world that no step has led to.
func (r *recorder) rewound(s *sim.State) {
	if r.catchUp(s) {
		archive.WriteWorld(&r.out, s)
	}
}

func (r *recorder) before(s *sim.State, commands *sim.Batch) {
	if r.catchUp(s) {
		archive.CodeBatch(r.out.Begin(archive.InputsFrame), &s.Catalog, commands, false)
		r.out.End()
	}
}

func (r *recorder) after(s *sim.State) {
	if r.catchUp(s) {
		hash := s.Hash()
		wire.U64(r.out.Begin(archive.HashFrame), &hash)
		r.out.End()
	}
}

func failedTo(verb string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("archipelago: cannot %s: %w", verb, err)
}
