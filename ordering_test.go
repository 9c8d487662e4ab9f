package archipelago_test

import (
	"errors"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func TestAKinematicBodyStopsAndIsMovedInOneStep(t *testing.T) {
	inlineAndThreaded(t, archipelago.Config{}, func(a *arena) {
		e := sure(a.Spawn(bodyAt(components.Kinematic, a.cube, 0, 0, 0)))
		a.ok(a.MoveKinematic(e, placed(1, 0, 0)))
		a.steps(1)
		a.ok(a.Teleport(e, placed(9, 0, 0)))
		a.steps(2)
		a.same("Transform", a.Transform(e), placed(9, 0, 0))

		falling := a.crate(0, 0, 0)
		a.steps(5)
		c, id := a.Commands(0), sure(a.ID(falling))
		a.ok(c.SetVelocity(id, components.Velocity{}))
		a.ok(c.SetProperties(id, components.RigidBody{Type: components.Kinematic}, components.Collider{Shape: a.cube}))
		a.steps(1)
		a.same("Velocity", a.Velocity(falling), components.Velocity{})
	})
}

func TestTheHooksCommandsFollowAShiftOfOrigin(t *testing.T) {
	var id archipelago.BodyID
	a := newArena(t, archipelago.Config{Hook: func(tick *archipelago.Tick) {
		if b, ok := tick.Body(id); ok {
			b.Transform.Position.Y++
			_ = tick.Teleport(id, b.Transform)
		}
	}})
	e := sure(a.Spawn(bodyAt(components.Kinematic, a.cube, 1000, 0, 0)))
	id = sure(a.ID(e))
	a.steps(1)
	a.ok(a.ShiftOrigin(geom.V(1000, 0, 0)))
	a.steps(2)
	a.same("Transform", a.Transform(e), placed(0, 2, 0))
}

func TestARefusedFrameRepeatsNoEvent(t *testing.T) {
	a := newArena(t, archipelago.Config{})
	a.floor()
	a.crate(0, 0.5, 0)
	a.steps(1)
	a.wantEvents(archipelago.Begin, 1)
	a.refused(a.Update(-1), "frameTime")
	a.same("events", len(a.Events()), 0)
}

func TestAJointIsMovedToABodyThatIsBeingRemoved(t *testing.T) {
	a, release := heldArena(t)
	first, second := a.crate(0, 0, 0), a.crate(5, 0, 0)
	j := sure(a.Join(ecs.Entity{}, first, geom.Vec3{}, geom.V(1, 0, 0), components.JointDef{}))
	a.ok(errors.Join(a.Commands(0).Remove(sure(a.ID(second))), a.Update(a.StepTime())))
	componentOf[components.Joint](a, j).B = second
	release()
	release()
	a.steps(1)
	a.wantEvents(archipelago.JointLost, 1)
	a.same("Broken", componentOf[components.Joint](a, j).Broken, true)
}

func TestABodyIsMadeStaticWhileAStepIsUnderWay(t *testing.T) {
	a, release := heldArena(t)
	e := a.crate(0, 0, 0)
	a.ok(errors.Join(a.Update(a.StepTime()), a.SetRigidBody(e, components.RigidBody{Type: components.Static})))
	release()
	release()
	a.steps(1)
	a.same("Velocity", a.Velocity(e), components.Velocity{})
}

func TestARestoreUndoesAShiftOfOrigin(t *testing.T) {
	a := newArena(t, archipelago.Config{})
	a.floor()
	e := a.crate(0, 0.5, 0)
	a.settle()
	var before archipelago.Snapshot
	a.ok(errors.Join(a.Snapshot(&before), a.ShiftOrigin(geom.V(100, 0, 0))))
	sure(a.Restore(&before))
	a.nearVec("touch", sure(a.AppendTouches(nil, e))[0].Point, geom.Vec3{}, 5e-3)
}
