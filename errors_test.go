package archipelago_test

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
	"github.com/archipelago-physics/archipelago/tasks"
)

func TestBadConfigsAreRefused(t *testing.T) {
	a, pool := newArena(t, archipelago.Config{}), tasks.NewPool(1)
	defer pool.Close()
	for words, config := range map[string]archipelago.Config{
		"Hz is NaN": {Hz: notANumber}, "Substeps is -1": {Substeps: -1}, "Iterations is 999": {Iterations: 999},
		"Gravity is {0 +Inf 0}": {Gravity: geom.V(0, endless, 0)}, "NoGravity": {Gravity: geom.V(1, 0, 0), NoGravity: true},
		"SleepSpeed is -1": {SleepSpeed: -1}, "SleepSpin is -1": {SleepSpin: -1}, "SleepTime is -1": {SleepTime: -1},
		"MaxSpeed is -1": {MaxSpeed: -1}, "HitSpeed is NaN": {HitSpeed: notANumber}, "MaxCatchUp is -1": {MaxCatchUp: -1},
		"Hz is 20000": {Hz: 2e4}, "Substeps is 257": {Substeps: 257}, "Workers is 1025": {Workers: 1025}, "MaxCatchUp is 1025": {MaxCatchUp: 1025},
		"Workers is -1": {Workers: -1}, "Pool is set": {Workers: 2, Pool: pool},
	} {
		world := ecs.NewWorld()
		_, err := archipelago.New(&world, config)
		a.refused(err, words)
	}
	_, err := archipelago.New(nil, archipelago.Config{})
	a.refused(err, "nil")
	_, err = archipelago.New(a.world, archipelago.Config{})
	a.refused(err, "already")
}

func errorOf[T any](_ T, err error) error { return err }

// twinArenas are alike, so that one shows what the other should be after it was given bad input.
func twinArenas(t *testing.T) (a, twin *arena, e ecs.Entity) {
	a, twin = newArena(t, archipelago.Config{}), newArena(t, archipelago.Config{})
	for _, each := range []*arena{a, twin} {
		each.floor()
		each.crate(0, 0.5, 0)
		e = each.crate(0.3, 1.6, 0)
		each.steps(5)
	}
	return a, twin, e
}

func (a *arena) staysLike(twin *arena) {
	a.t.Helper()
	a.steps(5)
	twin.steps(5)
	a.same("hash", sure(a.Hash()), sure(twin.Hash()))
}

func TestBadArgumentsChangeNothing(t *testing.T) {
	a, twin, e := twinArenas(t)
	bad, one, f := geom.V(0, notANumber, 0), geom.V(1, 0, 0), archipelago.Filter{}
	c, id := a.Commands(0), sure(a.ID(e))
	for words, errs := range map[string][]error{
		"force is {0 NaN 0}":      {a.AddForce(e, bad), a.AddForceAt(e, bad, one), c.AddForce(id, bad)},
		"torque is {0 NaN 0}":     {a.AddTorque(e, bad), c.AddTorque(id, bad)},
		"impulse is {0 NaN 0}":    {a.AddImpulse(e, bad), c.AddImpulseAt(id, bad, one)},
		"point is {0 NaN 0}":      {a.AddImpulseAt(e, one, bad), c.AddForceAt(id, one, bad), errorOf(a.ClosestPoint(bad, 1, f))},
		"gravity is {0 NaN 0}":    {a.SetGravity(bad)},
		"origin is {0 NaN 0}":     {a.ShiftOrigin(bad)},
		"Position is {1e+30 0 0}": {a.Teleport(e, placed(1e30, 0, 0)), c.Teleport(id, placed(1e30, 0, 0)), errorOf(a.Spawn(bodyAt(0, a.cube, 1e30, 0, 0)))},
		"Angular is {0 NaN 0}":    {a.SetVelocity(e, components.Velocity{Angular: bad}), c.SetVelocity(id, components.Velocity{Angular: bad})},
		"Mass is -1": {
			a.SetRigidBody(e, components.RigidBody{Mass: -1}), c.SetProperties(id, components.RigidBody{Mass: -1}, components.Collider{Shape: a.cube}),
		},
		"Mass is 2e+15":            {a.SetRigidBody(e, components.RigidBody{Mass: 2e15})},
		"is 1e-10: want 1e-09":     {a.SetRigidBody(e, components.RigidBody{Mass: 1e-10})},
		"force is {2e+15 0 0}":     {a.AddForce(e, geom.V(2e15, 0, 0))},
		"Linear is {2e+06 0 0}":    {a.SetVelocity(e, heading(2e6, 0, 0))},
		"Friction is 1001":         {errorOf(a.AddMaterial(components.Material{Friction: 1001}))},
		"Collider.Shape is 99":     {a.SetCollider(e, components.Collider{Shape: 99}), errorOf(c.Spawn(bodyAt(0, 99, 0, 0, 0)))},
		"Collider.Material is 9":   {a.SetCollider(e, components.Collider{Shape: a.cube, Material: 9})},
		"RigidBody.Type is 7":      {errorOf(a.Spawn(bodyAt(7, a.cube, 0, 0, 0)))},
		"only a kinematic":         {a.MoveKinematic(e, placed(0, 0, 0))},
		"Restitution is 2":         {errorOf(a.AddMaterial(components.Material{Restitution: 2}))},
		"shape is nil":             {errorOf(a.AddShape(nil)), errorOf(a.AddShape(&shape.Shape{})), errorOf(a.Overlap(nil, nil, placed(0, 0, 0), f))},
		"frameTime is -1s":         {a.Update(-time.Second)},
		"scale is NaN":             {a.SetTimeScale(math.NaN())},
		"Ray.Origin is {0 NaN 0}":  {errorOf(a.Raycast(archipelago.Ray{Origin: bad, Direction: one}, f))},
		"Ray.Direction is {0 0 0}": {errorOf(a.RaycastAny(archipelago.Ray{}, f))},
		"Ray.Length is -1":         {errorOf(a.RaycastAll(nil, archipelago.Ray{Direction: one, Length: -1}, f))},
		"direction is {0 NaN 0}":   {errorOf(a.ShapeCast(a.Shape(a.ball), placed(0, 0, 0), bad, 1, f))},
	} {
		for _, err := range errs {
			a.refused(err, words)
		}
	}
	if about, ok := errors.AsType[*archipelago.EntityError](a.AddForce(e, bad)); !ok || about.Entity != e {
		t.Errorf("got %v, want an error about %v", about, e)
	}
	a.staysLike(twin)
}

func TestBadComponentsArePutBack(t *testing.T) {
	a, twin, e := twinArenas(t)
	for field, spoil := range map[string]func(){
		"Transform.Position":      func() { componentOf[components.Transform](a, e).Position.X = notANumber },
		"Transform.Rotation":      func() { componentOf[components.Transform](a, e).Rotation.W = endless },
		"Velocity.Linear":         func() { componentOf[components.Velocity](a, e).Linear.Z = notANumber },
		"RigidBody.LinearDamping": func() { componentOf[components.RigidBody](a, e).LinearDamping = notANumber },
		"Collider.Shape":          func() { componentOf[components.Collider](a, e).Shape = 0 },
	} {
		spoil()
		a.refused(a.Step(), field, fmt.Sprintf("entity %d.%d", e.ID(), e.Generation()))
		twin.steps(1)
		a.same("Transform", a.Transform(e), twin.Transform(e))
		a.same("Velocity", a.Velocity(e), twin.Velocity(e))
		a.staysLike(twin)
	}

	unborn := a.assemble(notANumber, 0, 0)
	for range 2 {
		a.refused(a.Sync(), "Transform.Position")
	}
	componentOf[components.Transform](a, unborn).Position.X = 9
	a.ok(a.Sync())
	a.same("the ray's entity", a.below(9, 0).Entity, unborn)
}

func TestStaleHandlesAreRefused(t *testing.T) {
	a := newArena(t, archipelago.Config{NoGravity: true})
	dead := a.crate(0, 0, 0)
	id := sure(a.ID(dead))
	a.ok(a.Remove(dead))
	a.steps(1)
	heir, other := a.crate(0, 0, 0), ecs.NewWorld()
	ecs.NewBuilder(&other).NewBatch(5000)
	for _, e := range []ecs.Entity{dead, {}, a.world.NewEntity(), other.NewEntity()} {
		for _, err := range []error{
			a.AddImpulse(e, geom.V(9, 0, 0)), a.Teleport(e, placed(1, 1, 1)), a.Wake(e), errorOf(a.ID(e)),
			errorOf(a.AppendTouches(nil, e)), errorOf(a.IgnorePair(heir, e)),
		} {
			a.same(fmt.Sprint(err, " is ErrNoBody"), errors.Is(err, archipelago.ErrNoBody), true)
		}
		a.same("Asleep", a.Asleep(e), false)
	}
	for _, stale := range []archipelago.BodyID{id, 0, math.MaxUint64} {
		_, found := a.Entity(stale)
		a.same("found", found, false)
		a.same("ErrNoBody", errors.Is(a.Commands(0).Remove(stale), archipelago.ErrNoBody), true)
	}
	a.steps(1)
	a.same("the heir's Transform", a.Transform(heir), placed(0, 0, 0))
}

func TestALockedWorldIsRefused(t *testing.T) {
	a := newArena(t, archipelago.Config{NoGravity: true})
	e := a.crate(0, 0, 0)
	for query := a.world.Query(ecs.All()); query.Next(); {
		for _, err := range []error{a.Step(), a.Update(time.Second), a.Remove(e), errorOf(a.Spawn(bodyAt(0, a.cube, 0, 0, 0)))} {
			a.refused(err, "locked")
		}
		a.ok(errors.Join(a.AddImpulse(query.Entity(), geom.V(1000, 0, 0)), a.Sync()))
	}
	a.steps(1)
	a.near("speed", a.Velocity(e).Linear.X, 1, 1e-5)
}

func TestCallsAfterClose(t *testing.T) {
	inlineAndThreaded(t, archipelago.Config{}, func(a *arena) {
		e, v := a.crate(1, 2, 3), geom.V(1, 0, 0)
		id := sure(a.ID(e))
		a.ok(a.Close())
		for i, err := range []error{
			a.Close(), a.Step(), a.Update(time.Second), a.Wait(), a.Sync(), a.Changed(e), a.Remove(e), a.AddForce(e, v),
			a.Teleport(e, placed(0, 0, 0)), a.SetGravity(v), a.ShiftOrigin(v), a.SetTimeScale(1), a.Commands(3).Wake(id),
			errorOf(a.Spawn(bodyAt(0, a.cube, 0, 0, 0))), errorOf(a.Commands(0).Spawn(bodyAt(0, a.cube, 0, 0, 0))),
			errorOf(a.AddShape(a.Shape(a.cube))), errorOf(a.AddMaterial(components.Material{})), errorOf(a.Hash()),
			errorOf(a.Raycast(archipelago.Ray{Direction: v}, archipelago.Filter{})), errorOf(a.AppendTouches(nil, e)),
			errorOf(a.Join(ecs.Entity{}, e, v, v, components.JointDef{})), errorOf(a.JointState(e)),
		} {
			a.same(fmt.Sprint("call ", i, " returns ErrClosed"), errors.Is(err, archipelago.ErrClosed), true)
		}
		a.same("Transform", a.Transform(e), placed(1, 2, 3))
	})
}
