package engine

// A world that takes no step would keep every edit, so there they are applied ahead of their step.
// That step gives the same bits, but Draw, Hash and its hook show the edits early. So a world that
// is running is left alone, up to a number that no frame should reach.
const (
	stoppedBacklog = 4096
	// A running world may have runningBacklog edits waiting, and editsABody more for each body.
	runningBacklog, editsABody = 1 << 18, 4
	// A world counts as stopped after this many updates without a step.
	idleUpdates = 16
)

func (w *World) isBackedUp(edits int) bool {
	stopped := w.clock.paused || w.clock.idle >= idleUpdates
	return edits > stoppedBacklog && (stopped || edits > runningBacklog+editsABody*w.view.Bodies.Len()) &&
		w.view.Idle() && !w.view.Gate.Hooking.Load()
}

// makeRoom applies the owner's commands if they have piled up. That makes and removes nothing that
// the game sees, so it is safe in the middle of any call.
func (w *World) makeRoom() {
	if w.isBackedUp(w.view.Pending.Edits()) {
		w.applyAhead(false)
	}
}

// makeRoomInQueue does the same for the producers' too.
func (w *World) makeRoomInQueue() {
	if w.isBackedUp(w.view.Pending.Edits() + w.view.Queue.Edits()) {
		w.applyAhead(true)
	}
}

func (w *World) applyAhead(queued bool) {
	r, j := &w.runner, w.runner.newJob(true)
	w.view.Seal(&j.Commands, queued)
	r.state.Catalog = *w.view.Catalog.Current()
	r.recorder.Applying(r.state, &j.Commands)
	r.pipeline.Apply(&j.Commands, &j.Result)
	w.view.Take(&j.Step)
	r.idle = append(r.idle, j)
}
