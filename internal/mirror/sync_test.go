package mirror_test

import (
	"errors"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche-model/model"
	"github.com/mlange-42/arche-model/system"
	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

type (
	gameHealth struct{ points int }
	gameTeam   struct{ ecs.Relation }
)

func TestComponentsMakeChangeAndRemoveABody(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{}, func(a *rig.Arena) {
		a.Floor()
		e := a.Assemble(0, 2, 0)
		a.Settle()
		a.Near("resting y", a.Position(e).Y, 0.5, 0.01)

		a.World.Add(e, ecs.ComponentID[components.Velocity](a.World))
		rig.ComponentOf[components.Velocity](a, e).Linear.Y = 5
		a.Run(30)
		a.Near("y after a jump", a.Position(e).Y, 0.5+2.5-9.81/8, 0.03)

		collider := ecs.ComponentID[components.Collider](a.World)
		a.World.Remove(e, collider)
		at := a.Position(e)
		a.Run(5)
		a.Same("position without a Collider", a.Position(e), at)
		a.Same("bodies", a.Stats().Awake, 0)

		a.World.Add(e, collider)
		rig.ComponentOf[components.Collider](a, e).Shape = a.Ball
		a.Settle()
		a.Near("resting y", a.Position(e).Y, 0.5, 0.01)

		// The new entity has the old one's number and row.
		a.World.RemoveEntity(e)
		next := a.Assemble(4, 0.5, 0)
		a.Run(1)
		a.Same("bodies", a.Stats().Awake+a.Stats().Asleep, 1)
		a.Same("the ray's entity", a.Below(4, 0).Entity, next)
		a.Near("the ray where the old one was", a.Below(0, 0).Distance, 100, 1e-3)
	})
}

func TestTheGamesComponentsRelationsAndListener(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{}, func(a *rig.Arena) {
		a.Floor()
		health, team := ecs.ComponentID[gameHealth](a.World), ecs.ComponentID[gameTeam](a.World)
		var leaders, crates []ecs.Entity
		for range 40 {
			leaders = append(leaders, a.World.NewEntity())
		}
		// Each team fills a small table, and the tables lie side by side in memory.
		for i := range 160 {
			crates = append(crates, a.Assemble(float32(i%20*2), 0.6, float32(i/20*2), health, team))
			a.World.Relations().Set(crates[i], team, leaders[i%40])
			rig.ComponentOf[gameHealth](a, crates[i]).points = i
		}
		heard := 0
		ear := listener.NewCallback(func(*ecs.World, ecs.EntityEvent) { heard++ }, event.All)
		a.World.SetListener(&ear)
		a.Settle()
		a.Same("changes that the listener heard of", heard, 0)
		for i, e := range crates {
			rig.ComponentOf[components.Transform](a, e).Position.Y = 50
			a.OK(a.Sync())
			a.Near("the ray to a moved crate", a.Below(float32(i%20*2), float32(i/20*2)).Distance, 49.5, 1e-2)
			a.World.Relations().Set(e, team, leaders[0])
		}
		a.Run(1)
		for i, e := range crates {
			a.Near("y", a.Position(e).Y, 49.998, 1e-3)
			a.Same("health", rig.ComponentOf[gameHealth](a, e).points, i)
		}
		a.OK(a.Remove(a.Crate(0, 9, 0)))
		a.Same("changes that the listener heard of", heard, 156+2) // four crates had that leader already
	})
}

func TestWorldReset(t *testing.T) {
	for _, config := range []archipelago.Config{{}, {NoScan: true}} {
		rig.InlineAndThreaded(t, config, func(a *rig.Arena) {
			a.Floor()
			old := a.Crate(0, 0.5, 0)
			id := rig.Sure(a.ID(old))
			a.Run(3)
			a.OK(a.Update(2 * a.StepTime()))
			a.World.Reset()
			a.Crate(9, 9, 9)
			e := a.Crate(0, 20, 0)
			a.Same("the reissued entity", e, old)
			a.Run(1)
			a.Near("y", a.Position(e).Y, 19.998, 1e-3)
			a.Same("static bodies", a.Stats().Static, 0)
			a.WantEvents(archipelago.End, 1)
			a.Same("the End's entity", a.Logged(archipelago.End)[0].B, ecs.Entity{})
			a.Refused(a.Commands(0).Wake(id), "no such body")
		})
	}
}

func TestNoScanWaitsToBeTold(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{NoScan: true, NoGravity: true}, func(a *rig.Arena) {
		e := a.Assemble(0, 0, 0)
		seen := func(x float32, want bool) {
			a.T.Helper()
			a.Run(1)
			a.Same("found", a.Below(x, 0).Found, want)
		}
		seen(0, false)
		a.OK(a.Changed(e))
		seen(0, true)
		rig.ComponentOf[components.Transform](a, e).Position.X = 5
		seen(5, false)
		a.OK(a.Changed(e))
		seen(5, true)
		a.World.RemoveEntity(e)
		seen(5, true)
		a.OK(a.Changed(e))
		seen(5, false)
	})
}

func TestArcheModelSystem(t *testing.T) {
	m, physics := model.New(), &archipelago.System{}
	m.AddSystem(physics)
	m.AddSystem(&system.FixedTermination{Steps: 60})
	m.Initialize()
	p := ecs.GetResource[archipelago.Physics](&m.World)
	e := rig.Sure(p.Spawn(rig.BodyAt(components.Dynamic, rig.Sure(p.AddShape(rig.Sure(shape.Sphere(1)))), 0, 0, 0)))
	for m.Update() {
	}
	m.Finalize()
	if v := p.Velocity(e).Linear.Y; p != physics.Physics || p.Steps() != 60 || geom.Abs(v+9.81) > 1e-3 {
		t.Errorf("falls at %v m/s after %d steps, want -9.81 after 60", v, p.Steps())
	}
	if err := p.Step(); !errors.Is(err, archipelago.ErrClosed) {
		t.Errorf("after Finalize, Step returns %v", err)
	}

	var reported error
	bad := &archipelago.System{Config: archipelago.Config{Hz: -1}, OnError: func(err error) { reported = err }}
	bad.Initialize(&m.World)
	bad.Update(&m.World)
	bad.Finalize(&m.World)
	if reported == nil {
		t.Error("a bad Config was not reported")
	}
}

func TestABodyBeyondTheLimitCanStillBeWritten(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{NoGravity: true})
	e := a.Crate(1e7, 0, 0)
	a.OK(a.SetVelocity(e, rig.Heading(300, 0, 0)))
	a.Run(2)
	a.Same("it is beyond the limit", a.Position(e).X > 1e7, true)
	rig.ComponentOf[components.RigidBody](a, e).Mass = 2
	rig.ComponentOf[components.Velocity](a, e).Linear.X = 0
	rig.ComponentOf[components.Transform](a, e).Rotation = geom.Quat{Y: 1}
	a.Run(1)
	a.Same("Velocity", a.Velocity(e), rig.Heading(0, 0, 0))
	a.Near("Rotation.Y", a.Transform(e).Rotation.Y, 1, 1e-6)
	rig.ComponentOf[components.Transform](a, e).Position.X = 2e7
	a.Refused(a.Step(), "Transform.Position")
}
