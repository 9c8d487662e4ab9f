package view_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func TestAHitCarriesItsContact(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{NoGravity: true}, func(a *rig.Arena) {
		rubber, stone := components.Material{Restitution: 0.5}, components.Material{Friction: 1}
		e := a.OnMaterials(a.Ball, 1.03, rubber, stone)
		a.OK(a.SetVelocity(e, rig.Heading(0, -4, 0)))
		a.Run(30)
		for _, kind := range []archipelago.EventKind{archipelago.Begin, archipelago.Hit, archipelago.End} {
			a.WantEvents(kind, 1)
		}
		hit := a.Logged(archipelago.Hit)[0]
		a.Same("B", hit.B, e)
		a.Same("BodyB", hit.BodyB, rig.Sure(a.ID(e)))
		a.NearVec("Point", hit.Contact.Point, geom.Vec3{}, 0.03)
		a.NearVec("Normal", hit.Contact.Normal, geom.V(0, 1, 0), 1e-5)
		a.Near("Speed", hit.Contact.Speed, 4, 0.01)
		a.Near("Impulse", hit.Contact.Impulse, 523.6*6, 60)
		a.Same("MaterialA", hit.Contact.MaterialA, rig.Sure(a.AddMaterial(stone)))
		a.Same("MaterialB", hit.Contact.MaterialB, rig.Sure(a.AddMaterial(rubber)))

		a.OK(errors.Join(a.Teleport(e, rig.Placed(0, 0.6, 0)), a.SetVelocity(e, rig.Heading(0, -0.5, 0))))
		a.Run(30)
		a.WantEvents(archipelago.Begin, 2)
		a.WantEvents(archipelago.Hit, 1)
	})
}

func TestEventsDoNotDependOnFrames(t *testing.T) {
	run := func(threaded bool, quarters ...time.Duration) []archipelago.Event {
		a := rig.NewArena(t, archipelago.Config{Hz: 50, Threaded: threaded, MaxCatchUp: 1000})
		a.OnMaterials(a.Ball, 3, components.Material{Restitution: 0.6}, components.DefaultMaterial())
		for i := range 6 {
			a.Crate(3, 1+1.5*float32(i), 0)
		}
		for i, left := 0, time.Duration(4*300); left > 0; i++ {
			frame := min(left, quarters[i%len(quarters)])
			left -= frame
			a.OK(a.Update(frame * a.StepTime() / 4))
			if i%5 == 0 {
				a.OK(a.Wait())
			}
			a.Log = append(a.Log, a.Events()...)
		}
		a.Run(1)
		return a.Log
	}
	want := run(false, 4)
	for _, threaded := range []bool{false, true} {
		if got := run(threaded, 1, 1, 13, 1, 30, 2); !slices.Equal(got, want) || len(want) < 30 {
			t.Errorf("threaded %v: %d events, want the same %d", threaded, len(got), len(want))
		}
	}
}

func TestRemovalClosesTouches(t *testing.T) {
	for name, remove := range map[string]func(*rig.Arena, ecs.Entity){
		"Remove":       func(a *rig.Arena, e ecs.Entity) { a.OK(a.Remove(e)) },
		"RemoveEntity": func(a *rig.Arena, e ecs.Entity) { a.World.RemoveEntity(e) },
		"command":      func(a *rig.Arena, e ecs.Entity) { a.OK(a.Commands(0).Remove(rig.Sure(a.ID(e)))) },
	} {
		a := rig.NewArena(t, archipelago.Config{})
		a.Floor()
		zone := rig.BodyAt(components.Static, a.Ball, 0, 0.2, 0)
		zone.Collider.Sensor = true
		sensor, e := rig.Sure(a.Spawn(zone)), a.Crate(0, 0.5, 0)
		a.Settle()
		a.WantEvents(archipelago.Enter, 1)
		a.WantEvents(archipelago.Exit, 0)
		remove(a, e)
		heir := a.Crate(9, 9, 9)
		a.Run(2)
		a.WantEvents(archipelago.End, 1)
		a.WantEvents(archipelago.Exit, 1)
		exit := a.Logged(archipelago.Exit)[0]
		a.Same(name+": entities", [2]ecs.Entity{exit.A, exit.B}, [2]ecs.Entity{sensor, e})
		a.Refused(a.AddImpulse(exit.B, geom.V(1, 0, 0)), "dead")
		a.Refused(a.Remove(exit.B), "dead")
		a.Same(name+": a dead entity's Transform", a.Interpolated(exit.B), components.Transform{})
		a.Same(name+": the next entity is alive", a.World.Alive(heir), true)
	}
}

func TestSensorsSenseAndDoNotPush(t *testing.T) {
	for _, kind := range []components.BodyType{components.Dynamic, components.Kinematic} {
		for _, speed := range []float32{6, 300} {
			if kind == components.Kinematic && speed > 6 {
				continue // only dynamic bodies are swept
			}
			a := rig.NewArena(t, archipelago.Config{NoGravity: true})
			zone := rig.BodyAt(components.Static, a.Cube, 2.55, 0, 0)
			zone.Collider.Sensor = true
			rig.Sure(a.Spawn(zone))
			rig.Sure(a.Spawn(rig.BodyAt(components.Static, a.Cube, 2.55, 0, 0.6+0.5)))
			e := rig.Sure(a.Spawn(rig.BodyAt(kind, a.Ball, 0, 0, 0)))
			a.OK(a.SetVelocity(e, rig.Heading(speed, 0, 0)))
			a.Run(60)
			a.NearVec("velocity", a.Velocity(e).Linear, geom.V(speed, 0, 0), 1e-3)
			a.WantEvents(archipelago.Enter, 1)
			a.WantEvents(archipelago.Exit, 1)
			a.WantEvents(archipelago.Begin, 0)
			a.Near("step of entry", float32(a.Log[0].Step), 1.55*60/speed, 1)
			a.Near("step of exit", float32(a.Log[1].Step), 3.55*60/speed, 1)
		}
	}
}

func TestTouchesAreListed(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{}, func(a *rig.Arena) {
		floor, lower, upper := a.Floor(), a.Crate(0, 0.5, 0), a.Crate(0, 1.5, 0)
		a.Settle()
		touches := rig.Sure(a.AppendTouches(nil, lower))
		if len(touches) != 2 {
			a.T.Fatalf("got %+v, want two touches", touches)
		}
		a.Same("others", [2]ecs.Entity{touches[0].Other, touches[1].Other}, [2]ecs.Entity{floor, upper})
		for i, touch := range touches {
			a.NearVec("Normal", touch.Normal, geom.V(0, float32(2*i-1), 0), 1e-3)
			a.NearVec("Point", touch.Point, geom.V(0, float32(i), 0), 0.01)
			a.Near("Impulse", touch.Impulse, float32(2-i)*9810/60, 3)
		}
		a.Same("allocations", testing.AllocsPerRun(10, func() { touches, _ = a.AppendTouches(touches[:0], lower) }), 0.0)
	})
}

func TestOtherTakesEitherOrder(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{})
	x, y, z, none := a.Crate(0, 0, 0), a.Crate(2, 0, 0), a.Crate(4, 0, 0), ecs.Entity{}
	for _, c := range []struct{ a, b, asked, want ecs.Entity }{
		{x, y, x, y}, {x, y, y, x}, {x, y, z, none}, {x, none, x, none}, {x, none, none, none},
	} {
		if got, ok := (archipelago.Event{A: c.a, B: c.b}).Other(c.asked); got != c.want || ok != (c.want != none) {
			t.Errorf("%+v: got %v, %v", c, got, ok)
		}
	}
}
