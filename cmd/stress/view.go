package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/benchmarks"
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
	flags.Func("allow", "let other machines in, if they ask for this `host` name or address; there is no login", func(host string) error {
		o.hosts = append(o.hosts, strings.Trim(host, "[]"))
		return nil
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

	options := viewer.Options{Name: s.first, Hosts: s.hosts, Step: s.step, Load: s.load}
	for _, scene := range benchmarks.Scenes() {
		options.Scenes = append(options.Scenes, scene.Name)
	}
	s.viewer = viewer.New(p, w, options)
	server := &http.Server{Handler: &s, ReadHeaderTimeout: 10 * time.Second}
	defer func() { _ = server.Close() }()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	if _, err := fmt.Fprintf(stdout, "Showing %s at %s\nPress Ctrl-C to stop.\n", s.first, pageURL(listener)); err != nil {
		return err
	}
	return s.play(ctx, failed)
}

func pageURL(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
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
}

func (s *show) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPost {
		s.opened.Store(true)
	}
	s.viewer.ServeHTTP(w, r)
}

// load replaces the scene, or keeps it if the new one fails. A file is read afresh each time.
func (s *show) load(name string) (*archipelago.Physics, *ecs.World, error) {
	source, err := loadSource(name)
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
	if _, err := t.step(0); err != nil {
		t.close()
		return nil, nil, fmt.Errorf("%s: step 1: %w", name, err)
	}
	if s.trial != nil {
		s.trial.close()
	}
	s.trial = t
	return t.physics, &t.world, nil
}

func (s *show) step() error {
	done := int(s.trial.physics.Steps())
	if _, err := s.trial.step(done); err != nil {
		return fmt.Errorf("%s: step %d: %w", s.trial.name, done+1, err)
	}
	return nil
}

// play steps in real time, or as fast as it can if that is slower.
func (s *show) play(ctx context.Context, failed <-chan error) error {
	period := s.trial.physics.StepTime()
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-failed:
			return err
		case <-ticker.C:
		}
		s.viewer.Update()
		if now := s.trial.physics.StepTime(); now != period {
			period = now
			ticker.Reset(period)
		}
		if s.opened.Load() && !s.viewer.Paused() {
			if err := s.step(); err != nil {
				return err
			}
		}
	}
}
