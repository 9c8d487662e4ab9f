package archipelago_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func facing(angle float32) geom.Quat { return geom.AxisAngle(geom.V(0, 1, 0), angle) }

func TestTurningDoesNotHoldACharacterBack(t *testing.T) {
	hashes := map[uint64]bool{}
	for way, turn := range map[string]func(*arena, ecs.Entity, geom.Quat){
		"method":    func(a *arena, e ecs.Entity, q geom.Quat) { a.ok(a.SetRotation(e, q)) },
		"component": func(a *arena, e ecs.Entity, q geom.Quat) { componentOf[components.Transform](a, e).Rotation = q },
		"command":   func(a *arena, e ecs.Entity, q geom.Quat) { a.ok(a.Commands(0).SetRotation(sure(a.ID(e)), q)) },
	} {
		inlineAndThreaded(t, archipelago.Config{MaxCatchUp: 100}, func(a *arena) {
			a.floor()
			capsule := components.Collider{Shape: sure(a.AddShape(sure(shape.Capsule(0.3, 0.6))))}
			e := sure(a.SpawnCharacter(placed(0, 0.91, 0), capsule, components.Character{Walk: geom.V(3, 0, 0)}))
			for frame := range 60 {
				q := facing(float32(frame+1) / 60)
				turn(a, e, q)
				a.ok(a.Update(a.StepTime()))
				if way != "command" {
					a.near(fmt.Sprint(way, ": the rotation shown in frame ", frame), a.Transform(e).Rotation.Y, q.Y, 1e-6)
				}
			}
			hashes[sure(a.Hash())] = true
			a.near(way+": the distance walked", a.position(e).X, 3, 1e-3)
			a.near(way+": the last rotation", a.Transform(e).Rotation.Y, facing(1).Y, 1e-6)
			a.same(way+": on the ground", a.Ground(e).Found, true)
		})
	}
	if len(hashes) != 1 {
		t.Errorf("the six runs end on %d hashes", len(hashes))
	}
}

func TestARotationIsSavedRecordedAndRestored(t *testing.T) {
	a, loaded := newArena(t, archipelago.Config{}), newArena(t, archipelago.Config{})
	floor, crate := a.floor(), a.crate(0, 0.5, 0)
	a.settle()
	a.refused(a.SetRotation(crate, geom.Quat{W: notANumber}), "Rotation is")
	a.refused(a.Commands(0).SetRotation(sure(a.ID(crate)), geom.Quat{W: notANumber}), "Rotation is")

	var before archipelago.Snapshot
	var save, recording bytes.Buffer
	unturned := sure(a.Hash())
	a.ok(a.Snapshot(&before))
	a.ok(a.Record(&recording))
	a.ok(a.SetRotation(crate, facing(1)))
	a.ok(a.Commands(0).SetRotation(sure(a.ID(floor)), facing(2)))
	a.ok(a.Save(&save))
	sure(loaded.Load(&save))
	a.staysLike(loaded)
	a.near("the floor's rotation", a.Transform(floor).Rotation.Y, facing(2).Y, 1e-6)
	a.ok(a.StopRecording())
	a.same("the replay's hash", sure(archipelago.Replay(t.Context(), &recording, archipelago.Config{})).Hash, sure(a.Hash()))

	sure(a.Restore(&before))
	a.same("the restored hash", sure(a.Hash()), unturned)
	a.same("the floor's restored rotation", a.Transform(floor).Rotation, geom.Identity())
}
