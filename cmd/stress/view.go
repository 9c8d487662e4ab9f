package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/internal/tool/watch"
	"github.com/archipelago-physics/archipelago/simd"
	"github.com/archipelago-physics/archipelago/viewer"
)

type viewOptions struct {
	address         string
	hosts           []string
	bodies, workers int
	backend         simd.Backend
}

func (o *viewOptions) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("view", flag.ContinueOnError)
	flags.StringVar(&o.address, "addr", "127.0.0.1:7060", "listen on this `host:port`; port 0 takes a free one")
	flags.Func("allow", "let other machines in, if they ask for this `host` or host:port; there is no login", func(host string) error {
		o.hosts = append(o.hosts, host)
		return watch.CheckHost(host)
	})
	countFlag(flags, &o.bodies, "bodies", 0, maxBodies, "resize a built-in scene to about this `number` of bodies")
	countFlag(flags, &o.workers, "workers", 0, maxWorkers, "share each step among this `number` of goroutines (default: one for each core)")
	backendFlag(flags, &o.backend)
	return flags
}

func viewCommand(ctx context.Context, args []string, stdout, _ io.Writer) error {
	var s show
	var err error
	if s.first, err = parseSceneFlags(s.flags(), args, stdout); err != nil {
		return err
	}
	// The port comes first: a large scene takes seconds to build.
	listener, err := net.Listen("tcp", s.address)
	if err != nil {
		return fmt.Errorf("-addr %q: %w; -addr 127.0.0.1:0 takes a free port", s.address, err)
	}
	defer func() { _ = listener.Close() }()
	p, w, err := s.load(s.first)
	if err != nil {
		return err
	}
	defer func() { s.trial.close() }()

	s.viewer = viewer.New(p, w, viewer.Options{
		Name: s.first, Hosts: s.hosts, Step: s.step, Load: s.load, Scenes: sceneNames(),
		Describe: s.describe, Script: func() time.Duration { return s.scriptTime },
	})
	server := &http.Server{Handler: &s, ReadHeaderTimeout: 10 * time.Second}
	defer func() { _ = server.Close() }()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	if _, err := fmt.Fprintf(stdout, "Showing %s at %s\nPress Ctrl-C to stop.\n", s.first, pageURL(listener.Addr())); err != nil {
		return err
	}
	return s.play(ctx, failed)
}

func pageURL(listening net.Addr) string {
	address := *listening.(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String() + "/"
}

// show plays one scene after another, as the page asks.
type show struct {
	viewOptions
	// first is the scene that was named on the command line.
	first  string
	trial  *trial
	viewer *viewer.Viewer
	// opened is set once a page has asked for something. Until then the scene waits, so that its
	// start is not missed.
	opened atomic.Bool
	// files are those of the scene that was last asked for, whether or not it loaded.
	files fileWatch
	// scriptTime is what the scene's own work took before the latest step.
	scriptTime time.Duration
	// failure is that of a step, and stops the scene until another is loaded.
	failure error
}

func (s *show) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPost {
		s.opened.Store(true)
	}
	s.viewer.ServeHTTP(w, r)
}

// load replaces the scene, or keeps it if the new one fails. A file is read afresh each time.
func (s *show) load(name string) (*archipelago.Physics, *ecs.World, error) {
	s.files = fileWatch{scene: name}
	source, err := loadNoting(name, s.files.add)
	if err != nil {
		return nil, nil, err
	}
	bodies := 0
	if name == s.first && s.bodies != 0 {
		if err := source.checkResizable(); err != nil {
			return nil, nil, err
		}
		bodies = s.bodies
	}
	config := source.Config
	config.Workers, config.Backend = s.workers, s.backend
	t, err := newTrial(&source, config, bodies)
	if err != nil {
		return nil, nil, err
	}
	// A body is drawn only after its first step.
	first, err := t.step(0)
	if err != nil {
		t.close()
		return nil, nil, fmt.Errorf("%s: step 1: %w", name, err)
	}
	if s.trial != nil {
		s.trial.close()
	}
	s.trial, s.scriptTime, s.failure = t, first.script, nil
	return t.physics, &t.world, nil
}

func (s *show) describe(e ecs.Entity) string {
	if s.trial.file == nil {
		return ""
	}
	return s.trial.file.Describe(e)
}

func (s *show) step() error {
	if s.failure != nil {
		return s.failure
	}
	done := int(s.trial.physics.Steps())
	sample, err := s.trial.step(done)
	if s.scriptTime = sample.script; err != nil {
		s.failure = fmt.Errorf("%s: step %d: %w", s.trial.name, done+1, err)
		s.viewer.Report(s.failure)
	}
	return s.failure
}

// play steps in real time, or as fast as it can if that is slower.
func (s *show) play(ctx context.Context, failed <-chan error) error {
	period := s.trial.physics.StepTime()
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	poll := time.NewTicker(pollPeriod)
	defer poll.Stop()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-failed:
			return err
		case <-poll.C:
			if s.files.saved() {
				_ = s.viewer.Load(s.files.scene) // the page shows the error
			}
		case <-ticker.C:
			s.tick()
		}
		if now := s.trial.physics.StepTime(); now != period {
			period = now
			ticker.Reset(period)
		}
	}
}

func (s *show) tick() {
	s.viewer.Update()
	if s.opened.Load() && !s.viewer.Paused() {
		_ = s.step() // the page shows the error
	}
}
