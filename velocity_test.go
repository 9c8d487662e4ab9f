package archipelago_test

import (
	"testing"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func TestSettingOnePartOfAVelocityLeavesTheOther(t *testing.T) {
	linear, spin := geom.V(2, 0, 0), geom.V(0, 3, 0)
	inlineAndThreaded(t, archipelago.Config{}, func(a *arena) {
		weightless := func(z float32) archipelago.Body {
			b := bodyAt(components.Dynamic, a.cube, 0, 0, z)
			b.RigidBody.NoGravity, b.RigidBody.Mass = true, 1
			return b
		}
		set, written, queued, spun := sure(a.Spawn(weightless(0))), sure(a.Spawn(weightless(5))), sure(a.Spawn(weightless(10))), sure(a.Spawn(weightless(15)))
		a.ok(a.AddImpulse(set, linear))
		a.ok(a.SetAngularVelocity(set, spin))
		a.ok(a.AddImpulse(written, linear))
		componentOf[components.Velocity](a, written).Angular = spin
		a.ok(a.AddImpulse(queued, linear))
		a.ok(a.Commands(0).SetAngularVelocity(sure(a.ID(queued)), spin))
		a.ok(a.Commands(0).SetAngularVelocity(sure(a.ID(spun)), spin))
		a.ok(a.Commands(0).SetLinearVelocity(sure(a.ID(spun)), linear))
		a.steps(1)
		for _, v := range []components.Velocity{a.Velocity(set), a.Velocity(written), a.Velocity(queued), a.Velocity(spun)} {
			a.nearVec("the linear velocity", v.Linear, linear, 1e-4)
			a.nearVec("the spin", v.Angular, spin, 1e-4)
		}

		a.ok(a.AddImpulse(set, linear))
		a.ok(a.SetVelocity(set, components.Velocity{Linear: a.Velocity(set).Linear}))
		a.steps(1)
		a.nearVec("a whole velocity that was set after an impulse", a.Velocity(set).Linear, linear, 1e-4)
	})
}

func TestATeleportCancelsAKinematicTarget(t *testing.T) {
	inlineAndThreaded(t, archipelago.Config{}, func(a *arena) {
		lift := sure(a.Spawn(bodyAt(components.Kinematic, a.cube, 0, 0, 0)))
		a.ok(a.MoveKinematic(lift, placed(3, 0, 0)))
		a.ok(a.Teleport(lift, placed(100, 0, 0)))
		a.steps(2)
		a.nearVec("the position", a.position(lift), geom.V(100, 0, 0), 0)
	})
}
