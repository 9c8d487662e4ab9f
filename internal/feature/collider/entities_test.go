package collider_test

import (
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

func TestAnEntityThatCeasesToBeABodyTakesNoEntityOfTheGames(t *testing.T) {
	type turret struct{ Ammunition int }
	rig.InlineAndThreaded(t, ap.Config{}, func(a *rig.Arena) {
		w := a.World
		own, attached := ecs.ComponentID[turret](w), ecs.ComponentID[components.AttachedCollider](w)
		tank, other := a.Crate(0, 0, 0), a.Crate(9, 0, 0)
		plain, armed := attach(a, tank, 1, 0, 0, def{Shape: a.Cube}), attach(a, tank, 2, 0, 0, def{Shape: a.Cube})
		w.Add(armed, own)
		for _, e := range []ecs.Entity{tank, other} {
			w.Add(e, attached)
			*(*components.AttachedCollider)(w.Get(e, attached)) = components.AttachedCollider{Body: tank, Collider: def{Shape: a.Ball}}
		}
		a.Run(1)
		w.Remove(tank, ecs.ComponentID[components.RigidBody](w))
		a.Run(2)
		a.Same("a collider and no more is alive", w.Alive(plain), false)
		for _, e := range []ecs.Entity{armed, tank, other} {
			a.Same("alive and detached", w.Alive(e) && !w.Has(e, attached), true)
		}
	})
}

func TestEditsInAQueryRemoveNoEntity(t *testing.T) {
	for _, restored := range []bool{false, true} {
		a := rig.NewArena(t, ap.Config{})
		gone, moved := a.Crate(0, 0, 0), a.Crate(9, 0, 0)
		collider := attach(a, gone, 1, 0, 0, def{Shape: a.Cube})
		a.Run(1)
		a.SetPaused(true)
		if a.OK(a.Remove(gone)); restored {
			var s ap.Snapshot
			a.OK(a.Snapshot(&s))
			a.Run(1)
			collider = rig.Sure(a.Restore(&s)).Entity(collider)
		}
		query := a.World.Query(ecs.All())
		for range 5000 {
			a.OK(a.Teleport(moved, rig.Placed(9, 1, 0)))
		}
		query.Close()
		a.OK(a.Update(0))
		a.Same("the collider outlasts the update", a.World.Alive(collider), false)
	}
}
