package benchmarks

import (
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
)

// run is a scene under way.
type run struct {
	*archipelago.Physics
	tb     testing.TB
	script Script
	steps  int
}

func named(name string) Scene {
	scenes := Scenes()
	return scenes[slices.IndexFunc(scenes, func(s Scene) bool { return s.Name == name })]
}

func (s Scene) on(workers int) Scene {
	s.Config.Workers = workers
	return s
}

func (s Scene) start(tb testing.TB, bodies int) *run {
	tb.Helper()
	world := ecs.NewWorld()
	p, err := archipelago.New(&world, s.Config)
	if err != nil {
		tb.Fatal(err)
	}
	r := &run{Physics: p, tb: tb}
	tb.Cleanup(r.close)
	r.script, err = s.Build(&world, p, bodies)
	r.must(err)
	return r
}

// close frees the world, which may be large, before its test ends.
func (r *run) close() {
	if r.Physics != nil {
		r.must(r.Close())
		r.Physics, r.script = nil, Script{}
	}
}

func (r *run) must(err error) {
	if err != nil {
		r.tb.Fatalf("after %d steps: %v", r.steps, err)
	}
}

// step runs some steps with their script, and returns how long that took.
func (r *run) step(steps int) time.Duration {
	start := time.Now()
	for range steps {
		if r.script.BeforeStep != nil {
			r.must(r.script.BeforeStep(r.steps))
		}
		r.must(r.Step())
		r.steps++
	}
	return time.Since(start)
}

func (r *run) hash() uint64 {
	hash, err := r.Hash()
	r.must(err)
	return hash
}
