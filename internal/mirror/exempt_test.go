package mirror_test

import (
	"bytes"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

func unscannedTile(a *rig.Arena, x float32) archipelago.Body {
	b := rig.BodyAt(components.Static, a.Ball, x, 0, 0)
	b.RigidBody.NoScan = true
	return b
}

// wantUnscanned checks that a write moves a body only once it is announced.
func wantUnscanned(a *rig.Arena, e ecs.Entity) {
	a.Run(2)
	at := a.Position(e)
	rig.ComponentOf[components.Transform](a, e).Position.Z += 5
	a.Run(2)
	a.Same("the body at the old place", a.Below(at.X, at.Z).Entity, e)
	a.OK(a.Changed(e))
	a.Same("the body at the new place", a.Below(at.X, at.Z+5).Entity, e)
}

func TestNoScanSparesOnlyItsBody(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{}, func(a *rig.Arena) {
		spawned, assembled := rig.Sure(a.Spawn(unscannedTile(a, 0))), a.Assemble(10, 0, 0)
		*rig.ComponentOf[components.RigidBody](a, assembled) = unscannedTile(a, 0).RigidBody
		queued := rig.Sure(a.Commands(0).Spawn(unscannedTile(a, 20)))
		scanned := rig.Sure(a.Spawn(rig.BodyAt(components.Static, a.Ball, 30, 0, 0)))
		a.Run(2)
		fromQueue, _ := a.Entity(queued)
		for _, e := range []ecs.Entity{spawned, assembled, fromQueue} {
			wantUnscanned(a, e)
		}

		a.OK(a.SetRigidBody(spawned, components.RigidBody{Type: components.Static}))
		for _, e := range []ecs.Entity{scanned, spawned} {
			at := &rig.ComponentOf[components.Transform](a, e).Position
			at.Z = -7
			x := at.X
			a.Run(1)
			a.Same("the scanned body at its new place", a.Below(x, -7).Entity, e)
		}
	})
}

func TestRemovingAnUnscannedBodyIsNoticed(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{}, func(a *rig.Arena) {
		first, second := rig.Sure(a.Spawn(unscannedTile(a, 0))), rig.Sure(a.Spawn(unscannedTile(a, 10)))
		a.Run(1)
		a.World.RemoveEntity(first)
		rig.Sure(a.Spawn(unscannedTile(a, 20)))
		a.Run(1)
		a.Same("static bodies after a swap", a.Stats().Static, 2)

		crates := []ecs.Entity{a.Crate(0, 50, 0), a.Crate(5, 50, 0), a.Crate(10, 50, 0)}
		for i, crate := range crates {
			a.World.RemoveEntity(crate)
			a.Run(1)
			a.Same("crates", a.Stats().Awake, len(crates)-1-i)
		}

		collider := ecs.ComponentID[components.Collider](a.World)
		a.World.Remove(second, collider)
		a.Run(1)
		a.Same("static bodies without a Collider", a.Stats().Static, 1)
		a.World.Add(second, collider)
		rig.ComponentOf[components.Collider](a, second).Shape = a.Ball
		a.Run(1)
		a.Same("static bodies with it again", a.Stats().Static, 2)
		wantUnscanned(a, second)
	})
}

func TestNoScanOutlastsARestoreAndALoad(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{}, func(a *rig.Arena) {
		tile := rig.Sure(a.Spawn(unscannedTile(a, 0)))
		crate := a.Crate(0, 1.5, 0)
		a.Run(30)
		a.WantEvents(archipelago.Begin, 1)
		var snapshot archipelago.Snapshot
		var file bytes.Buffer
		a.OK(a.Remove(crate))
		a.OK(a.Snapshot(&snapshot))
		a.OK(a.Save(&file))
		a.OK(a.Remove(tile))
		a.Run(1)
		wantUnscanned(a, rig.Sure(a.Restore(&snapshot)).Entity(tile))
		wantUnscanned(a, rig.Sure(a.Load(&file)).Entity(tile))
	})
}

func TestNewPhysicsTakesOverUnscannedBodies(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{})
	kept, freed := rig.Sure(a.Spawn(unscannedTile(a, 0))), rig.Sure(a.Spawn(unscannedTile(a, 10)))
	ball := a.Shape(a.Ball)
	a.OK(a.Close())
	a.Physics = rig.Sure(archipelago.New(a.World, archipelago.Config{}))
	defer func() { _ = a.Close() }()
	for _, e := range []ecs.Entity{kept, freed} {
		rig.ComponentOf[components.Collider](a, e).Shape = rig.Sure(a.AddShape(ball))
	}
	rig.ComponentOf[components.RigidBody](a, freed).NoScan = false
	wantUnscanned(a, kept)
	rig.ComponentOf[components.Transform](a, freed).Position.Z = 7
	a.Run(1)
	a.Same("the scanned body at its new place", a.Below(10, 7).Entity, freed)
}
