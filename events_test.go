package archipelago_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func TestAHitCarriesItsContact(t *testing.T) {
	inlineAndThreaded(t, archipelago.Config{NoGravity: true}, func(a *arena) {
		rubber, stone := components.Material{Restitution: 0.5}, components.Material{Friction: 1}
		e := a.onMaterials(a.ball, 1.03, rubber, stone)
		a.ok(a.SetVelocity(e, heading(0, -4, 0)))
		a.steps(30)
		for _, kind := range []archipelago.EventKind{archipelago.Begin, archipelago.Hit, archipelago.End} {
			a.wantEvents(kind, 1)
		}
		hit := a.logged(archipelago.Hit)[0]
		a.same("B", hit.B, e)
		a.same("BodyB", hit.BodyB, sure(a.ID(e)))
		a.nearVec("Point", hit.Contact.Point, geom.Vec3{}, 0.03)
		a.nearVec("Normal", hit.Contact.Normal, geom.V(0, 1, 0), 1e-5)
		a.near("Speed", hit.Contact.Speed, 4, 0.01)
		a.near("Impulse", hit.Contact.Impulse, 523.6*6, 60)
		a.same("MaterialA", hit.Contact.MaterialA, sure(a.AddMaterial(stone)))
		a.same("MaterialB", hit.Contact.MaterialB, sure(a.AddMaterial(rubber)))

		a.ok(errors.Join(a.Teleport(e, placed(0, 0.6, 0)), a.SetVelocity(e, heading(0, -0.5, 0))))
		a.steps(30)
		a.wantEvents(archipelago.Begin, 2)
		a.wantEvents(archipelago.Hit, 1)
	})
}

func TestEventsDoNotDependOnFrames(t *testing.T) {
	run := func(threaded bool, quarters ...time.Duration) []archipelago.Event {
		a := newArena(t, archipelago.Config{Hz: 50, Threaded: threaded, MaxCatchUp: 1000})
		a.onMaterials(a.ball, 3, components.Material{Restitution: 0.6}, components.DefaultMaterial())
		for i := range 6 {
			a.crate(3, 1+1.5*float32(i), 0)
		}
		for i, left := 0, time.Duration(4*300); left > 0; i++ {
			frame := min(left, quarters[i%len(quarters)])
			left -= frame
			a.ok(a.Update(frame * a.StepTime() / 4))
			if i%5 == 0 {
				a.ok(a.Wait())
			}
			a.log = append(a.log, a.Events()...)
		}
		a.steps(1)
		return a.log
	}
	want := run(false, 4)
	for _, threaded := range []bool{false, true} {
		if got := run(threaded, 1, 1, 13, 1, 30, 2); !slices.Equal(got, want) || len(want) < 30 {
			t.Errorf("threaded %v: %d events, want the same %d", threaded, len(got), len(want))
		}
	}
}

func TestRemovalClosesTouches(t *testing.T) {
	for name, remove := range map[string]func(*arena, ecs.Entity){
		"Remove":       func(a *arena, e ecs.Entity) { a.ok(a.Remove(e)) },
		"RemoveEntity": func(a *arena, e ecs.Entity) { a.world.RemoveEntity(e) },
		"command":      func(a *arena, e ecs.Entity) { a.ok(a.Commands(0).Remove(sure(a.ID(e)))) },
	} {
		a := newArena(t, archipelago.Config{})
		a.floor()
		zone := bodyAt(components.Static, a.ball, 0, 0.2, 0)
		zone.Collider.Sensor = true
		sensor, e := sure(a.Spawn(zone)), a.crate(0, 0.5, 0)
		a.settle()
		a.wantEvents(archipelago.Enter, 1)
		a.wantEvents(archipelago.Exit, 0)
		remove(a, e)
		heir := a.crate(9, 9, 9)
		a.steps(2)
		a.wantEvents(archipelago.End, 1)
		a.wantEvents(archipelago.Exit, 1)
		exit := a.logged(archipelago.Exit)[0]
		a.same(name+": entities", [2]ecs.Entity{exit.A, exit.B}, [2]ecs.Entity{sensor, e})
		a.refused(a.AddImpulse(exit.B, geom.V(1, 0, 0)), "dead")
		a.refused(a.Remove(exit.B), "dead")
		a.same(name+": a dead entity's Transform", a.Interpolated(exit.B), components.Transform{})
		a.same(name+": the next entity is alive", a.world.Alive(heir), true)
	}
}

func TestSensorsSenseAndDoNotPush(t *testing.T) {
	for _, kind := range []components.BodyType{components.Dynamic, components.Kinematic} {
		for _, speed := range []float32{6, 300} {
			if kind == components.Kinematic && speed > 6 {
				continue // only dynamic bodies are swept
			}
			a := newArena(t, archipelago.Config{NoGravity: true})
			zone := bodyAt(components.Static, a.cube, 2.55, 0, 0)
			zone.Collider.Sensor = true
			sure(a.Spawn(zone))
			sure(a.Spawn(bodyAt(components.Static, a.cube, 2.55, 0, 0.6+0.5)))
			e := sure(a.Spawn(bodyAt(kind, a.ball, 0, 0, 0)))
			a.ok(a.SetVelocity(e, heading(speed, 0, 0)))
			a.steps(60)
			a.nearVec("velocity", a.Velocity(e).Linear, geom.V(speed, 0, 0), 1e-3)
			a.wantEvents(archipelago.Enter, 1)
			a.wantEvents(archipelago.Exit, 1)
			a.wantEvents(archipelago.Begin, 0)
			a.near("step of entry", float32(a.log[0].Step), 1.55*60/speed, 1)
			a.near("step of exit", float32(a.log[1].Step), 3.55*60/speed, 1)
		}
	}
}

func TestTouchesAreListed(t *testing.T) {
	inlineAndThreaded(t, archipelago.Config{}, func(a *arena) {
		floor, lower, upper := a.floor(), a.crate(0, 0.5, 0), a.crate(0, 1.5, 0)
		a.settle()
		touches := sure(a.AppendTouches(nil, lower))
		if len(touches) != 2 {
			a.t.Fatalf("got %+v, want two touches", touches)
		}
		a.same("others", [2]ecs.Entity{touches[0].Other, touches[1].Other}, [2]ecs.Entity{floor, upper})
		for i, touch := range touches {
			a.nearVec("Normal", touch.Normal, geom.V(0, float32(2*i-1), 0), 1e-3)
			a.nearVec("Point", touch.Point, geom.V(0, float32(i), 0), 0.01)
			a.near("Impulse", touch.Impulse, float32(2-i)*9810/60, 3)
		}
		a.same("allocations", testing.AllocsPerRun(10, func() { touches, _ = a.AppendTouches(touches[:0], lower) }), 0.0)
	})
}

func TestOtherTakesEitherOrder(t *testing.T) {
	a := newArena(t, archipelago.Config{})
	x, y, z, none := a.crate(0, 0, 0), a.crate(2, 0, 0), a.crate(4, 0, 0), ecs.Entity{}
	for _, c := range []struct{ a, b, asked, want ecs.Entity }{
		{x, y, x, y}, {x, y, y, x}, {x, y, z, none}, {x, none, x, none}, {x, none, none, none},
	} {
		if got, ok := (archipelago.Event{A: c.a, B: c.b}).Other(c.asked); got != c.want || ok != (c.want != none) {
			t.Errorf("%+v: got %v, %v", c, got, ok)
		}
	}
}
