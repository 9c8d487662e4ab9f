package benchmarks

import (
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/clock"
)

// run is a scene under way.
type run struct {
	*archipelago.Physics
	world  *ecs.World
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
	r := &run{Physics: p, world: &world, tb: tb}
	tb.Cleanup(r.close)
	r.script, err = s.Build(&world, p, bodies)
	r.must(err)
	return r
}

// close frees the world, which may be large, before its test ends.
func (r *run) close() {
	if r.Physics != nil {
		r.must(r.Close())
		r.Physics, r.world, r.script = nil, nil, Script{}
	}
}

func (r *run) must(err error) {
	if err != nil {
		r.tb.Fatalf("after %d steps: %v", r.steps, err)
	}
}

// step runs some steps with their script, and returns how long that took.
func (r *run) step(steps int) time.Duration {
	start := clock.Now()
	for range steps {
		if r.script.BeforeStep != nil {
			r.must(r.script.BeforeStep(r.steps))
		}
		r.must(r.Step())
		r.steps++
	}
	return clock.Since(start)
}

// wakeAll changes gravity and back, which wakes every body in the next step.
func (r *run) wakeAll() {
	r.must(r.SetGravity(geom.V(0, -1, 0)))
	r.must(r.SetGravity(geom.V(0, -9.81, 0)))
}

// wakeEach wakes them by a command each.
func (r *run) wakeEach() {
	rigid := ecs.ComponentID[components.RigidBody](r.world)
	var dynamic []ecs.Entity
	for query := r.world.Query(ecs.All(rigid)); query.Next(); {
		if (*components.RigidBody)(query.Get(rigid)).Type == components.Dynamic {
			dynamic = append(dynamic, query.Entity())
		}
	}
	for _, e := range dynamic {
		r.must(r.Wake(e))
	}
}

// doze steps until no more is awake than the ball of sleepers.
func (r *run) doze() {
	const patience = 2000
	for range patience {
		if r.step(1); r.Stats().Awake <= 1 {
			return
		}
	}
	r.tb.Fatalf("%d bodies are still awake", r.Stats().Awake)
}

func (r *run) hash() uint64 {
	hash, err := r.Hash()
	r.must(err)
	return hash
}
