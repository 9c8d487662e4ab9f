package view_test

import (
	"errors"
	"testing"
	"time"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func TestUpdateRunsTheStepsThatAreDue(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{Hz: 100, MaxCatchUp: 5}, func(a *rig.Arena) {
		after := func(frame time.Duration, want uint64) {
			a.T.Helper()
			a.OK(errors.Join(a.Update(frame*time.Millisecond), a.Wait()))
			a.Same("Steps", a.Steps(), want)
		}
		after(4, 0)
		after(4, 0)
		after(4, 1)
		after(28, 4)
		after(5000, 9) // the rest of the time is dropped
		after(9, 9)
		a.SetPaused(true)
		after(50, 9)
		a.Run(1)
		after(50, 10)
		a.SetPaused(false)
		after(1, 11)
		a.OK(a.SetTimeScale(0.25))
		after(80, 13)
		a.OK(a.SetTimeScale(0))
		after(80, 13)
		a.OK(a.SetTimeScale(3))
		after(10, 16)
	})
}

func TestInterpolationIsSmooth(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{Hz: 100, NoGravity: true}, func(a *rig.Arena) {
		e := a.Crate(0, 0, 0)
		a.OK(a.SetVelocity(e, components.Velocity{Linear: geom.V(1, 0, 0), Angular: geom.V(0, 2, 0)}))
		var now, last float32
		for i, frame := range []time.Duration{13, 13, 3, 3, 3, 3, 17, 26, 1, 7, 7} {
			a.OK(a.Wait())
			a.OK(a.Update(frame * time.Millisecond))
			last, now = now, now+float32(frame)/1000
			// What is drawn is one step behind the clock, and with a thread one frame more.
			want := now - 0.01
			if a.T.Name() == "TestInterpolationIsSmooth/threaded" {
				want = last - 0.01
			}
			if drawn := a.Interpolated(e); i > 0 {
				a.Near("x", drawn.Position.X, want, 1e-5)
				a.Near("angle", drawn.Rotation.RotationVector().Y, 2*want, 1e-4)
			}
		}
	})
}

func TestInterpolationDoesNotCrossATeleport(t *testing.T) {
	for name, teleport := range map[string]func(*rig.Arena, ecs.Entity){
		"method":    func(a *rig.Arena, e ecs.Entity) { a.OK(a.Teleport(e, rig.Placed(100, 0, 0))) },
		"component": func(a *rig.Arena, e ecs.Entity) { *rig.ComponentOf[components.Transform](a, e) = rig.Placed(100, 0, 0) },
		"command": func(a *rig.Arena, e ecs.Entity) {
			a.OK(a.Commands(0).Teleport(rig.Sure(a.ID(e)), rig.Placed(100, 0, 0)))
		},
	} {
		a := rig.NewArena(t, archipelago.Config{Hz: 100})
		e := a.Crate(0, 0, 0)
		a.OK(a.Update(25 * time.Millisecond))
		teleport(a, e)
		for range 8 {
			a.Same(name+": drawn x", a.Interpolated(e).Position.X, a.Position(e).X)
			a.OK(a.Update(3 * time.Millisecond))
		}
		a.Same(name+": x", a.Position(e).X, float32(100))
	}
}

func TestHookRunsAtEveryStep(t *testing.T) {
	for _, threaded := range []bool{false, true} {
		var id archipelago.BodyID
		var steps []uint64
		var gap float32
		a := rig.NewArena(t, archipelago.Config{Threaded: threaded, Hook: func(tick *archipelago.Tick) {
			steps = append(steps, tick.Steps())
			if err := tick.AddForce(id, geom.V(1000, 9810, 0)); err != nil {
				t.Error(err)
			}
			if b, ok := tick.Body(id); ok {
				ray := archipelago.Ray{Origin: b.Transform.Position, Direction: geom.V(0, -1, 0), Length: 10}
				gap = rig.Sure(tick.Raycast(ray, archipelago.Filter{Exclude: id})).Distance
			}
		}})
		a.Floor()
		e := a.Crate(0, 3, 0)
		id = rig.Sure(a.ID(e))
		for range 20 {
			a.OK(errors.Join(a.Update(3*a.StepTime()), a.Wait()))
		}
		a.Same("calls", len(steps), 60)
		for i, step := range steps {
			a.Same("Tick.Steps", step, uint64(i))
		}
		a.NearVec("velocity", a.Velocity(e).Linear, geom.V(1, 0, 0), 1e-3)
		a.Near("height seen by the hook", gap, 3, 1e-3)
	}
}
