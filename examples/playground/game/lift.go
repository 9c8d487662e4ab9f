package game

import (
	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// LiftHalf is half the lift's size. It is a pillar that sinks into the ground, so nothing can get under it.
var LiftHalf = geom.V(1.28, TowerHeight/2+0.2, 1.28)

func (b *builder) lift() {
	b.Lift = b.thing(Lift, liftAt(0).Position, components.RigidBody{Type: components.Kinematic}, b.collider(shape.Box(LiftHalf)))
	id, err := b.Physics.ID(b.Lift)
	b.check(err)
	step := b.Physics.StepTime().Seconds()
	// A hook runs on the physics thread before every step, so the lift is smooth at any frame rate.
	_, err = b.Physics.AddHook(func(t *archipelago.Tick) {
		_ = t.MoveKinematic(id, liftAt(float64(t.Steps())*step)) // fails only for a body that is gone
	})
	b.check(err)
}

// liftAt waits for 2 s at each end, and eases to the other in 3 s.
func liftAt(seconds float64) components.Transform {
	phase := geom.Abs(float32(seconds-10*float64(int64(seconds/10))) - 5)
	x := max(0, min((4-phase)/3, 1))
	const sill = 0.05
	return components.Transform{Position: geom.V(0, sill+(TowerHeight-sill)*x*x*(3-2*x)-LiftHalf.Y, LiftZ)}
}
