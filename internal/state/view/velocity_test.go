package view_test

import (
	"testing"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func TestSettingOnePartOfAVelocityLeavesTheOther(t *testing.T) {
	linear, spin := geom.V(2, 0, 0), geom.V(0, 3, 0)
	rig.InlineAndThreaded(t, archipelago.Config{}, func(a *rig.Arena) {
		weightless := func(z float32) archipelago.Body {
			b := rig.BodyAt(components.Dynamic, a.Cube, 0, 0, z)
			b.RigidBody.NoGravity, b.RigidBody.Mass = true, 1
			return b
		}
		set, written, queued, spun := rig.Sure(a.Spawn(weightless(0))), rig.Sure(a.Spawn(weightless(5))), rig.Sure(a.Spawn(weightless(10))), rig.Sure(a.Spawn(weightless(15)))
		a.OK(a.AddImpulse(set, linear))
		a.OK(a.SetAngularVelocity(set, spin))
		a.OK(a.AddImpulse(written, linear))
		rig.ComponentOf[components.Velocity](a, written).Angular = spin
		a.OK(a.AddImpulse(queued, linear))
		a.OK(a.Commands(0).SetAngularVelocity(rig.Sure(a.ID(queued)), spin))
		a.OK(a.Commands(0).SetAngularVelocity(rig.Sure(a.ID(spun)), spin))
		a.OK(a.Commands(0).SetLinearVelocity(rig.Sure(a.ID(spun)), linear))
		a.Run(1)
		for _, v := range []components.Velocity{a.Velocity(set), a.Velocity(written), a.Velocity(queued), a.Velocity(spun)} {
			a.NearVec("the linear velocity", v.Linear, linear, 1e-4)
			a.NearVec("the spin", v.Angular, spin, 1e-4)
		}

		a.OK(a.AddImpulse(set, linear))
		a.OK(a.SetVelocity(set, components.Velocity{Linear: a.Velocity(set).Linear}))
		a.Run(1)
		a.NearVec("a whole velocity that was set after an impulse", a.Velocity(set).Linear, linear, 1e-4)
	})
}

func TestATeleportCancelsAKinematicTarget(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{}, func(a *rig.Arena) {
		lift := rig.Sure(a.Spawn(rig.BodyAt(components.Kinematic, a.Cube, 0, 0, 0)))
		a.OK(a.MoveKinematic(lift, rig.Placed(3, 0, 0)))
		a.OK(a.Teleport(lift, rig.Placed(100, 0, 0)))
		a.Run(2)
		a.NearVec("the position", a.Position(lift), geom.V(100, 0, 0), 0)
	})
}
