package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/benchmarks"
	"github.com/archipelago-physics/archipelago/internal/base/clock"
	"github.com/archipelago-physics/archipelago/internal/tool/scene"
)

// trial is one timed run of a scene. Its loop allocates nothing, so that what it counts is the scene's.
type trial struct {
	name    string
	world   ecs.World
	physics *archipelago.Physics
	script  benchmarks.Script
	// file is nil for a built-in scene.
	file *scene.Run

	steps int
	// async starts each step as a game with a physics thread does, and then waits for it.
	async bool
	// checking runs the scene's quality check at its step.
	checking bool
	// observers see each step once it is done, outside its time.
	observers []func(sample) error
	progress  *progress
	// scriptLabels marks the script in a CPU profile. It is nil unless the run is profiled.
	scriptLabels context.Context

	times timings
	check *checkResult
}

// sample is what one step took.
type sample struct {
	// number counts from 1.
	number int
	// game is the part of step that the game's goroutine spent, and is measured only under async.
	step, script, game time.Duration
	stats              archipelago.Stats
}

// newTrial builds a scene. The caller closes the trial.
func newTrial(s *source, config archipelago.Config, bodies int) (t *trial, err error) {
	t = &trial{name: s.Name, world: ecs.NewWorld(), steps: s.Steps}
	if t.physics, err = archipelago.New(&t.world, config); err != nil {
		return nil, err
	}
	if t.script, t.file, err = s.start(&t.world, t.physics, bodies); err != nil {
		t.close()
		return nil, err
	}
	if config.Profile {
		t.scriptLabels = pprof.WithLabels(context.Background(), pprof.Labels("stage", "script"))
	}
	runtime.GC() // the garbage of building is not the steps'
	return t, nil
}

func (t *trial) close() { _ = t.physics.Close() }

// follow writes the trajectory's first line, and has each step add one.
func (t *trial) follow(out io.Writer) error {
	var name func(ecs.Entity) string
	if t.file != nil {
		name = t.file.Name
	}
	lines := scene.NewTrajectory(out, &t.world, t.physics, name)
	if t.file != nil {
		lines.Watched = t.file.Watched
	}
	t.observers = append(t.observers, func(sample) error { return lines.WriteLine() })
	return lines.WriteLine()
}

// run makes the steps, or those before ctx ends.
func (t *trial) run(ctx context.Context) error {
	defer t.progress.erase()
	t.times.reserve(t.steps)
	defer t.times.allocations.stop()
	for done := 0; done < t.steps && ctx.Err() == nil; done++ {
		if done >= t.steps/2 {
			t.times.allocations.countStep()
		}
		s, err := t.step(done)
		if err != nil {
			return fmt.Errorf("step %d: %w", done+1, err)
		}
		t.times.add(s)
		for _, observe := range t.observers {
			if err := observe(s); err != nil {
				return err
			}
		}
		t.progress.show(s.number, t.steps, s.step)
		if t.checking && s.number == t.script.CheckAt {
			t.times.allocations.stop()
			t.runCheck()
		}
	}
	return nil
}

func (t *trial) step(done int) (s sample, err error) {
	p := t.physics
	start := clock.Now()
	if t.script.BeforeStep != nil {
		if err := t.runScript(done); err != nil {
			return s, err
		}
		scripted := clock.Now()
		s.script, start = scripted.Sub(start), scripted
	}
	if t.async {
		err = p.Update(p.StepTime())
		s.game = clock.Since(start)
		err = cmp.Or(err, p.Wait())
	} else {
		err = p.Step()
	}
	s.step, s.number, s.stats = clock.Since(start), done+1, p.Stats()
	if t.async && err == nil {
		publish := s.stats.Stages[len(s.stats.Stages)-1]
		s.game += publish.Time
	}
	return s, err
}

func (t *trial) runScript(done int) error {
	if t.scriptLabels != nil {
		pprof.SetGoroutineLabels(t.scriptLabels)
		defer pprof.SetGoroutineLabels(context.Background())
	}
	return t.script.BeforeStep(done)
}

func (t *trial) runCheck() {
	measured, err := t.script.Check()
	t.check = &checkResult{Step: t.script.CheckAt, Holds: err == nil, Measured: measured}
	if err != nil {
		t.check.Failure = err.Error()
	}
}
