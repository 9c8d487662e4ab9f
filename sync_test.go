package archipelago_test

import (
	"errors"
	"testing"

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

// assemble makes a dynamic cube with arche's calls alone.
func (a *arena) assemble(x, y, z float32, more ...ecs.ID) ecs.Entity {
	e := a.world.NewEntity(more...)
	a.world.Add(e, ecs.ComponentID[components.Transform](a.world), ecs.ComponentID[components.RigidBody](a.world), ecs.ComponentID[components.Collider](a.world))
	componentOf[components.Transform](a, e).Position = geom.V(x, y, z)
	componentOf[components.Collider](a, e).Shape = a.cube
	return e
}

func TestComponentsMakeChangeAndRemoveABody(t *testing.T) {
	inlineAndThreaded(t, archipelago.Config{}, func(a *arena) {
		a.floor()
		e := a.assemble(0, 2, 0)
		a.settle()
		a.near("resting y", a.position(e).Y, 0.5, 0.01)

		a.world.Add(e, ecs.ComponentID[components.Velocity](a.world))
		componentOf[components.Velocity](a, e).Linear.Y = 5
		a.steps(30)
		a.near("y after a jump", a.position(e).Y, 0.5+2.5-9.81/8, 0.03)

		collider := ecs.ComponentID[components.Collider](a.world)
		a.world.Remove(e, collider)
		at := a.position(e)
		a.steps(5)
		a.same("position without a Collider", a.position(e), at)
		a.same("bodies", a.Stats().Awake, 0)

		a.world.Add(e, collider)
		componentOf[components.Collider](a, e).Shape = a.ball
		a.settle()
		a.near("resting y", a.position(e).Y, 0.5, 0.01)

		// The new entity has the old one's number and row.
		a.world.RemoveEntity(e)
		next := a.assemble(4, 0.5, 0)
		a.steps(1)
		a.same("bodies", a.Stats().Awake+a.Stats().Asleep, 1)
		a.same("the ray's entity", a.below(4, 0).Entity, next)
		a.near("the ray where the old one was", a.below(0, 0).Distance, 100, 1e-3)
	})
}

func TestTheGamesComponentsRelationsAndListener(t *testing.T) {
	inlineAndThreaded(t, archipelago.Config{}, func(a *arena) {
		a.floor()
		health, team := ecs.ComponentID[gameHealth](a.world), ecs.ComponentID[gameTeam](a.world)
		var leaders, crates []ecs.Entity
		for range 40 {
			leaders = append(leaders, a.world.NewEntity())
		}
		// Each team fills a small table, and the tables lie side by side in memory.
		for i := range 160 {
			crates = append(crates, a.assemble(float32(i%20*2), 0.6, float32(i/20*2), health, team))
			a.world.Relations().Set(crates[i], team, leaders[i%40])
			componentOf[gameHealth](a, crates[i]).points = i
		}
		heard := 0
		ear := listener.NewCallback(func(*ecs.World, ecs.EntityEvent) { heard++ }, event.All)
		a.world.SetListener(&ear)
		a.settle()
		a.same("changes that the listener heard of", heard, 0)
		for i, e := range crates {
			componentOf[components.Transform](a, e).Position.Y = 50
			a.ok(a.Sync())
			a.near("the ray to a moved crate", a.below(float32(i%20*2), float32(i/20*2)).Distance, 49.5, 1e-2)
			a.world.Relations().Set(e, team, leaders[0])
		}
		a.steps(1)
		for i, e := range crates {
			a.near("y", a.position(e).Y, 49.998, 1e-3)
			a.same("health", componentOf[gameHealth](a, e).points, i)
		}
		a.ok(a.Remove(a.crate(0, 9, 0)))
		a.same("changes that the listener heard of", heard, 156+2) // four crates had that leader already
	})
}

func TestWorldReset(t *testing.T) {
	for _, config := range []archipelago.Config{{}, {NoScan: true}} {
		inlineAndThreaded(t, config, func(a *arena) {
			a.floor()
			old := a.crate(0, 0.5, 0)
			id := sure(a.ID(old))
			a.steps(3)
			a.ok(a.Update(2 * a.StepTime()))
			a.world.Reset()
			a.crate(9, 9, 9)
			e := a.crate(0, 20, 0)
			a.same("the reissued entity", e, old)
			a.steps(1)
			a.near("y", a.position(e).Y, 19.998, 1e-3)
			a.same("static bodies", a.Stats().Static, 0)
			a.wantEvents(archipelago.End, 1)
			a.same("the End's entity", a.logged(archipelago.End)[0].B, ecs.Entity{})
			a.refused(a.Commands(0).Wake(id), "no such body")
		})
	}
}

func TestNoScanWaitsToBeTold(t *testing.T) {
	inlineAndThreaded(t, archipelago.Config{NoScan: true, NoGravity: true}, func(a *arena) {
		e := a.assemble(0, 0, 0)
		seen := func(x float32, want bool) {
			a.t.Helper()
			a.steps(1)
			a.same("found", a.below(x, 0).Found, want)
		}
		seen(0, false)
		a.ok(a.Changed(e))
		seen(0, true)
		componentOf[components.Transform](a, e).Position.X = 5
		seen(5, false)
		a.ok(a.Changed(e))
		seen(5, true)
		a.world.RemoveEntity(e)
		seen(5, true)
		a.ok(a.Changed(e))
		seen(5, false)
	})
}

func TestArcheModelSystem(t *testing.T) {
	m, physics := model.New(), &archipelago.System{}
	m.AddSystem(physics)
	m.AddSystem(&system.FixedTermination{Steps: 60})
	m.Initialize()
	p := ecs.GetResource[archipelago.Physics](&m.World)
	e := sure(p.Spawn(bodyAt(components.Dynamic, sure(p.AddShape(sure(shape.Sphere(1)))), 0, 0, 0)))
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
	a := newArena(t, archipelago.Config{NoGravity: true})
	e := a.crate(1e7, 0, 0)
	a.ok(a.SetVelocity(e, heading(300, 0, 0)))
	a.steps(2)
	a.same("it is beyond the limit", a.position(e).X > 1e7, true)
	componentOf[components.RigidBody](a, e).Mass = 2
	componentOf[components.Velocity](a, e).Linear.X = 0
	componentOf[components.Transform](a, e).Rotation = geom.Quat{Y: 1}
	a.steps(1)
	a.same("Velocity", a.Velocity(e), heading(0, 0, 0))
	a.near("Rotation.Y", a.Transform(e).Rotation.Y, 1, 1e-6)
	componentOf[components.Transform](a, e).Position.X = 2e7
	a.refused(a.Step(), "Transform.Position")
}
