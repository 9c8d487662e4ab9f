package archipelago_test

import (
	"errors"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func TestUpdateRunsTheStepsThatAreDue(t *testing.T) {
	inlineAndThreaded(t, archipelago.Config{Hz: 100, MaxCatchUp: 5}, func(a *arena) {
		after := func(frame time.Duration, want uint64) {
			a.t.Helper()
			a.ok(errors.Join(a.Update(frame*time.Millisecond), a.Wait()))
			a.same("Steps", a.Steps(), want)
		}
		after(4, 0)
		after(4, 0)
		after(4, 1)
		after(28, 4)
		after(5000, 9) // the rest of the time is dropped
		after(9, 9)
		a.SetPaused(true)
		after(50, 9)
		a.steps(1)
		after(50, 10)
		a.SetPaused(false)
		after(1, 11)
		a.ok(a.SetTimeScale(0.25))
		after(80, 13)
		a.ok(a.SetTimeScale(0))
		after(80, 13)
		a.ok(a.SetTimeScale(3))
		after(10, 16)
	})
}

func TestInterpolationIsSmooth(t *testing.T) {
	inlineAndThreaded(t, archipelago.Config{Hz: 100, NoGravity: true}, func(a *arena) {
		e := a.crate(0, 0, 0)
		a.ok(a.SetVelocity(e, components.Velocity{Linear: geom.V(1, 0, 0), Angular: geom.V(0, 2, 0)}))
		var now, last float32
		for i, frame := range []time.Duration{13, 13, 3, 3, 3, 3, 17, 26, 1, 7, 7} {
			a.ok(a.Wait())
			a.ok(a.Update(frame * time.Millisecond))
			last, now = now, now+float32(frame)/1000
			// What is drawn is one step behind the clock, and with a thread one frame more.
			want := now - 0.01
			if a.t.Name() == "TestInterpolationIsSmooth/threaded" {
				want = last - 0.01
			}
			if drawn := a.Interpolated(e); i > 0 {
				a.near("x", drawn.Position.X, want, 1e-5)
				a.near("angle", drawn.Rotation.RotationVector().Y, 2*want, 1e-4)
			}
		}
	})
}

func TestInterpolationDoesNotCrossATeleport(t *testing.T) {
	for name, teleport := range map[string]func(*arena, ecs.Entity){
		"method":    func(a *arena, e ecs.Entity) { a.ok(a.Teleport(e, placed(100, 0, 0))) },
		"component": func(a *arena, e ecs.Entity) { *componentOf[components.Transform](a, e) = placed(100, 0, 0) },
		"command":   func(a *arena, e ecs.Entity) { a.ok(a.Commands(0).Teleport(sure(a.ID(e)), placed(100, 0, 0))) },
	} {
		a := newArena(t, archipelago.Config{Hz: 100})
		e := a.crate(0, 0, 0)
		a.ok(a.Update(25 * time.Millisecond))
		teleport(a, e)
		for range 8 {
			a.same(name+": drawn x", a.Interpolated(e).Position.X, a.position(e).X)
			a.ok(a.Update(3 * time.Millisecond))
		}
		a.same(name+": x", a.position(e).X, float32(100))
	}
}

func TestHookRunsAtEveryStep(t *testing.T) {
	for _, threaded := range []bool{false, true} {
		var id archipelago.BodyID
		var steps []uint64
		var gap float32
		a := newArena(t, archipelago.Config{Threaded: threaded, Hook: func(tick *archipelago.Tick) {
			steps = append(steps, tick.Steps())
			if err := tick.AddForce(id, geom.V(1000, 9810, 0)); err != nil {
				t.Error(err)
			}
			if b, ok := tick.Body(id); ok {
				ray := archipelago.Ray{Origin: b.Transform.Position, Direction: geom.V(0, -1, 0), Length: 10}
				gap = sure(tick.Raycast(ray, archipelago.Filter{Exclude: id})).Distance
			}
		}})
		a.floor()
		e := a.crate(0, 3, 0)
		id = sure(a.ID(e))
		for range 20 {
			a.ok(errors.Join(a.Update(3*a.StepTime()), a.Wait()))
		}
		a.same("calls", len(steps), 60)
		for i, step := range steps {
			a.same("Tick.Steps", step, uint64(i))
		}
		a.nearVec("velocity", a.Velocity(e).Linear, geom.V(1, 0, 0), 1e-3)
		a.near("height seen by the hook", gap, 3, 1e-3)
	}
}
