package view_test

import (
	"errors"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func TestAKinematicBodyStopsAndIsMovedInOneStep(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{}, func(a *rig.Arena) {
		e := rig.Sure(a.Spawn(rig.BodyAt(components.Kinematic, a.Cube, 0, 0, 0)))
		a.OK(a.MoveKinematic(e, rig.Placed(1, 0, 0)))
		a.Run(1)
		a.OK(a.Teleport(e, rig.Placed(9, 0, 0)))
		a.Run(2)
		a.Same("Transform", a.Transform(e), rig.Placed(9, 0, 0))

		falling := a.Crate(0, 0, 0)
		a.Run(5)
		c, id := a.Commands(0), rig.Sure(a.ID(falling))
		a.OK(c.SetVelocity(id, components.Velocity{}))
		a.OK(c.SetProperties(id, components.RigidBody{Type: components.Kinematic}, components.Collider{Shape: a.Cube}))
		a.Run(1)
		a.Same("Velocity", a.Velocity(falling), components.Velocity{})
	})
}

func TestTheHooksCommandsFollowAShiftOfOrigin(t *testing.T) {
	var id archipelago.BodyID
	a := rig.NewArena(t, archipelago.Config{Hook: func(tick *archipelago.Tick) {
		if b, ok := tick.Body(id); ok {
			b.Transform.Position.Y++
			_ = tick.Teleport(id, b.Transform)
		}
	}})
	e := rig.Sure(a.Spawn(rig.BodyAt(components.Kinematic, a.Cube, 1000, 0, 0)))
	id = rig.Sure(a.ID(e))
	a.Run(1)
	a.OK(a.ShiftOrigin(geom.V(1000, 0, 0)))
	a.Run(2)
	a.Same("Transform", a.Transform(e), rig.Placed(0, 2, 0))
}

func TestARefusedFrameRepeatsNoEvent(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{})
	a.Floor()
	a.Crate(0, 0.5, 0)
	a.Run(1)
	a.WantEvents(archipelago.Begin, 1)
	a.Refused(a.Update(-1), "frameTime")
	a.Same("events", len(a.Events()), 0)
}

func TestAJointIsMovedToABodyThatIsBeingRemoved(t *testing.T) {
	a, release := heldArena(t)
	first, second := a.Crate(0, 0, 0), a.Crate(5, 0, 0)
	j := rig.Sure(a.Join(ecs.Entity{}, first, geom.Vec3{}, geom.V(1, 0, 0), components.JointDef{}))
	a.OK(errors.Join(a.Commands(0).Remove(rig.Sure(a.ID(second))), a.Update(a.StepTime())))
	rig.ComponentOf[components.Joint](a, j).B = second
	release()
	release()
	a.Run(1)
	a.WantEvents(archipelago.JointLost, 1)
	a.Same("Broken", rig.ComponentOf[components.Joint](a, j).Broken, true)
}

func TestABodyIsMadeStaticWhileAStepIsUnderWay(t *testing.T) {
	a, release := heldArena(t)
	e := a.Crate(0, 0, 0)
	a.OK(errors.Join(a.Update(a.StepTime()), a.SetRigidBody(e, components.RigidBody{Type: components.Static})))
	release()
	release()
	a.Run(1)
	a.Same("Velocity", a.Velocity(e), components.Velocity{})
}

func TestARestoreUndoesAShiftOfOrigin(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{})
	a.Floor()
	e := a.Crate(0, 0.5, 0)
	a.Settle()
	var before archipelago.Snapshot
	a.OK(errors.Join(a.Snapshot(&before), a.ShiftOrigin(geom.V(100, 0, 0))))
	rig.Sure(a.Restore(&before))
	a.NearVec("touch", rig.Sure(a.AppendTouches(nil, e))[0].Point, geom.Vec3{}, 5e-3)
}
