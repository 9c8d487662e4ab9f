package view_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func facing(angle float32) geom.Quat { return geom.AxisAngle(geom.V(0, 1, 0), angle) }

func TestTurningDoesNotHoldACharacterBack(t *testing.T) {
	hashes := map[uint64]bool{}
	for way, turn := range map[string]func(*rig.Arena, ecs.Entity, geom.Quat){
		"method": func(a *rig.Arena, e ecs.Entity, q geom.Quat) { a.OK(a.SetRotation(e, q)) },
		"component": func(a *rig.Arena, e ecs.Entity, q geom.Quat) {
			rig.ComponentOf[components.Transform](a, e).Rotation = q
		},
		"command": func(a *rig.Arena, e ecs.Entity, q geom.Quat) { a.OK(a.Commands(0).SetRotation(rig.Sure(a.ID(e)), q)) },
	} {
		rig.InlineAndThreaded(t, archipelago.Config{MaxCatchUp: 100}, func(a *rig.Arena) {
			a.Floor()
			capsule := components.Collider{Shape: rig.Sure(a.AddShape(rig.Sure(shape.Capsule(0.3, 0.6))))}
			e := rig.Sure(a.SpawnCharacter(rig.Placed(0, 0.91, 0), capsule, components.Character{Walk: geom.V(3, 0, 0)}))
			for frame := range 60 {
				q := facing(float32(frame+1) / 60)
				turn(a, e, q)
				a.OK(a.Update(a.StepTime()))
				if way != "command" {
					a.Near(fmt.Sprint(way, ": the rotation shown in frame ", frame), a.Transform(e).Rotation.Y, q.Y, 1e-6)
				}
			}
			hashes[rig.Sure(a.Hash())] = true
			a.Near(way+": the distance walked", a.Position(e).X, 3, 1e-3)
			a.Near(way+": the last rotation", a.Transform(e).Rotation.Y, facing(1).Y, 1e-6)
			a.Same(way+": on the ground", a.Ground(e).Found, true)
		})
	}
	if len(hashes) != 1 {
		t.Errorf("the six runs end on %d hashes", len(hashes))
	}
}

func TestARotationIsSavedRecordedAndRestored(t *testing.T) {
	a, loaded := rig.NewArena(t, archipelago.Config{}), rig.NewArena(t, archipelago.Config{})
	floor, crate := a.Floor(), a.Crate(0, 0.5, 0)
	a.Settle()
	a.Refused(a.SetRotation(crate, geom.Quat{W: rig.NotANumber}), "Rotation is")
	a.Refused(a.Commands(0).SetRotation(rig.Sure(a.ID(crate)), geom.Quat{W: rig.NotANumber}), "Rotation is")

	var before archipelago.Snapshot
	var save, recording bytes.Buffer
	unturned := rig.Sure(a.Hash())
	a.OK(a.Snapshot(&before))
	a.OK(a.Record(&recording))
	a.OK(a.SetRotation(crate, facing(1)))
	a.OK(a.Commands(0).SetRotation(rig.Sure(a.ID(floor)), facing(2)))
	a.OK(a.Save(&save))
	rig.Sure(loaded.Load(&save))
	a.StaysLike(loaded)
	a.Near("the floor's rotation", a.Transform(floor).Rotation.Y, facing(2).Y, 1e-6)
	a.OK(a.StopRecording())
	a.Same("the replay's hash", rig.Sure(archipelago.Replay(t.Context(), &recording, archipelago.Config{})).Hash, rig.Sure(a.Hash()))

	rig.Sure(a.Restore(&before))
	a.Same("the restored hash", rig.Sure(a.Hash()), unturned)
	a.Same("the floor's restored rotation", a.Transform(floor).Rotation, geom.Identity())
}
