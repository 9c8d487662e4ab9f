package engine

import (
	"os"

	timer "github.com/archipelago-physics/archipelago/internal/base/clock"
	"github.com/archipelago-physics/archipelago/internal/persist"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
	"github.com/archipelago-physics/archipelago/systems"
)

// job is one step's buffer: the owner fills in its commands, whichever goroutine runs it fills in
// its result, and it comes back to be taken in. Two take turns while the thread keeps up.
type job struct {
	view.Step
	runner *runner
	hooks  []hook
	editor func(*ContactEdit)
	load   poolLoad
	// failure is what the step panicked with on the thread.
	failure any
}

// runner runs jobs in order, inline or on the physics thread. Both take the same path through
// run, which is why they give the same bits.
type runner struct {
	view     *view.View
	state    *sim.State
	pipeline *systems.Pipeline
	tick     Tick
	editor   contactEditor
	// recorder is nil unless a recording is under way, and file unless the world opened that
	// itself. They change only while no step is under way.
	recorder *persist.Recorder
	file     *os.File

	thread   thread
	finished chan *job
	idle     []*job
	// failure is the thread's first panic. The state cannot be trusted after it, so later jobs only repeat it.
	failure any
}

// thread is the physics thread. The zero value stands for none.
type thread struct {
	requests chan *job
	stopped  chan struct{}
}

func (r *runner) start(w *World, state *sim.State) {
	r.view, r.state, r.editor.bound = w.view, state, r.offer
	r.pipeline = systems.NewPipeline(state, w.config.Profile)
	r.tick = Tick{Commands: &Commands{queue: view.NewQueue(w.view)}, Queries: Queries{view: w.view, scene: state.Scene(), rays: w.rays}, state: state}
	if w.config.Threaded {
		// Both channels have room for every job that can be under way.
		r.finished = make(chan *job, w.clock.maxCatchUp+1)
		r.thread = thread{make(chan *job, cap(r.finished)), make(chan struct{})}
		go r.thread.serve()
	}
}

func (t thread) serve() {
	defer close(t.stopped)
	for j := range t.requests {
		j.runner.runOnThread(j)
	}
}

func (t thread) stop() {
	if t.requests != nil {
		close(t.requests)
		<-t.stopped
	}
}

func (r *runner) runOnThread(j *job) {
	defer func() {
		if r.failure == nil {
			r.failure = recover()
		}
		j.failure = r.failure
		r.finished <- j
	}()
	if r.view.Gate.MarkThread(); r.failure == nil {
		r.run(j)
	}
}

func (r *runner) run(j *job) {
	start := timer.Now()
	j.load.begin(r.state.Pool)
	if len(j.hooks) > 0 {
		r.runHooks(j.hooks, &j.Commands)
	}
	r.state.Catalog = *r.view.Catalog.Current()
	r.useEditor(j.editor)
	hooked := timer.Since(start)
	r.recorder.Stepping(r.state, &j.Commands)
	r.pipeline.Step(&j.Commands, &j.Result)
	r.recorder.Stepped(r.state)
	j.Result.Stats.Times[sim.Inputs] += hooked
	j.load.end(r.state.Pool)
}

func (r *runner) runHooks(hooks []hook, commands *sim.Batch) {
	r.state.Space.Tree.Optimize()
	r.view.Gate.Hooking.Store(true)
	defer r.view.Gate.Hooking.Store(false)
	for _, h := range hooks {
		h.call(&r.tick)
	}
	// The hooks saw the origin of the last step, and their commands come after any shift.
	for i := range commands.Commands {
		if c := &commands.Commands[i]; c.Op == sim.ShiftOrigin {
			r.tick.queue.Shift(*sim.ShiftOrigin.Value(commands, c))
		}
	}
	r.tick.queue.Drain(commands)
}

func (r *runner) newJob(ahead bool) *job {
	if len(r.idle) == 0 {
		r.idle = append(r.idle, &job{runner: r})
	}
	j := r.idle[len(r.idle)-1]
	r.idle = r.idle[:len(r.idle)-1]
	j.Number, j.Ahead = r.view.Submitted, ahead
	j.Result.Reset()
	return j
}

// underWay counts the steps that have been submitted and not taken in.
func (w *World) underWay() int { return int(w.view.Submitted - w.view.Taken) }

// submit seals the waiting commands into the next step, and starts it or runs it. left counts the
// steps that the update has yet to submit, this one included.
func (w *World) submit(left int) {
	r, j := &w.runner, w.runner.newJob(false)
	w.clock.idle, j.hooks, j.editor = 0, w.hooks.list, w.editor
	w.view.Seal(&j.Commands, true)
	j.Commands.SpreadTargets(left)
	if w.config.Threaded {
		w.view.Submitted++
		r.thread.requests <- j
		return
	}
	r.run(j)
	w.view.Submitted++
	w.take(j)
}

func (w *World) take(j *job) {
	w.view.Taken++
	if j.failure != nil {
		panic(j.failure)
	}
	w.view.Take(&j.Step)
	w.takeStats(j)
	j.hooks, j.editor = nil, nil
	w.runner.idle = append(w.runner.idle, j)
}

// takeFinished takes in the steps that have finished, and with wait set, all the others too.
func (w *World) takeFinished(wait bool) {
	for w.underWay() > 0 && (wait || len(w.runner.finished) > 0) {
		w.take(<-w.runner.finished)
	}
}

// Wait blocks until the physics thread has finished every step that it was given, and takes in the
// results. Their events come with the next update. Inline it does nothing.
func (w *World) Wait() error {
	err := w.view.Gate.Enter()
	if err == nil {
		w.takeFinished(true)
	}
	return err
}

// settle is Wait for a call that no hook can make.
func (w *World) settle() error {
	if err := w.view.Gate.EnterBetweenSteps(); err != nil {
		return err
	}
	return w.Wait()
}
