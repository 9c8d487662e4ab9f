package mirror_test

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche-model/model"
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/mirror"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

type health struct{ points int }

func has[T any](a *rig.Arena, e ecs.Entity) bool { return a.World.Has(e, ecs.ComponentID[T](a.World)) }

func give[T any](a *rig.Arena, e ecs.Entity, value T) {
	a.World.Add(e, ecs.ComponentID[T](a.World))
	*rig.ComponentOf[T](a, e) = value
}

func TestATagIsItsEntity(t *testing.T) {
	w := ecs.NewWorld()
	w.NewEntity()
	w.RemoveEntity(w.NewEntity())
	if e := w.NewEntity(); mirror.Tag(e) != 1<<32|2 || mirror.Entity(mirror.Tag(e)) != e {
		t.Errorf("%v has the tag %#x, which is %v", e, mirror.Tag(e), mirror.Entity(mirror.Tag(e)))
	}
}

func TestRestoreKeepsEntitiesThatAreOlderThanTheSnapshot(t *testing.T) {
	for _, noScan := range []bool{false, true} {
		rig.InlineAndThreaded(t, archipelago.Config{NoScan: noScan}, func(a *rig.Arena) {
			capsule := components.Collider{Shape: rig.Sure(a.AddShape(rig.Sure(shape.Capsule(0.3, 0.6))))}
			anchor := a.Crate(9, 9, 0)
			prop, hinge, walker, bare := a.World.NewEntity(), a.World.NewEntity(), a.World.NewEntity(), a.World.NewEntity()
			old := []ecs.Entity{prop, hinge, walker, bare}
			for i, e := range old[:3] {
				give(a, e, health{i})
			}
			give(a, prop, rig.Placed(0, 5, 0))
			var before, after archipelago.Snapshot
			a.OK(a.Snapshot(&before))

			give(a, prop, components.RigidBody{})
			give(a, prop, components.Collider{Shape: a.Cube})
			give(a, hinge, components.Joint{A: anchor, B: prop, JointDef: components.JointDef{Type: components.NoCollision}})
			give(a, bare, components.Joint{B: anchor, JointDef: components.JointDef{BreakForce: 1}})
			give(a, walker, rig.Placed(4, 5, 0))
			give(a, walker, components.RigidBody{Type: components.Kinematic})
			give(a, walker, capsule)
			give(a, walker, components.Character{})
			young := a.Assemble(-5, 5, 0)
			a.OK(a.Sync())
			a.Run(10)
			a.OK(a.Snapshot(&after))
			fallen := a.Transform(prop)

			for range 2 {
				restored := rig.Sure(a.Restore(&before))
				a.Same("removed", fmt.Sprint(restored.Removed), fmt.Sprint([]ecs.Entity{young}))
				for i, e := range old[:3] {
					a.Same("the game's component", *rig.ComponentOf[health](a, e), health{i})
				}
				for _, e := range old {
					if has[components.RigidBody](a, e) || has[components.Collider](a, e) || has[components.Joint](a, e) || has[components.Character](a, e) {
						t.Errorf("%v keeps a component that came after the snapshot", e)
					}
				}
				a.Run(1)
				a.Same("the prop", a.Transform(prop), rig.Placed(0, 5, 0))
				a.Same("the walker has a Transform", has[components.Transform](a, walker), false)
				a.Same("bodies", a.Stats().Awake+a.Stats().Kinematic, 1)

				restored = rig.Sure(a.Restore(&after))
				young = slices.Collect(maps.Values(restored.Replaced))[0]
				a.Same("replaced", len(restored.Replaced), 1)
				a.Same("the prop", a.Transform(prop), fallen)
				a.Same("broken", rig.ComponentOf[components.Joint](a, bare).Broken, true)
				rig.Sure(a.JointID(hinge))
				a.OK(a.Jump(walker, 1))
			}
		})
	}
}

func TestClosingPhysicsFromBeforeAResetLeavesTheNewAlone(t *testing.T) {
	for _, noScan := range []bool{false, true} {
		a := rig.NewArena(t, archipelago.Config{})
		stale := a.Crate(0, 0, 0)
		a.World.Reset()
		q := rig.Sure(archipelago.New(a.World, archipelago.Config{NoScan: noScan, Workers: 1}))
		ball := components.Collider{Shape: rig.Sure(q.AddShape(a.Shape(a.Ball)))}
		e := rig.Sure(q.Spawn(archipelago.Body{Collider: ball}))
		id := rig.Sure(q.ID(e))
		for _, err := range []error{a.Step(), a.Teleport(stale, rig.Placed(9, 9, 9)), a.Remove(stale)} {
			a.Refused(err, "reset")
		}
		a.OK(errors.Join(a.Close(), q.Step()))
		if found, _ := q.Entity(id); found != e || q.Velocity(e).Linear.Y >= 0 {
			t.Errorf("the ID names %v, which moves at %v", found, q.Velocity(e))
		}
		a.OK(q.Close())
	}
}

func TestAnEntityFromBeforeAResetIsNoBody(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{})
	a.OK(a.Remove(a.Crate(0, 0, 0)))
	old := a.Crate(0, 0, 0)
	a.World.Reset()
	a.OK(a.Remove(a.Crate(0, 0, 0)))
	if !a.World.Alive(old) {
		t.Fatal("arche no longer takes the old entity for a live one")
	}
	a.Same("Transform", a.Transform(old), components.Transform{})
	a.Same("Interpolated", a.Interpolated(old), components.Transform{})
	a.OK(a.Changed(old))
	_, joinErr := a.AddJoint(components.Joint{B: old})
	_, touchErr := a.AppendTouches(nil, old)
	for i, err := range []error{a.AddImpulse(old, geom.V(1, 0, 0)), a.Remove(old), a.Walk(old, geom.Vec3{}), joinErr, touchErr} {
		if !errors.Is(err, archipelago.ErrNoBody) {
			t.Errorf("call %d gave %v", i, err)
		}
	}
	// A new entity would take the number, so the joint goes on one with another.
	a.World.Reset()
	spare, holder := a.World.NewEntity(), a.World.NewEntity()
	a.World.RemoveEntity(spare)
	give(a, holder, components.Joint{B: old})
	if err := a.Step(); !errors.Is(err, archipelago.ErrNoBody) {
		t.Errorf("a joint to it gave %v", err)
	}
}

func TestNewRefusesAWorldWithNoRoomForItsTypes(t *testing.T) {
	most := min(ecs.MaskTotalBits, 240)
	for _, held := range []int{most - 7, most - 6, most - 5, ecs.MaskTotalBits - 5, ecs.MaskTotalBits} {
		w := ecs.NewWorld()
		for i := range held {
			ecs.TypeID(&w, reflect.ArrayOf(i+1, reflect.TypeFor[byte]()))
		}
		p, err := archipelago.New(&w, archipelago.Config{Workers: 1})
		if (err == nil) != (held <= most-6) || err != nil && len(ecs.ComponentIDs(&w)) != held {
			t.Fatalf("with %d types: got %v, and %d types after", held, err, len(ecs.ComponentIDs(&w)))
		}
		if err == nil {
			capsule := components.Collider{Shape: rig.Sure(p.AddShape(rig.Sure(shape.Capsule(1, 1))))}
			rig.Sure(p.AddJoint(components.Joint{B: rig.Sure(p.SpawnCharacter(components.Transform{}, capsule, components.Character{}))}))
			if _, err := p.AttachCollider(components.AttachedCollider{Body: rig.Sure(p.Spawn(archipelago.Body{Collider: capsule})), Collider: capsule}); (err == nil) != (held == most-7) {
				t.Errorf("with %d types, attaching a collider gave %v", held, err)
			}
			if err := errors.Join(p.Step(), p.Close()); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestASystemOutlivesAResetOfItsWorld(t *testing.T) {
	w, s := ecs.NewWorld(), &archipelago.System{Config: archipelago.Config{Workers: 1}}
	s.Initialize(&w)
	w.Reset()
	if s.Update(&w); ecs.GetResource[archipelago.Physics](&w) != s.Physics {
		t.Error("the resource is not back")
	}
	s.Finalize(&w)
}

func TestAResetOfAModelLeaksNoWorker(t *testing.T) {
	m, before := model.New(), runtime.NumGoroutine()
	for range 3 {
		m.AddSystem(&archipelago.System{Config: archipelago.Config{Workers: 4, Threaded: true}})
		m.Initialize()
		m.Update()
		m.Reset()
	}
	for tries := 0; runtime.NumGoroutine() > before; tries++ {
		if runtime.GC(); tries == 1000 {
			t.Fatalf("%d goroutines are left of %d", runtime.NumGoroutine(), before)
		}
		time.Sleep(time.Millisecond)
	}
	runtime.KeepAlive(m)
}
