package view_test

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
	"github.com/archipelago-physics/archipelago/tasks"
)

// heldArena has a physics thread that runs a step only when release is called.
func heldArena(t *testing.T) (a *rig.Arena, release func()) {
	gate := make(chan struct{}, 64)
	a = rig.NewArena(t, archipelago.Config{Threaded: true, Hook: func(*archipelago.Tick) { <-gate }})
	t.Cleanup(func() { close(gate) })
	return a, func() { gate <- struct{}{} }
}

func TestUpdateDoesNotWaitForTheThread(t *testing.T) {
	a, release := heldArena(t)
	e := a.Crate(0, 5, 0)
	for range 100 {
		a.OK(a.Update(a.StepTime()))
		a.Same("the ray's entity", a.Below(0, 0).Entity, e)
	}
	a.Same("y before any result", a.Position(e).Y, float32(5))
	for range 4 {
		release()
	}
	a.OK(a.Wait())
	a.Same("steps, which may fall behind by MaxCatchUp", a.Steps(), uint64(4))
	a.Near("speed", a.Velocity(e).Linear.Y, -9.81*4/60, 1e-4)
}

func TestOlderResultsNeverOverwriteNewerWrites(t *testing.T) {
	to, v := rig.Placed(7, 8, 9), rig.Heading(1, 2, 3)
	for name, write := range map[string]func(*rig.Arena, ecs.Entity){
		"methods": func(a *rig.Arena, e ecs.Entity) { a.OK(errors.Join(a.Teleport(e, to), a.SetVelocity(e, v))) },
		"components": func(a *rig.Arena, e ecs.Entity) {
			*rig.ComponentOf[components.Transform](a, e), *rig.ComponentOf[components.Velocity](a, e) = to, v
		},
		"synced components": func(a *rig.Arena, e ecs.Entity) {
			*rig.ComponentOf[components.Transform](a, e), *rig.ComponentOf[components.Velocity](a, e) = to, v
			a.OK(a.Sync())
		},
	} {
		// The second start is the very value that is written later.
		for _, start := range []components.Transform{rig.Placed(0, 0, 0), to} {
			if start == to && name != "methods" {
				continue
			}
			a, release := heldArena(t)
			e := a.Crate(0, 0, 0)
			a.OK(a.Teleport(e, start))
			if start == to {
				a.OK(a.SetVelocity(e, v))
			}
			a.OK(a.Update(2 * a.StepTime()))
			write(a, e)
			for range 2 {
				a.Same(name+": Transform", a.Transform(e), to)
				a.Same(name+": Velocity", a.Velocity(e), v)
				release()
				release()
				a.OK(a.Wait())
			}
			a.Run(1)
			a.NearVec(name+": position a step later", a.Position(e), to.Position.AddScaled(v.Linear, 1.0/60), 3e-3)
		}
	}
}

func TestSettingTheShownVelocityCancelsAnImpulse(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{NoGravity: true})
	e := a.Crate(0, 0, 0)
	a.OK(errors.Join(a.AddImpulse(e, geom.V(5000, 0, 0)), a.SetVelocity(e, components.Velocity{})))
	a.Run(1)
	a.Same("Velocity", a.Velocity(e), components.Velocity{})
}

func TestForcesAndImpulses(t *testing.T) {
	push, arm := geom.V(600, 0, 0), geom.V(0, 0, 0.5)
	// A cube of 1000 kg and 1 m has a moment of 1000/6 kg·m².
	for name, c := range map[string]struct {
		direct          func(*rig.Arena, ecs.Entity) error
		queued          func(*archipelago.Commands, archipelago.BodyID) error
		linear, angular geom.Vec3
	}{
		"force": {
			func(a *rig.Arena, e ecs.Entity) error { return a.AddForce(e, push) },
			func(c *archipelago.Commands, id archipelago.BodyID) error { return c.AddForce(id, push) },
			geom.V(0.01, 0, 0), geom.Vec3{},
		},
		"force at": {
			func(a *rig.Arena, e ecs.Entity) error { return a.AddForceAt(e, push, arm) },
			func(c *archipelago.Commands, id archipelago.BodyID) error { return c.AddForceAt(id, push, arm) },
			geom.V(0.01, 0, 0), geom.V(0, 0.03, 0),
		},
		"torque": {
			func(a *rig.Arena, e ecs.Entity) error { return a.AddTorque(e, push) },
			func(c *archipelago.Commands, id archipelago.BodyID) error { return c.AddTorque(id, push) },
			geom.Vec3{}, geom.V(0.06, 0, 0),
		},
		"impulse": {
			func(a *rig.Arena, e ecs.Entity) error { return a.AddImpulse(e, push) },
			func(c *archipelago.Commands, id archipelago.BodyID) error { return c.AddImpulse(id, push) },
			geom.V(0.6, 0, 0), geom.Vec3{},
		},
		"impulse at": {
			func(a *rig.Arena, e ecs.Entity) error { return a.AddImpulseAt(e, push, arm) },
			func(c *archipelago.Commands, id archipelago.BodyID) error { return c.AddImpulseAt(id, push, arm) },
			geom.V(0.6, 0, 0), geom.V(0, 1.8, 0),
		},
	} {
		a := rig.NewArena(t, archipelago.Config{NoGravity: true})
		direct, queued := a.Crate(0, 0, 0), a.Crate(0, 0, 0)
		rig.Sure(a.IgnorePair(direct, queued))
		a.OK(errors.Join(c.direct(a, direct), c.queued(a.Commands(0), rig.Sure(a.ID(queued)))))
		a.Run(5)
		for _, e := range []ecs.Entity{direct, queued} {
			a.NearVec(name+": velocity", a.Velocity(e).Linear, c.linear, 1e-5)
			a.NearVec(name+": spin", a.Velocity(e).Angular, c.angular, 1e-4)
		}
	}
}

func TestCommandsApplyInAFixedOrder(t *testing.T) {
	var id archipelago.BodyID
	a := rig.NewArena(t, archipelago.Config{NoGravity: true, Hook: func(tick *archipelago.Tick) {
		if err := tick.AddImpulse(id, geom.V(0, 0, 1000)); err != nil {
			t.Error(err)
		}
	}})
	e := a.Crate(0, 0, 0)
	id = rig.Sure(a.ID(e))
	a.OK(a.Commands(7).AddImpulse(id, geom.V(0, 1000, 0)))
	a.OK(a.Commands(-2).SetVelocity(id, rig.Heading(9, 9, 9)))
	a.OK(a.Commands(-2).SetVelocity(id, rig.Heading(1, 0, 0)))
	a.OK(a.SetVelocity(e, rig.Heading(5, 5, 5)))
	a.Run(1)
	a.NearVec("velocity", a.Velocity(e).Linear, geom.V(1, 1, 1), 1e-5)
}

func TestQueuedSpawnAndRemove(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{NoGravity: true}, func(a *rig.Arena) {
		c := a.Commands(1)
		id := rig.Sure(c.Spawn(rig.BodyAt(components.Kinematic, a.Cube, 1, 2, 3)))
		a.OK(c.MoveKinematic(id, rig.Placed(2, 2, 3)))
		_, early := a.Entity(id)
		a.Same("has an entity before the step", early, false)
		a.Run(2)
		e, _ := a.Entity(id)
		a.NearVec("position", a.Position(e), geom.V(2, 2, 3), 1e-5)
		a.Same("Velocity after arriving", a.Velocity(e), components.Velocity{})
		a.OK(c.Remove(id))
		a.Run(1)
		a.Same("alive", a.World.Alive(e), false)
	})
}

func TestSameBitsInlineAndThreaded(t *testing.T) {
	run := func(config archipelago.Config, stepsAFrame int) (uint64, []archipelago.Event) {
		var ids []archipelago.BodyID
		config.MaxCatchUp, config.Hook = 1000, func(tick *archipelago.Tick) { _ = tick.AddTorque(ids[tick.Steps()%40], geom.V(0, 900, 0)) }
		a := rig.NewArena(t, config)
		a.Floor()
		var crates []ecs.Entity
		for i := range 40 {
			crates = append(crates, a.Crate(float32(i%3)*0.7, 0.5+float32(i)*0.6, float32(i%2)*1.1))
			ids = append(ids, rig.Sure(a.ID(crates[i])))
		}
		for i := range 40 {
			a.OK(a.AddImpulse(crates[i], geom.V(500, 0, 0)))
			a.OK(a.SetVelocity(crates[39], components.Velocity{}))
			rig.Sure(a.Commands(i % 3).Spawn(rig.BodyAt(components.Dynamic, a.Ball, float32(i%5), 9, 3)))
			if i%8 == 3 {
				a.World.RemoveEntity(crates[i])
			}
			for range 4 / stepsAFrame {
				a.OK(a.Update(time.Duration(stepsAFrame) * a.StepTime()))
				a.Log = append(a.Log, a.Events()...)
			}
		}
		a.Run(1)
		// Entities and IDs are handed out as results come in, which a thread delays.
		for i, e := range a.Log {
			a.Log[i] = archipelago.Event{Kind: e.Kind, Step: e.Step, Contact: e.Contact}
		}
		return rig.Sure(a.Hash()), a.Log
	}
	want, events := run(archipelago.Config{}, 1)
	for i, config := range []archipelago.Config{{}, {Threaded: true}, {Threaded: true, Workers: 3}} {
		if got, log := run(config, 4>>i); got != want || !slices.Equal(log, events) || len(log) < 100 {
			t.Errorf("%+v: hash %x and %d events, want %x and the same %d", config, got, len(log), want, len(events))
		}
	}
}

// Run this with -race.
func TestEightGoroutinesCommandAndQuery(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{Threaded: true, Workers: 2})
	a.Floor()
	var group sync.WaitGroup
	var running atomic.Int32
	probe := a.Shape(a.Ball)
	for g := range 8 {
		running.Add(1)
		group.Go(func() {
			defer running.Add(-1)
			c, x := a.Commands(g), float32(4*g)
			for i := range 60 {
				own := rig.Sure(a.AddShape(rig.Sure(shape.Sphere(0.4))))
				b := rig.BodyAt(components.BodyType(i%3), own, x, 1, float32(i%20))
				b.Collider.Material = rig.Sure(a.AddMaterial(components.Material{Friction: float32(i) / 100}))
				id := rig.Sure(c.Spawn(b))
				err := errors.Join(c.AddImpulse(id, geom.V(0, 9, 0)), c.Teleport(id, rig.Placed(x, 2, float32(i%20))))
				ray := archipelago.Ray{Origin: geom.V(x, 9, -20), Direction: geom.V(0, -1, 0), Length: 20}
				a.Near("distance to the floor", rig.Sure(a.Raycast(ray, archipelago.Filter{})).Distance, 9, 1e-4)
				a.Near("cast to the floor", rig.Sure(a.ShapeCast(probe, rig.Placed(x, 9, -20), ray.Direction, 20, archipelago.Filter{})).Distance, 8.5, 1e-2)
				rig.Sure(a.Overlap(nil, probe, rig.Placed(x, 1, 1), archipelago.Filter{}))
				rig.Sure(a.ClosestPoint(geom.V(x, 3, 3), 5, archipelago.Filter{}))
				runtime.Gosched()
				if i >= 10 {
					err = errors.Join(err, c.Remove(id))
				}
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	for running.Load() > 0 {
		if err := a.Update(a.StepTime()); err != nil {
			t.Error(err)
		}
		runtime.Gosched()
	}
	group.Wait()
	a.Run(1)
	s := a.Stats()
	a.Same("bodies", s.Static+s.Kinematic+s.Awake+s.Asleep, 1+8*10)
}

func TestWorldsShareOnlyAPool(t *testing.T) {
	pool := tasks.NewPool(3)
	defer pool.Close()
	hashes := make([]uint64, 4)
	var group sync.WaitGroup
	for i, config := range []archipelago.Config{{}, {Pool: pool}, {Pool: pool}, {Pool: pool, Threaded: true}} {
		a := rig.NewArena(t, config)
		group.Go(func() {
			a.Floor()
			for n := range 200 {
				a.Crate(float32(n%10)*1.1, 0.6+float32(n/50)*1.1, float32(n/10%5)*1.1)
			}
			for range 30 {
				a.Same("Step's error", a.Step(), nil)
			}
			hashes[i] = rig.Sure(a.Hash())
			a.Same("Close's error", a.Close(), nil)
		})
	}
	group.Wait()
	if len(slices.Compact(slices.Clone(hashes))) != 1 {
		t.Errorf("hashes differ: %x", hashes)
	}
}

func TestCloseLeavesNoGoroutine(t *testing.T) {
	// The bubble fails the test if a goroutine that was started in it never ends.
	synctest.Test(t, func(t *testing.T) {
		a := rig.NewArena(t, archipelago.Config{Threaded: true, Workers: 5})
		for i := range 300 {
			a.Crate(float32(2*i), 0, 0)
		}
		a.OK(a.Update(4 * a.StepTime()))
		a.OK(a.Close())
		again := rig.Sure(archipelago.New(a.World, archipelago.Config{}))
		a.OK(again.Close())
	})
}

func TestUnevenIslandsAreStolen(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(max(2, runtime.GOMAXPROCS(0))))
	build := func(workers int) *rig.Arena {
		a := rig.NewArena(t, archipelago.Config{Workers: workers, NoSleep: true})
		a.Floor()
		for island := range 60 {
			side := 1 + island*island/450
			for row := range side {
				for i := range side - row {
					a.Crate(float32(island%4*12-24+i)+float32(row)/2, 0.5+float32(row), float32(island/4*3-24))
				}
			}
		}
		return a
	}
	// Whether one step steals is up to the scheduler, so this waits for it.
	a, steals := build(4), 0
	for a.Steps() < 10 || steals == 0 && a.Steps() < 20000 {
		a.Run(1)
		steals += a.Stats().Steals
	}
	if s := a.Stats(); steals == 0 || s.Islands != 60 || s.LargestIsland != 36 {
		t.Errorf("%d steals among %d islands of up to %d bodies: want some, 60 and 36", steals, s.Islands, s.LargestIsland)
	}
	alone := build(1)
	alone.Run(int(a.Steps()))
	a.Same("hash", rig.Sure(a.Hash()), rig.Sure(alone.Hash()))
	a.Same("steals of one worker", alone.Stats().Steals, 0)
}
