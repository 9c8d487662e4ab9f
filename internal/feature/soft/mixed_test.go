package soft_test

import (
	"bytes"
	"testing"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

// survivesASave wants a loaded copy to go on with the same bits.
func (l lab) survivesASave() {
	var file bytes.Buffer
	l.OK(l.Save(&file))
	twin := rig.NewArena(l.T, ap.Config{})
	rig.Sure(twin.Load(&file))
	l.Run(5)
	twin.Run(5)
	l.Same("the copy's hash", rig.Sure(twin.Hash()), rig.Sure(l.Hash()))
}

func TestWhatOnlyARigidBodyCanHaveRestsWhileItIsSoft(t *testing.T) {
	l := newLab(t, ap.Config{})
	l.Floor()
	e, neighbour := l.Crate(0, 0.5, 0), l.Crate(2, 0.5, 0)
	rigid, cloth := rig.Sure(l.Body(e)).Collider, components.Collider{Shape: rig.Sure(l.AddShape(sheet(1, 4)))}
	rig.Sure(l.Join(e, neighbour, geom.V(1, 0.5, 0), geom.V(0, 1, 0), components.JointDef{Type: components.Fixed}))
	rig.Sure(l.AttachCollider(components.AttachedCollider{Body: e, Offset: rig.Placed(0, 0, 2), Collider: rigid}))
	l.OK(l.SetVehicle(e, components.Car(geom.V(0.5, -0.1, 0.5), 0.3, 1000)))
	l.OK(l.Drive(e, components.Controls{Throttle: 1}))
	l.OK(l.SetCollider(e, cloth))
	ball := l.add(sphere(0.1), weighing(1, 0), geom.V(0, 2, 2))
	l.Run(10)
	l.survivesASave()
	l.Settle()
	l.Near("the cloth's mass", rig.Sure(l.MassProperties(e)).Mass, 0.25, 1e-4)
	l.NearVec("the neighbour", l.Position(neighbour), geom.V(2, 0.5, 0), 0.002)
	l.NearVec("the ball", l.Position(ball), geom.V(0, 0.1, 2), 0.002)

	l.OK(l.RemoveVehicle(e))
	l.OK(l.SetCollider(e, rigid))
	l.OK(l.Teleport(e, rig.Placed(0, 0.5, 0)))
	l.OK(l.Teleport(ball, rig.Placed(0, 1.5, 2)))
	l.Run(40)
	l.Near("the ball, on the attached collider", l.Position(ball).Y, 1.1, 0.01)
	l.OK(l.SetLinearVelocity(e, geom.V(0, 5, 0)))
	l.Run(2)
	l.between("the neighbour's speed", l.Velocity(neighbour).Linear.Length(), 0.5, 5)
}

func TestASoftBodyCanIgnoreAnother(t *testing.T) {
	l := newLab(t, ap.Config{})
	net, ball := l.net(sheet(1, 4), 4), l.add(sphere(0.3), weighing(1, 0), geom.V(0, 0.4, 0))
	rig.Sure(l.IgnorePair(net, ball))
	l.Run(30)
	l.Near("the ball's fall", l.Velocity(ball).Linear.Y, -g/2, 0.01)
	l.survivesASave()
}

func TestAQueryCannotMoveASoftShape(t *testing.T) {
	l := newLab(t, ap.Config{})
	_, err := l.ShapeCast(sheet(1, 1), rig.Placed(0, 1, 0), geom.V(0, -1, 0), 2, ap.Filter{})
	l.Refused(err, "soft")
	_, err = l.Overlap(nil, sheet(1, 1), rig.Placed(0, 0, 0), ap.Filter{})
	l.Refused(err, "soft")
}

func TestRopesBearTheirLoadInTheStepInWhichAWheelWakesIt(t *testing.T) {
	l := newLab(t, ap.Config{})
	deck := l.deck(500, 5, 2)
	l.Settle()
	car := l.add(box(0.5, 0.1, 0.5), weighing(10, 0), geom.V(0, 1.2, 0))
	l.OK(l.SetVehicle(car, components.Car(geom.V(0.5, -0.1, 0.5), 0.3, 10)))
	fastest, _ := l.during(40, func() float32 { return l.Velocity(deck).Linear.Y })
	l.Same("the deck sleeps", l.Asleep(deck), false)
	l.between("the deck's fastest fall", -fastest, 0, 0.05)
}
