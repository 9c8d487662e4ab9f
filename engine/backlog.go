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

func (c *clock) isStopped() bool { return c.paused || c.idle >= idleUpdates }

func (w *World) isBackedUp(edits int) bool {
	return edits > stoppedBacklog && (w.clock.isStopped() || edits > runningBacklog+editsABody*w.view.Bodies.Len()) &&
		w.view.Idle() && !w.view.Gate.Hooking.Load()
}

// makeRoom applies the owner's commands if they have piled up. It is safe in the middle of any call,
// since it leaves to an update those that would remove something which the game sees.
func (w *World) makeRoom() {
	if !w.view.Cascades && w.isBackedUp(w.view.Pending.Edits()) {
		w.applyAhead(false)
	}
}

// makeRoomWithoutStep does the same for the producers' too. In a stopped world it also frees what the
// game has removed from the catalog, which waits for the commands that may name it.
func (w *World) makeRoomWithoutStep() {
	v := w.view
	switch {
	case w.isBackedUp(v.Pending.Edits() + v.Queue.Edits()):
		w.applyAhead(true)
	case !w.clock.isStopped() || !v.Idle() || !v.MayCollect():
	case v.HasCommands():
		w.applyAhead(true)
	default:
		v.Collect(false)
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
