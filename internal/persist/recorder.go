package persist

import (
	"io"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// A keyframe comes every keyframeSteps steps, or for a large world every as many steps as it has
// bodies over keyframeBodies. So keyframes add at most about 2 KB a step.
const keyframeSteps, keyframeBodies = 120, 16

// Recorder writes a recording. Its methods do nothing if it is nil, or after an error.
type Recorder struct {
	out *writer
	// sinceWorld counts the steps since a whole world was written.
	sinceWorld int
}

// NewRecorder starts a recording from a simulation that is between two steps.
func NewRecorder(out io.Writer, s *sim.State) (*Recorder, error) {
	r := &Recorder{out: newWriter(wire.Writer{To: out}, recordingFrame)}
	r.Restored(s)
	return r, r.out.Err
}

func (r *Recorder) isOn() bool { return r != nil && r.out.Err == nil }

// Restored records a world that no step has led to.
func (r *Recorder) Restored(s *sim.State) {
	if r.isOn() {
		r.out.writeWorld(s)
		writeMark(&r.out.Writer, fromFrame)
		r.sinceWorld = 0
	}
}

// Applying records commands that are about to be applied ahead of their step.
func (r *Recorder) Applying(s *sim.State, commands *sim.Batch) { r.commands(editFrame, s, commands) }

// Stepping records the commands of a step that is about to run.
func (r *Recorder) Stepping(s *sim.State, commands *sim.Batch) { r.commands(stepFrame, s, commands) }

func (r *Recorder) commands(tag wire.Tag, s *sim.State, commands *sim.Batch) {
	if r.isOn() {
		r.out.useCatalog(&s.Catalog)
		r.out.begin(tag).Batch(commands, false)
		r.out.End()
	}
}

// Stepped records the step's edits of contacts, its hash, and a keyframe if one is due.
func (r *Recorder) Stepped(s *sim.State) {
	if !r.isOn() {
		return
	}
	if len(s.Editing.Edits) > 0 {
		codeEdits(r.out.Begin(termsFrame), &s.Editing.Edits)
		r.out.End()
	}
	hash := s.Hash()
	wire.U64(r.out.Begin(hashFrame), &hash)
	r.out.End()
	if r.sinceWorld++; r.sinceWorld >= max(keyframeSteps, len(s.Bodies.Slots)/keyframeBodies) {
		r.out.writeLogical(s)
		writeMark(&r.out.Writer, keyFrame)
		r.sinceWorld = 0
	}
}

// End ends the recording, and returns the first error in writing it.
func (r *Recorder) End() error {
	writeMark(&r.out.Writer, endFrame)
	return r.out.Err
}
