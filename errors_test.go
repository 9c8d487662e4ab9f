package archipelago_test

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
	"github.com/archipelago-physics/archipelago/tasks"
)

func TestBadConfigsAreRefused(t *testing.T) {
	a, pool := rig.NewArena(t, archipelago.Config{}), tasks.NewPool(1)
	defer pool.Close()
	for words, config := range map[string]archipelago.Config{
		"Hz is NaN": {Hz: rig.NotANumber}, "Substeps is -1": {Substeps: -1}, "Iterations is 999": {Iterations: 999},
		"Gravity is {0 +Inf 0}": {Gravity: geom.V(0, rig.Endless, 0)}, "NoGravity": {Gravity: geom.V(1, 0, 0), NoGravity: true},
		"SleepSpeed is -1": {SleepSpeed: -1}, "SleepSpin is -1": {SleepSpin: -1}, "SleepTime is -1": {SleepTime: -1},
		"MaxSpeed is -1": {MaxSpeed: -1}, "HitSpeed is NaN": {HitSpeed: rig.NotANumber}, "MaxCatchUp is -1": {MaxCatchUp: -1},
		"Hz is 20000": {Hz: 2e4}, "Substeps is 257": {Substeps: 257}, "Workers is 1025": {Workers: 1025}, "MaxCatchUp is 1025": {MaxCatchUp: 1025},
		"Workers is -1": {Workers: -1}, "Pool is set": {Workers: 2, Pool: pool},
	} {
		world := ecs.NewWorld()
		_, err := archipelago.New(&world, config)
		a.Refused(err, words)
	}
	_, err := archipelago.New(nil, archipelago.Config{})
	a.Refused(err, "nil")
	_, err = archipelago.New(a.World, archipelago.Config{})
	a.Refused(err, "already")
}

func errorOf[T any](_ T, err error) error { return err }

// twinArenas are alike, so that one shows what the other should be after it was given bad input.
func twinArenas(t *testing.T) (a, twin *rig.Arena, e ecs.Entity) {
	a, twin = rig.NewArena(t, archipelago.Config{}), rig.NewArena(t, archipelago.Config{})
	for _, each := range []*rig.Arena{a, twin} {
		each.Floor()
		each.Crate(0, 0.5, 0)
		e = each.Crate(0.3, 1.6, 0)
		each.Run(5)
	}
	return a, twin, e
}

func TestBadArgumentsChangeNothing(t *testing.T) {
	a, twin, e := twinArenas(t)
	bad, one, f := geom.V(0, rig.NotANumber, 0), geom.V(1, 0, 0), archipelago.Filter{}
	c, id := a.Commands(0), rig.Sure(a.ID(e))
	for words, errs := range map[string][]error{
		"force is {0 NaN 0}":      {a.AddForce(e, bad), a.AddForceAt(e, bad, one), c.AddForce(id, bad)},
		"torque is {0 NaN 0}":     {a.AddTorque(e, bad), c.AddTorque(id, bad)},
		"impulse is {0 NaN 0}":    {a.AddImpulse(e, bad), c.AddImpulseAt(id, bad, one)},
		"point is {0 NaN 0}":      {a.AddImpulseAt(e, one, bad), c.AddForceAt(id, one, bad), errorOf(a.ClosestPoint(bad, 1, f))},
		"gravity is {0 NaN 0}":    {a.SetGravity(bad)},
		"origin is {0 NaN 0}":     {a.ShiftOrigin(bad)},
		"Position is {1e+30 0 0}": {a.Teleport(e, rig.Placed(1e30, 0, 0)), c.Teleport(id, rig.Placed(1e30, 0, 0)), errorOf(a.Spawn(rig.BodyAt(0, a.Cube, 1e30, 0, 0)))},
		"Angular is {0 NaN 0}":    {a.SetVelocity(e, components.Velocity{Angular: bad}), c.SetVelocity(id, components.Velocity{Angular: bad})},
		"Mass is -1": {
			a.SetRigidBody(e, components.RigidBody{Mass: -1}), c.SetProperties(id, components.RigidBody{Mass: -1}, components.Collider{Shape: a.Cube}),
		},
		"Mass is 2e+15":            {a.SetRigidBody(e, components.RigidBody{Mass: 2e15})},
		"is 1e-10: want 1e-09":     {a.SetRigidBody(e, components.RigidBody{Mass: 1e-10})},
		"force is {2e+15 0 0}":     {a.AddForce(e, geom.V(2e15, 0, 0))},
		"Linear is {2e+06 0 0}":    {a.SetVelocity(e, rig.Heading(2e6, 0, 0))},
		"Friction is 1001":         {errorOf(a.AddMaterial(components.Material{Friction: 1001}))},
		"Collider.Shape is 99":     {a.SetCollider(e, components.Collider{Shape: 99}), errorOf(c.Spawn(rig.BodyAt(0, 99, 0, 0, 0)))},
		"Collider.Material is 9":   {a.SetCollider(e, components.Collider{Shape: a.Cube, Material: 9})},
		"RigidBody.Type is 7":      {errorOf(a.Spawn(rig.BodyAt(7, a.Cube, 0, 0, 0)))},
		"only a kinematic":         {a.MoveKinematic(e, rig.Placed(0, 0, 0))},
		"Restitution is 2":         {errorOf(a.AddMaterial(components.Material{Restitution: 2}))},
		"shape is nil":             {errorOf(a.AddShape(nil)), errorOf(a.AddShape(&shape.Shape{})), errorOf(a.Overlap(nil, nil, rig.Placed(0, 0, 0), f))},
		"frameTime is -1s":         {a.Update(-time.Second)},
		"scale is NaN":             {a.SetTimeScale(math.NaN())},
		"Ray.Origin is {0 NaN 0}":  {errorOf(a.Raycast(archipelago.Ray{Origin: bad, Direction: one}, f))},
		"Ray.Direction is {0 0 0}": {errorOf(a.RaycastAny(archipelago.Ray{}, f))},
		"Ray.Length is -1":         {errorOf(a.RaycastAll(nil, archipelago.Ray{Direction: one, Length: -1}, f))},
		"direction is {0 NaN 0}":   {errorOf(a.ShapeCast(a.Shape(a.Ball), rig.Placed(0, 0, 0), bad, 1, f))},
	} {
		for _, err := range errs {
			a.Refused(err, words)
		}
	}
	if about, ok := errors.AsType[*archipelago.EntityError](a.AddForce(e, bad)); !ok || about.Entity != e {
		t.Errorf("got %v, want an error about %v", about, e)
	}
	a.StaysLike(twin)
}

func TestBadComponentsArePutBack(t *testing.T) {
	a, twin, e := twinArenas(t)
	for field, spoil := range map[string]func(){
		"Transform.Position":      func() { rig.ComponentOf[components.Transform](a, e).Position.X = rig.NotANumber },
		"Transform.Rotation":      func() { rig.ComponentOf[components.Transform](a, e).Rotation.W = rig.Endless },
		"Velocity.Linear":         func() { rig.ComponentOf[components.Velocity](a, e).Linear.Z = rig.NotANumber },
		"RigidBody.LinearDamping": func() { rig.ComponentOf[components.RigidBody](a, e).LinearDamping = rig.NotANumber },
		"Collider.Shape":          func() { rig.ComponentOf[components.Collider](a, e).Shape = 0 },
	} {
		spoil()
		a.Refused(a.Step(), field, fmt.Sprintf("entity %d.%d", e.ID(), e.Generation()))
		twin.Run(1)
		a.Same("Transform", a.Transform(e), twin.Transform(e))
		a.Same("Velocity", a.Velocity(e), twin.Velocity(e))
		a.StaysLike(twin)
	}

	unborn := a.Assemble(rig.NotANumber, 0, 0)
	for range 2 {
		a.Refused(a.Sync(), "Transform.Position")
	}
	rig.ComponentOf[components.Transform](a, unborn).Position.X = 9
	a.OK(a.Sync())
	a.Same("the ray's entity", a.Below(9, 0).Entity, unborn)
}

func TestStaleHandlesAreRefused(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{NoGravity: true})
	dead := a.Crate(0, 0, 0)
	id := rig.Sure(a.ID(dead))
	a.OK(a.Remove(dead))
	a.Run(1)
	heir, other := a.Crate(0, 0, 0), ecs.NewWorld()
	ecs.NewBuilder(&other).NewBatch(5000)
	for _, e := range []ecs.Entity{dead, {}, a.World.NewEntity(), other.NewEntity()} {
		for _, err := range []error{
			a.AddImpulse(e, geom.V(9, 0, 0)), a.Teleport(e, rig.Placed(1, 1, 1)), a.Wake(e), errorOf(a.ID(e)),
			errorOf(a.AppendTouches(nil, e)), errorOf(a.IgnorePair(heir, e)),
		} {
			a.Same(fmt.Sprint(err, " is ErrNoBody"), errors.Is(err, archipelago.ErrNoBody), true)
		}
		a.Same("Asleep", a.Asleep(e), false)
	}
	for _, stale := range []archipelago.BodyID{id, 0, math.MaxUint64} {
		_, found := a.Entity(stale)
		a.Same("found", found, false)
		a.Same("ErrNoBody", errors.Is(a.Commands(0).Remove(stale), archipelago.ErrNoBody), true)
	}
	a.Run(1)
	a.Same("the heir's Transform", a.Transform(heir), rig.Placed(0, 0, 0))
}

func TestALockedWorldIsRefused(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{NoGravity: true})
	e := a.Crate(0, 0, 0)
	for query := a.World.Query(ecs.All()); query.Next(); {
		for _, err := range []error{a.Step(), a.Update(time.Second), a.Remove(e), errorOf(a.Spawn(rig.BodyAt(0, a.Cube, 0, 0, 0)))} {
			a.Refused(err, "locked")
		}
		a.OK(errors.Join(a.AddImpulse(query.Entity(), geom.V(1000, 0, 0)), a.Sync()))
	}
	a.Run(1)
	a.Near("speed", a.Velocity(e).Linear.X, 1, 1e-5)
}

func TestCallsAfterClose(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{}, func(a *rig.Arena) {
		e, v := a.Crate(1, 2, 3), geom.V(1, 0, 0)
		id := rig.Sure(a.ID(e))
		a.OK(a.Close())
		for i, err := range []error{
			a.Close(), a.Step(), a.Update(time.Second), a.Wait(), a.Sync(), a.Changed(e), a.Remove(e), a.AddForce(e, v),
			a.Teleport(e, rig.Placed(0, 0, 0)), a.SetGravity(v), a.ShiftOrigin(v), a.SetTimeScale(1), a.Commands(3).Wake(id),
			errorOf(a.Spawn(rig.BodyAt(0, a.Cube, 0, 0, 0))), errorOf(a.Commands(0).Spawn(rig.BodyAt(0, a.Cube, 0, 0, 0))),
			errorOf(a.AddShape(a.Shape(a.Cube))), errorOf(a.AddMaterial(components.Material{})), errorOf(a.Hash()),
			errorOf(a.Raycast(archipelago.Ray{Direction: v}, archipelago.Filter{})), errorOf(a.AppendTouches(nil, e)),
			errorOf(a.Join(ecs.Entity{}, e, v, v, components.JointDef{})), errorOf(a.JointState(e)),
		} {
			a.Same(fmt.Sprint("call ", i, " returns ErrClosed"), errors.Is(err, archipelago.ErrClosed), true)
		}
		a.Same("Transform", a.Transform(e), rig.Placed(1, 2, 3))
	})
}
