package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"

	"github.com/archipelago-physics/archipelago/internal/tool/scene"
	"github.com/archipelago-physics/archipelago/simd"
)

type runOptions struct {
	// steps is −1 for the scene's own. The other counts are 0 for theirs.
	steps, bodies, workers int
	backend                simd.Backend
	json, async            bool
	check, islands         bool

	serial                                                 bool
	trajectory, record, csv, cpuProfile, memProfile, trace string
}

func (o *runOptions) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("run", flag.ContinueOnError)
	countFlag(flags, &o.steps, "steps", 0, scene.MaxSteps, "run this `number` of steps (default: the scene's)")
	countFlag(flags, &o.bodies, "bodies", 0, maxBodies, "resize a built-in scene to about this `number` of bodies")
	countFlag(flags, &o.workers, "workers", 0, maxWorkers, "share each step among this `number` of goroutines (default: one for each core)")
	backendFlag(flags, &o.backend)
	flags.BoolVar(&o.json, "json", false, "print the summary as one JSON object")
	flags.BoolVar(&o.async, "async", false, "step on a physics thread, and report the share of the game's goroutine")
	flags.BoolVar(&o.check, "check", false, "run as far as the scene's quality check, and fail if it does not hold")
	flags.BoolVar(&o.islands, "islands", false, "say which body keeps each island awake at the end")
	flags.StringVar(&o.trajectory, "trajectory", "", "write the bodies and events of each step to this `file`, as lines of JSON")
	flags.StringVar(&o.record, "record", "", "write a recording for \"stress replay\" to this `file`")
	flags.StringVar(&o.csv, "csv", "", "write the times and counts of each step to this `file`")
	flags.BoolVar(&o.serial, "serial", false, "measure the time outside parallel loops, and count those")
	flags.StringVar(&o.cpuProfile, "cpuprofile", "", "write a CPU profile of the steps, labelled by stage, to this `file`")
	flags.StringVar(&o.memProfile, "memprofile", "", "write a profile of every allocation to this `file`")
	flags.StringVar(&o.trace, "trace", "", "write an execution trace, with a region for each stage, to this `file`")
	return flags
}

func runCommand(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	o := runOptions{steps: -1}
	name, err := parseSceneFlags(o.flags(), args, stdout)
	if err != nil {
		return err
	}
	s, err := loadSource(name)
	if err != nil {
		return err
	}
	return o.runAndReport(ctx, &s, stdout, stderr)
}

func (o *runOptions) runAndReport(ctx context.Context, s *source, stdout, stderr io.Writer) error {
	files := &outputs{inputs: s.inputs(), stdout: stdout}
	defer files.discard()
	r, err := o.run(ctx, s, files, newProgress(stderr, s.Name))
	if err != nil {
		return err
	}
	// The files come first: standard output may be a closed pipe.
	err = files.commit()
	if o.json {
		err = cmp.Or(err, printJSON(files.summary(stderr), r))
	} else {
		err = cmp.Or(err, r.print(files.summary(stderr)))
	}
	switch {
	case err != nil:
		return err
	case r.Check != nil && !r.Check.Holds:
		return fmt.Errorf("%s: the quality check fails: %s", s.Name, r.Check.Failure)
	case r.Interrupted:
		return context.Canceled
	}
	return nil
}

func (o *runOptions) run(ctx context.Context, s *source, files *outputs, progress *progress) (*report, error) {
	trajectory, recording, table := files.open("-trajectory", o.trajectory), files.open("-record", o.record), files.open("-csv", o.csv)
	profiles := profiles{files.open("-cpuprofile", o.cpuProfile), files.open("-memprofile", o.memProfile), files.open("-trace", o.trace)}
	if files.err != nil {
		return nil, files.err
	}
	profiles.prepare()
	t, err := o.build(s, profiles.any() || o.serial)
	if err != nil {
		return nil, err
	}
	defer t.close()
	t.progress = progress
	// Update hands over a step's events only with the next step, which is too late for a trajectory's line.
	t.async = o.async && trajectory == nil
	if trajectory != nil {
		if err := t.follow(trajectory); err != nil {
			return nil, err
		}
	}
	if table != nil {
		t.observers = append(t.observers, (&stepTable{out: table}).write)
	}
	if recording != nil {
		if err := t.physics.Record(recording); err != nil {
			return nil, err
		}
		if err := files.goLive(recording); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(profiles.during(func() error { return t.run(ctx) }), t.physics.StopRecording()); err != nil {
		return nil, err
	}
	r, err := t.report()
	if r.Async = o.async; o.islands && err == nil {
		r.IslandDump, err = t.islands()
	}
	return r, err
}

// build makes the trial, and settles how many steps it runs.
func (o *runOptions) build(s *source, profile bool) (*trial, error) {
	if err := s.checkResizable(); err != nil && o.bodies != 0 {
		return nil, err
	}
	config := s.Config
	config.Workers, config.Backend, config.Threaded, config.Profile = o.workers, o.backend, o.async, profile
	t, err := newTrial(s, config, cmp.Or(o.bodies, s.Bodies))
	if err != nil {
		return nil, err
	}
	if t.checking = o.check; o.steps >= 0 {
		t.steps = o.steps
	} else if o.check {
		t.steps = t.script.CheckAt
	}
	switch {
	case o.check && t.script.Check == nil:
		err = fmt.Errorf("-check: %s has no quality check", s.Name)
	case o.check && t.steps < t.script.CheckAt:
		err = fmt.Errorf("-check: %s is checked at step %d, but -steps is %d", s.Name, t.script.CheckAt, t.steps)
	default:
		return t, nil
	}
	t.close()
	return nil, err
}
