package archipelago

import (
	"time"

	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/systems"
)

// job is one step's buffer: the game's goroutine fills in its commands, whichever goroutine runs
// it fills in its result, and it comes back to be taken in. Two take turns while the thread keeps up.
type job struct {
	// step counts the steps before this one.
	step     uint64
	commands sim.Batch
	result   sim.Result
	load     poolLoad
	// failure is what the step panicked with on the thread.
	failure any
}

// runner runs jobs in order, inline or on the physics thread. Both take the same path through
// run, which is why they give the same bits.
type runner struct {
	physics  *Physics
	state    *sim.State
	pipeline *systems.Pipeline
	tick     Tick
	// recorder is nil unless a recording is under way. It changes only while no step is.
	recorder *recorder

	// requests is nil without a thread. Both channels have room for every job that can be under way.
	requests, finished chan *job
	stopped            chan struct{}
	// submitted and taken count jobs, on the game's goroutine.
	submitted, taken uint64
	idle             []*job
}

func (r *runner) start(p *Physics, state *sim.State) {
	r.physics, r.state = p, state
	r.pipeline = systems.NewPipeline(state, p.config.Profile)
	r.tick = Tick{Commands: &Commands{physics: p}, Queries: Queries{physics: p, scene: state.Scene()}, state: state}
	r.finished = make(chan *job, p.clock.maxCatchUp+1)
	if p.config.Threaded {
		r.requests, r.stopped = make(chan *job, cap(r.finished)), make(chan struct{})
		go r.loop()
	}
}

func (r *runner) loop() {
	defer close(r.stopped)
	var failure any
	for j := range r.requests {
		// After a panic the state cannot be trusted, so later jobs only repeat it.
		if failure == nil {
			failure = r.guarded(j)
		}
		j.failure = failure
		r.finished <- j
	}
}

func (r *runner) guarded(j *job) (failure any) {
	defer func() { failure = recover() }()
	r.run(j)
	return nil
}

func (r *runner) stop() {
	if r.requests != nil {
		close(r.requests)
		<-r.stopped
	}
}

func (r *runner) run(j *job) {
	start := time.Now()
	j.load.begin(r.state.Pool)
	if hook := r.physics.config.Hook; hook != nil {
		r.state.Space.Tree.Optimize()
		hook(&r.tick)
		given := r.tick.Commands
		given.mu.Lock()
		// The hook saw the origin of the last step, and its commands come after any shift.
		for i := range j.commands.Commands {
			if c := &j.commands.Commands[i]; c.Op == sim.ShiftOrigin {
				shiftCommands(&given.batch, c.Vector)
			}
		}
		j.commands.Take(&given.batch)
		given.mu.Unlock()
	}
	r.state.Catalog = r.physics.currentCatalog()
	j.result.Reset()
	hooked := time.Since(start)
	r.recorder.before(r.state, &j.commands)
	r.pipeline.Step(&j.commands, &j.result)
	r.recorder.after(r.state)
	j.result.Stats.Times[sim.Inputs] += hooked
	j.load.end(r.state.Pool)
}

// underWay counts the steps that have been submitted and not taken in.
func (r *runner) underWay() int { return int(r.submitted - r.taken) }

// submit seals the waiting commands into the next step, and starts it or runs it.
func (p *Physics) submit() {
	r := &p.runner
	var j *job
	if last := len(r.idle) - 1; last >= 0 {
		j, r.idle = r.idle[last], r.idle[:last]
	} else {
		j = &job{}
	}
	j.step = r.submitted
	j.commands, p.pending = p.pending, j.commands
	p.queue.each(j.commands.Take)
	if r.requests != nil {
		r.submitted++
		r.requests <- j
		return
	}
	r.run(j)
	r.submitted++
	p.finish(j)
}

func (p *Physics) finish(j *job) {
	p.history.note(&j.commands)
	p.take(j)
}

// takeFinished takes in the steps that have finished, and with wait set, all the others too.
func (p *Physics) takeFinished(wait bool) {
	for r := &p.runner; r.underWay() > 0 && (wait || len(r.finished) > 0); {
		p.finish(<-r.finished)
	}
}

// Wait blocks until the physics thread has finished every step that it was given, and writes the
// results to the components. Their events come with the next update. Inline it does nothing.
func (p *Physics) Wait() error {
	if err := p.enterUnlocked(); err != nil {
		return err
	}
	p.takeFinished(true)
	return nil
}
