package engine

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/archipelago-physics/archipelago/internal/persist"
)

// Record starts a recording for [Replay]: the world as it is, and then each step's inputs and hash,
// and a keyframe now and then, until [World.StopRecording] or [World.Close]. It waits as [World.Wait] does.
//
// The goroutine that runs a step writes its inputs before it and its hash after it, so a recording
// holds even the step that crashed. If out fails, the steps go on and StopRecording returns the error.
// A [World.Restore] is recorded as the whole world without its shapes; [World.Load] is refused.
func (w *World) Record(out io.Writer) error {
	if out == nil {
		return errNoWriter
	}
	if err := w.settleUnrecorded(); err != nil {
		return err
	}
	w.runner.state.Catalog = *w.view.Catalog.Current()
	recorder, err := persist.NewRecorder(out, w.runner.state)
	if err == nil {
		w.runner.recorder = recorder
	}
	return failedTo("record", err)
}

// RecordFile is Record to a file, which it creates or empties, and closes when the recording ends.
func (w *World) RecordFile(path string) error {
	if err := w.settleUnrecorded(); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return failedTo("record", err)
	}
	if err := w.Record(file); err != nil {
		return errors.Join(err, file.Close())
	}
	w.runner.file = file
	return nil
}

func (w *World) settleUnrecorded() error {
	err := w.settle()
	if err == nil && w.runner.recorder != nil {
		return errors.New("archipelago: a recording is under way: call StopRecording first")
	}
	return err
}

// StopRecording ends the recording, if there is one, and returns the first error in writing it.
// It waits as [World.Wait] does.
func (w *World) StopRecording() error {
	if err := w.Wait(); err != nil {
		return err
	}
	return w.runner.stopRecording()
}

func (r *runner) stopRecording() error {
	if r.recorder == nil {
		return nil
	}
	err := r.recorder.End()
	if r.file != nil {
		err = cmp.Or(err, r.file.Close())
	}
	r.recorder, r.file = nil, nil
	return failedTo("record", err)
}
