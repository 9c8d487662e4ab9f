package archipelago_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func TestABodyChangesItsType(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{}, func(a *rig.Arena) {
		a.Floor()
		shelf := rig.Sure(a.Spawn(rig.BodyAt(components.Static, a.Cube, 0, 3, 0)))
		load := a.Crate(0, 4, 0)
		become := func(kind components.BodyType) { rig.ComponentOf[components.RigidBody](a, shelf).Type = kind }
		a.Settle()
		become(components.Kinematic)
		a.OK(a.SetVelocity(shelf, rig.Heading(0, 1, 0)))
		a.Run(60)
		a.Near("lifted y", a.Position(load).Y, 5, 0.01)
		become(components.Dynamic)
		a.Settle()
		a.Near("fallen y", a.Position(load).Y, 1.5, 0.02)
		become(components.Static)
		a.Settle()
		a.OK(a.Remove(load))
		a.Run(1)
		a.Near("the ray to the shelf", a.Below(0, 0).Distance, 99, 0.02)
		a.Same("static bodies and pairs", [2]int{a.Stats().Static, a.Stats().Pairs}, [2]int{2, 0})
		a.WantEvents(archipelago.End, len(a.Logged(archipelago.Begin)))
	})
}

func TestABodyChangesShapeMassAndMaterial(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{})
	a.Floor()
	e := a.Crate(0, 0.5, 0)
	weighs := func(kg float32) {
		t.Helper()
		a.Settle()
		a.Near("kg", rig.Sure(a.AppendTouches(nil, e))[0].Impulse*60/9.81, kg, kg/100)
	}
	weighs(1000)
	a.OK(a.SetRigidBody(e, components.RigidBody{Mass: 2}))
	weighs(2)
	a.OK(a.SetRigidBody(e, components.RigidBody{}))
	a.OK(a.SetCollider(e, components.Collider{Shape: a.Cube, Material: rig.Sure(a.AddMaterial(components.Material{Density: 50}))}))
	weighs(50)
	a.WantEvents(archipelago.End, 0)
	a.OK(a.SetCollider(e, components.Collider{Shape: rig.Sure(a.AddShape(rig.Sure(shape.Box(geom.V(1, 0.25, 1)))))}))
	weighs(2000)
	a.Near("y", a.Position(e).Y, 0.25, 0.01)
}

func TestLayersAndIgnoredPairs(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{})
	a.Floor()
	lower, upper := a.Crate(0, 0.5, 0), a.Crate(0, 1.5, 0)
	rests := func(y float32) {
		t.Helper()
		a.Settle()
		a.Near("y", a.Position(upper).Y, y, 0.02)
		a.OK(a.Teleport(upper, rig.Placed(0, 1.5, 0)))
		a.Settle()
	}
	a.OK(a.SetCollider(lower, components.Collider{Shape: a.Cube, Layer: 2 | 4}))
	a.OK(a.SetCollider(upper, components.Collider{Shape: a.Cube, Ignore: 2}))
	rests(1.5)
	a.OK(a.SetCollider(lower, components.Collider{Shape: a.Cube, Layer: 2}))
	rests(0.5)
	a.Same("pairs", a.Stats().Pairs, 2)
	a.OK(a.SetCollider(upper, components.Collider{Shape: a.Cube}))
	a.Run(1)
	a.Same("pairs once the filter allows them", a.Stats().Pairs, 3)

	a.OK(errors.Join(a.Teleport(lower, rig.Placed(0, 0.5, 0)), a.Teleport(upper, rig.Placed(0, 1.5, 0))))
	rests(1.5)
	rule := rig.Sure(a.IgnorePair(lower, upper))
	rests(0.5)
	a.World.RemoveEntity(rule)
	a.Run(1)
	a.Same("pairs once the rule is gone", a.Stats().Pairs, 3)
}

func TestMaterialsCombine(t *testing.T) {
	for rule, want := range map[components.Combine][2]float32{
		0: {0.4, 0.8}, components.CombineGeometricMean: {0.4, 0.4}, components.CombineAverage: {0.5, 0.5},
		components.CombineMin: {0.2, 0.2}, components.CombineMultiply: {0.16, 0.16}, components.CombineMax: {0.8, 0.8},
	} {
		a := rig.NewArena(t, archipelago.Config{})
		e := a.OnMaterials(a.Cube, 0.5, components.Material{Friction: 0.2, FrictionRule: rule}, components.Material{Friction: 0.8})
		a.OK(a.SetVelocity(e, rig.Heading(6, 0, 0)))
		a.Run(30)
		a.Near(fmt.Sprint("friction by rule ", rule), (6-a.Velocity(e).Linear.X)/(9.81/2), want[0], 0.01)

		a = rig.NewArena(t, archipelago.Config{NoGravity: true})
		e = a.OnMaterials(a.Ball, 1, components.Material{Restitution: 0.2}, components.Material{Restitution: 0.8, RestitutionRule: rule})
		a.OK(a.SetVelocity(e, rig.Heading(0, -5, 0)))
		a.Run(30)
		a.Near(fmt.Sprint("restitution by rule ", rule), a.Velocity(e).Linear.Y/5, want[1], 0.01)
	}
}

func TestRollingResistance(t *testing.T) {
	for _, resistance := range []float32{0, 0.05, 0.1} {
		a := rig.NewArena(t, archipelago.Config{})
		e := a.OnMaterials(a.Ball, 0.5, components.Material{Friction: 1}, components.Material{Friction: 1, RollingResistance: resistance})
		a.OK(a.SetVelocity(e, components.Velocity{Linear: geom.V(2, 0, 0), Angular: geom.V(0, 0, -4)}))
		a.Run(60)
		// A torque of c·m·g·r slows a rolling ball by 5/7·c·g.
		a.Near("speed", a.Velocity(e).Linear.X, 2-resistance*9.81*5/7, 0.02)
	}
}

func TestAConveyorCarries(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{})
	e := a.OnMaterials(a.Cube, 0.5, components.DefaultMaterial(), components.Material{Friction: 0.6, SurfaceVelocity: geom.V(2, 0, 0)})
	a.Run(90)
	a.NearVec("velocity", a.Velocity(e).Linear, geom.V(2, 0, 0), 0.01)
	a.OK(a.Teleport(a.Below(-20, 0).Entity, components.Transform{Position: geom.V(0, -0.5, 0), Rotation: geom.AxisAngle(geom.V(0, 1, 0), math.Pi/2)}))
	a.Run(90)
	a.NearVec("velocity on the turned belt", a.Velocity(e).Linear, geom.V(0, 0, -2), 0.01)
}

func TestWhatWakesAnIsland(t *testing.T) {
	type stack struct{ floor, bottom, top ecs.Entity }
	for name, disturb := range map[string]func(*rig.Arena, stack) error{
		"force":       func(a *rig.Arena, s stack) error { return a.AddForce(s.top, geom.V(1, 0, 0)) },
		"impulse":     func(a *rig.Arena, s stack) error { return a.AddImpulse(s.top, geom.V(1, 0, 0)) },
		"Wake":        func(a *rig.Arena, s stack) error { return a.Wake(s.top) },
		"gravity":     func(a *rig.Arena, _ stack) error { return a.SetGravity(geom.V(0, -9, 0)) },
		"new contact": func(a *rig.Arena, _ stack) error { a.Crate(0, 3.5, 0); return nil },
		"new static body": func(a *rig.Arena, _ stack) error {
			rig.Sure(a.Spawn(rig.BodyAt(components.Static, a.Cube, 1, 2.5, 0)))
			return nil
		},
		"member removed": func(a *rig.Arena, s stack) error { return a.Remove(s.bottom) },
		"member moved":   func(a *rig.Arena, s stack) error { return a.Teleport(s.bottom, rig.Placed(-9, 0.5, 0)) },
		"member changed": func(a *rig.Arena, s stack) error { return a.SetRigidBody(s.bottom, components.RigidBody{Mass: 900}) },
		"floor removed":  func(a *rig.Arena, s stack) error { return a.Remove(s.floor) },
		"floor moved":    func(a *rig.Arena, s stack) error { return a.Teleport(s.floor, rig.Placed(0, -5, 0)) },
		"floor changed": func(a *rig.Arena, s stack) error {
			return a.SetCollider(s.floor, components.Collider{Shape: a.Cube, Sensor: true})
		},
	} {
		a := rig.NewArena(t, archipelago.Config{})
		rig.Sure(a.Spawn(rig.BodyAt(components.Static, a.Cube, 20, -0.5, 0)))
		s := stack{rig.Sure(a.Spawn(rig.BodyAt(components.Static, a.Cube, 0, -0.5, 0))), a.Crate(0, 0.5, 0), a.Crate(0, 2.5, 0)}
		middle, bystander := a.Crate(0, 1.5, 0), a.Crate(20, 0.5, 0)
		a.Settle()
		a.OK(disturb(a, s))
		a.Run(1)
		a.Same(name+": asleep", [2]bool{a.Asleep(middle), a.Asleep(s.top)}, [2]bool{})
		a.Same(name+": the bystander is asleep", a.Asleep(bystander), name != "gravity")
	}
}

func TestAnIslandSleepsAsAWholeAndWakesWithoutADip(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{})
	a.Floor()
	var top ecs.Entity
	for i := range 10 {
		top = a.Crate(0, 0.5+float32(i), 0)
	}
	a.Settle()
	a.WantEvents(archipelago.Sleep, 10)
	for _, e := range a.Logged(archipelago.Sleep) {
		a.Same("the step of sleep", e.Step, a.Steps()-1)
	}
	rest := a.Position(top)
	a.Run(10)
	s := a.Stats()
	a.Same("work while asleep", s.Rebuilt+s.Contacts+s.Islands+s.Swept, 0)
	a.OK(a.Wake(top))
	for range 20 {
		a.Run(1)
		a.Near("the woken top's y", a.Position(top).Y, rest.Y, 1e-4)
	}
	a.WantEvents(archipelago.Wake, 10)
	a.WantEvents(archipelago.Begin, 10)
	a.WantEvents(archipelago.End, 0)
}

func TestAnIslandSplitsSoThatPartOfItSleeps(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{})
	a.Floor()
	still, roller := a.Crate(0, 0.5, 0), rig.Sure(a.Spawn(rig.BodyAt(components.Dynamic, a.Ball, 1, 0.5, 0)))
	a.Run(2)
	a.Same("islands", a.Stats().Islands, 1)
	a.OK(a.SetVelocity(roller, rig.Heading(2, 0, 0)))
	a.Run(60)
	a.Same("asleep", [2]bool{a.Asleep(still), a.Asleep(roller)}, [2]bool{true, false})
}

func TestASlowKinematicBodyKeepsItsLoadAwake(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{})
	lift, load := rig.Sure(a.Spawn(rig.BodyAt(components.Kinematic, a.Slab, 0, -0.5, 0))), a.Crate(0, 0.5, 0)
	a.Settle()
	a.OK(a.SetVelocity(lift, rig.Heading(0.001, 0, 0)))
	a.Run(600)
	a.WantEvents(archipelago.Sleep, 1)
	a.Near("x", a.Position(load).X, 0.01, 2e-4)
	a.OK(a.SetVelocity(lift, components.Velocity{}))
	a.Settle()
}

func TestShiftOrigin(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{}, func(a *rig.Arena) {
		const far = 8192
		rig.Sure(a.Spawn(rig.BodyAt(components.Static, a.Slab, far, -0.5, 0)))
		sleeper, pendulum := a.Crate(far, 0.5, 0), a.Crate(far+5, 5, 0)
		rig.Sure(a.Join(ecs.Entity{}, pendulum, geom.V(far+5, 7, 0), geom.V(0, 0, 1), components.JointDef{Type: components.Hinge}))
		a.Settle()
		queued := rig.Sure(a.Commands(0).Spawn(rig.BodyAt(components.Kinematic, a.Cube, far+9, 9, 0)))
		a.OK(errors.Join(a.ShiftOrigin(geom.V(far/2, 0, 0)), a.ShiftOrigin(geom.V(far/2, 0, 0))))
		for range 2 {
			a.NearVec("position", a.Position(sleeper), geom.V(0, 0.5, 0), 5e-3)
			a.NearVec("touch", rig.Sure(a.AppendTouches(nil, sleeper))[0].Point, geom.Vec3{}, 5e-3)
			a.Same("the ray's entity", a.Below(0, 0).Entity, sleeper)
			a.Near("the ray to the floor", a.Below(-20, 0).Distance, 100, 1e-3)
			a.Run(1)
		}
		a.WantEvents(archipelago.Wake, 0)
		a.Same("the queued body", a.Below(9, 0).Body, queued)
		a.OK(errors.Join(a.Wake(sleeper), a.Wake(pendulum)))
		a.Settle()
		a.NearVec("pendulum", a.Position(pendulum), geom.V(5, 5, 0), 5e-3)
		a.NearVec("position", a.Position(sleeper), geom.V(0, 0.5, 0), 5e-3)
	})
}

var heapSize = flag.Int("heap.bodies", 1500, "bodies that TestBodiesAtOnePoint spawns")

func TestBodiesAtOnePoint(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{})
	a.Floor()
	var all []ecs.Entity
	for i := range *heapSize {
		all = append(all, rig.Sure(a.Spawn(rig.BodyAt(components.Dynamic, []components.ShapeID{a.Cube, a.Ball}[i%2], 0, 0.5, 0))))
	}
	most := 0
	for range 10 {
		a.OK(a.Step())
		most = max(most, a.Stats().Pairs)
	}
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	t.Logf("at most %d pairs, %d MB from the system", most, m.Sys>>20)
	if most > 256*len(all) {
		t.Errorf("%d pairs among %d bodies", most, len(all))
	}
	for _, e := range all {
		a.NearVec("position", a.Position(e), geom.Vec3{}, 500)
	}
}

func TestABodyFliesOffForEver(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{Hz: 1, MaxSpeed: 1e6, Gravity: geom.V(1e6, -1e6, 0)})
	a.Floor()
	e := a.Crate(0, -5, 0)
	a.Run(100)
	if allocations := testing.AllocsPerRun(5000, func() { a.OK(a.Step()) }); allocations > 0 {
		t.Errorf("%v allocations a step", allocations)
	}
	a.Near("distance", a.Position(e).Length(), 5.1e9, 1e7)
	a.Near("the ray to the floor", a.Below(0, 0).Distance, 100, 1e-3)
	// It is beyond where a game may put a body, and can still be stopped and fetched.
	a.OK(errors.Join(a.SetGravity(geom.Vec3{}), a.SetVelocity(e, components.Velocity{}), a.Teleport(e, rig.Placed(0, 5, 0))))
	a.Run(1)
	a.Same("the ray's entity", a.Below(0, 0).Entity, e)
}
