package archipelago_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func TestABodyChangesItsType(t *testing.T) {
	inlineAndThreaded(t, archipelago.Config{}, func(a *arena) {
		a.floor()
		shelf := sure(a.Spawn(bodyAt(components.Static, a.cube, 0, 3, 0)))
		load := a.crate(0, 4, 0)
		become := func(kind components.BodyType) { componentOf[components.RigidBody](a, shelf).Type = kind }
		a.settle()
		become(components.Kinematic)
		a.ok(a.SetVelocity(shelf, heading(0, 1, 0)))
		a.steps(60)
		a.near("lifted y", a.position(load).Y, 5, 0.01)
		become(components.Dynamic)
		a.settle()
		a.near("fallen y", a.position(load).Y, 1.5, 0.02)
		become(components.Static)
		a.settle()
		a.ok(a.Remove(load))
		a.steps(1)
		a.near("the ray to the shelf", a.below(0, 0).Distance, 99, 0.02)
		a.same("static bodies and pairs", [2]int{a.Stats().Static, a.Stats().Pairs}, [2]int{2, 0})
		a.wantEvents(archipelago.End, len(a.logged(archipelago.Begin)))
	})
}

func TestABodyChangesShapeMassAndMaterial(t *testing.T) {
	a := newArena(t, archipelago.Config{})
	a.floor()
	e := a.crate(0, 0.5, 0)
	weighs := func(kg float32) {
		t.Helper()
		a.settle()
		a.near("kg", sure(a.AppendTouches(nil, e))[0].Impulse*60/9.81, kg, kg/100)
	}
	weighs(1000)
	a.ok(a.SetRigidBody(e, components.RigidBody{Mass: 2}))
	weighs(2)
	a.ok(a.SetRigidBody(e, components.RigidBody{}))
	a.ok(a.SetCollider(e, components.Collider{Shape: a.cube, Material: sure(a.AddMaterial(components.Material{Density: 50}))}))
	weighs(50)
	a.wantEvents(archipelago.End, 0)
	a.ok(a.SetCollider(e, components.Collider{Shape: sure(a.AddShape(sure(shape.Box(geom.V(1, 0.25, 1)))))}))
	weighs(2000)
	a.near("y", a.position(e).Y, 0.25, 0.01)
}

func TestLayersAndIgnoredPairs(t *testing.T) {
	a := newArena(t, archipelago.Config{})
	a.floor()
	lower, upper := a.crate(0, 0.5, 0), a.crate(0, 1.5, 0)
	rests := func(y float32) {
		t.Helper()
		a.settle()
		a.near("y", a.position(upper).Y, y, 0.02)
		a.ok(a.Teleport(upper, placed(0, 1.5, 0)))
		a.settle()
	}
	a.ok(a.SetCollider(lower, components.Collider{Shape: a.cube, Layer: 2 | 4}))
	a.ok(a.SetCollider(upper, components.Collider{Shape: a.cube, Ignore: 2}))
	rests(1.5)
	a.ok(a.SetCollider(lower, components.Collider{Shape: a.cube, Layer: 2}))
	rests(0.5)
	a.same("pairs", a.Stats().Pairs, 2)
	a.ok(a.SetCollider(upper, components.Collider{Shape: a.cube}))
	a.steps(1)
	a.same("pairs once the filter allows them", a.Stats().Pairs, 3)

	a.ok(errors.Join(a.Teleport(lower, placed(0, 0.5, 0)), a.Teleport(upper, placed(0, 1.5, 0))))
	rests(1.5)
	rule := sure(a.IgnorePair(lower, upper))
	rests(0.5)
	a.world.RemoveEntity(rule)
	a.steps(1)
	a.same("pairs once the rule is gone", a.Stats().Pairs, 3)
}

// onMaterials puts a body on a floor, each with a material.
func (a *arena) onMaterials(s components.ShapeID, y float32, own, ground components.Material) ecs.Entity {
	a.ok(a.SetCollider(a.floor(), components.Collider{Shape: a.slab, Material: sure(a.AddMaterial(ground))}))
	b := bodyAt(components.Dynamic, s, 0, y, 0)
	b.Collider.Material = sure(a.AddMaterial(own))
	return sure(a.Spawn(b))
}

func TestMaterialsCombine(t *testing.T) {
	for rule, want := range map[components.Combine][2]float32{
		0: {0.4, 0.8}, components.CombineGeometricMean: {0.4, 0.4}, components.CombineAverage: {0.5, 0.5},
		components.CombineMin: {0.2, 0.2}, components.CombineMultiply: {0.16, 0.16}, components.CombineMax: {0.8, 0.8},
	} {
		a := newArena(t, archipelago.Config{})
		e := a.onMaterials(a.cube, 0.5, components.Material{Friction: 0.2, FrictionRule: rule}, components.Material{Friction: 0.8})
		a.ok(a.SetVelocity(e, heading(6, 0, 0)))
		a.steps(30)
		a.near(fmt.Sprint("friction by rule ", rule), (6-a.Velocity(e).Linear.X)/(9.81/2), want[0], 0.01)

		a = newArena(t, archipelago.Config{NoGravity: true})
		e = a.onMaterials(a.ball, 1, components.Material{Restitution: 0.2}, components.Material{Restitution: 0.8, RestitutionRule: rule})
		a.ok(a.SetVelocity(e, heading(0, -5, 0)))
		a.steps(30)
		a.near(fmt.Sprint("restitution by rule ", rule), a.Velocity(e).Linear.Y/5, want[1], 0.01)
	}
}

func TestRollingResistance(t *testing.T) {
	for _, resistance := range []float32{0, 0.05, 0.1} {
		a := newArena(t, archipelago.Config{})
		e := a.onMaterials(a.ball, 0.5, components.Material{Friction: 1}, components.Material{Friction: 1, RollingResistance: resistance})
		a.ok(a.SetVelocity(e, components.Velocity{Linear: geom.V(2, 0, 0), Angular: geom.V(0, 0, -4)}))
		a.steps(60)
		// A torque of c·m·g·r slows a rolling ball by 5/7·c·g.
		a.near("speed", a.Velocity(e).Linear.X, 2-resistance*9.81*5/7, 0.02)
	}
}

func TestAConveyorCarries(t *testing.T) {
	a := newArena(t, archipelago.Config{})
	e := a.onMaterials(a.cube, 0.5, components.DefaultMaterial(), components.Material{Friction: 0.6, SurfaceVelocity: geom.V(2, 0, 0)})
	a.steps(90)
	a.nearVec("velocity", a.Velocity(e).Linear, geom.V(2, 0, 0), 0.01)
	a.ok(a.Teleport(a.below(-20, 0).Entity, components.Transform{Position: geom.V(0, -0.5, 0), Rotation: geom.AxisAngle(geom.V(0, 1, 0), math.Pi/2)}))
	a.steps(90)
	a.nearVec("velocity on the turned belt", a.Velocity(e).Linear, geom.V(0, 0, -2), 0.01)
}

func TestWhatWakesAnIsland(t *testing.T) {
	type stack struct{ floor, bottom, top ecs.Entity }
	for name, disturb := range map[string]func(*arena, stack) error{
		"force":           func(a *arena, s stack) error { return a.AddForce(s.top, geom.V(1, 0, 0)) },
		"impulse":         func(a *arena, s stack) error { return a.AddImpulse(s.top, geom.V(1, 0, 0)) },
		"Wake":            func(a *arena, s stack) error { return a.Wake(s.top) },
		"gravity":         func(a *arena, _ stack) error { return a.SetGravity(geom.V(0, -9, 0)) },
		"new contact":     func(a *arena, _ stack) error { a.crate(0, 3.5, 0); return nil },
		"new static body": func(a *arena, _ stack) error { sure(a.Spawn(bodyAt(components.Static, a.cube, 1, 2.5, 0))); return nil },
		"member removed":  func(a *arena, s stack) error { return a.Remove(s.bottom) },
		"member moved":    func(a *arena, s stack) error { return a.Teleport(s.bottom, placed(-9, 0.5, 0)) },
		"member changed":  func(a *arena, s stack) error { return a.SetRigidBody(s.bottom, components.RigidBody{Mass: 900}) },
		"floor removed":   func(a *arena, s stack) error { return a.Remove(s.floor) },
		"floor moved":     func(a *arena, s stack) error { return a.Teleport(s.floor, placed(0, -5, 0)) },
		"floor changed": func(a *arena, s stack) error {
			return a.SetCollider(s.floor, components.Collider{Shape: a.cube, Sensor: true})
		},
	} {
		a := newArena(t, archipelago.Config{})
		sure(a.Spawn(bodyAt(components.Static, a.cube, 20, -0.5, 0)))
		s := stack{sure(a.Spawn(bodyAt(components.Static, a.cube, 0, -0.5, 0))), a.crate(0, 0.5, 0), a.crate(0, 2.5, 0)}
		middle, bystander := a.crate(0, 1.5, 0), a.crate(20, 0.5, 0)
		a.settle()
		a.ok(disturb(a, s))
		a.steps(1)
		a.same(name+": asleep", [2]bool{a.Asleep(middle), a.Asleep(s.top)}, [2]bool{})
		a.same(name+": the bystander is asleep", a.Asleep(bystander), name != "gravity")
	}
}

func TestAnIslandSleepsAsAWholeAndWakesWithoutADip(t *testing.T) {
	a := newArena(t, archipelago.Config{})
	a.floor()
	var top ecs.Entity
	for i := range 10 {
		top = a.crate(0, 0.5+float32(i), 0)
	}
	a.settle()
	a.wantEvents(archipelago.Sleep, 10)
	for _, e := range a.logged(archipelago.Sleep) {
		a.same("the step of sleep", e.Step, a.Steps()-1)
	}
	rest := a.position(top)
	a.steps(10)
	s := a.Stats()
	a.same("work while asleep", s.Rebuilt+s.Contacts+s.Islands+s.Swept, 0)
	a.ok(a.Wake(top))
	for range 20 {
		a.steps(1)
		a.near("the woken top's y", a.position(top).Y, rest.Y, 1e-4)
	}
	a.wantEvents(archipelago.Wake, 10)
	a.wantEvents(archipelago.Begin, 10)
	a.wantEvents(archipelago.End, 0)
}

func TestAnIslandSplitsSoThatPartOfItSleeps(t *testing.T) {
	a := newArena(t, archipelago.Config{})
	a.floor()
	still, roller := a.crate(0, 0.5, 0), sure(a.Spawn(bodyAt(components.Dynamic, a.ball, 1, 0.5, 0)))
	a.steps(2)
	a.same("islands", a.Stats().Islands, 1)
	a.ok(a.SetVelocity(roller, heading(2, 0, 0)))
	a.steps(60)
	a.same("asleep", [2]bool{a.Asleep(still), a.Asleep(roller)}, [2]bool{true, false})
}

func TestASlowKinematicBodyKeepsItsLoadAwake(t *testing.T) {
	a := newArena(t, archipelago.Config{})
	lift, load := sure(a.Spawn(bodyAt(components.Kinematic, a.slab, 0, -0.5, 0))), a.crate(0, 0.5, 0)
	a.settle()
	a.ok(a.SetVelocity(lift, heading(0.001, 0, 0)))
	a.steps(600)
	a.wantEvents(archipelago.Sleep, 1)
	a.near("x", a.position(load).X, 0.01, 2e-4)
	a.ok(a.SetVelocity(lift, components.Velocity{}))
	a.settle()
}

func TestShiftOrigin(t *testing.T) {
	inlineAndThreaded(t, archipelago.Config{}, func(a *arena) {
		const far = 8192
		sure(a.Spawn(bodyAt(components.Static, a.slab, far, -0.5, 0)))
		sleeper, pendulum := a.crate(far, 0.5, 0), a.crate(far+5, 5, 0)
		sure(a.Join(ecs.Entity{}, pendulum, geom.V(far+5, 7, 0), geom.V(0, 0, 1), components.JointDef{Type: components.Hinge}))
		a.settle()
		queued := sure(a.Commands(0).Spawn(bodyAt(components.Kinematic, a.cube, far+9, 9, 0)))
		a.ok(errors.Join(a.ShiftOrigin(geom.V(far/2, 0, 0)), a.ShiftOrigin(geom.V(far/2, 0, 0))))
		for range 2 {
			a.nearVec("position", a.position(sleeper), geom.V(0, 0.5, 0), 5e-3)
			a.nearVec("touch", sure(a.AppendTouches(nil, sleeper))[0].Point, geom.Vec3{}, 5e-3)
			a.same("the ray's entity", a.below(0, 0).Entity, sleeper)
			a.near("the ray to the floor", a.below(-20, 0).Distance, 100, 1e-3)
			a.steps(1)
		}
		a.wantEvents(archipelago.Wake, 0)
		a.same("the queued body", a.below(9, 0).Body, queued)
		a.ok(errors.Join(a.Wake(sleeper), a.Wake(pendulum)))
		a.settle()
		a.nearVec("pendulum", a.position(pendulum), geom.V(5, 5, 0), 5e-3)
		a.nearVec("position", a.position(sleeper), geom.V(0, 0.5, 0), 5e-3)
	})
}

var heapSize = flag.Int("heap.bodies", 1500, "bodies that TestBodiesAtOnePoint spawns")

func TestBodiesAtOnePoint(t *testing.T) {
	a := newArena(t, archipelago.Config{})
	a.floor()
	var all []ecs.Entity
	for i := range *heapSize {
		all = append(all, sure(a.Spawn(bodyAt(components.Dynamic, []components.ShapeID{a.cube, a.ball}[i%2], 0, 0.5, 0))))
	}
	most := 0
	for range 10 {
		a.ok(a.Step())
		most = max(most, a.Stats().Pairs)
	}
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	t.Logf("at most %d pairs, %d MB from the system", most, m.Sys>>20)
	if most > 256*len(all) {
		t.Errorf("%d pairs among %d bodies", most, len(all))
	}
	for _, e := range all {
		a.nearVec("position", a.position(e), geom.Vec3{}, 500)
	}
}

func TestABodyFliesOffForEver(t *testing.T) {
	a := newArena(t, archipelago.Config{Hz: 1, MaxSpeed: 1e6, Gravity: geom.V(1e6, -1e6, 0)})
	a.floor()
	e := a.crate(0, -5, 0)
	a.steps(100)
	if allocations := testing.AllocsPerRun(5000, func() { a.ok(a.Step()) }); allocations > 0 {
		t.Errorf("%v allocations a step", allocations)
	}
	a.near("distance", a.position(e).Length(), 5.1e9, 1e7)
	a.near("the ray to the floor", a.below(0, 0).Distance, 100, 1e-3)
	// It is beyond where a game may put a body, and can still be stopped and fetched.
	a.ok(errors.Join(a.SetGravity(geom.Vec3{}), a.SetVelocity(e, components.Velocity{}), a.Teleport(e, placed(0, 5, 0))))
	a.steps(1)
	a.same("the ray's entity", a.below(0, 0).Entity, e)
}
