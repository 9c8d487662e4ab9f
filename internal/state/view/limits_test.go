package view_test

import (
	"io"
	"testing"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

// Reaching these limits takes gigabytes, so the tests set the counts.

func failure[T any](_ T, err error) error { return err }

func TestAFullWorldRefusesMore(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{})
	e, ball, v, c := a.Crate(0, 0, 0), rig.BodyAt(components.Dynamic, a.Ball, 0, 0, 0), rig.ViewOf(a.Physics), a.Commands(0)
	v.IDs(sim.BodyIDs).RestoreOrder(&body.Order{Issued: sim.MaxBodies})
	v.IDs(joint.IDs).RestoreOrder(&body.Order{Issued: sim.MaxJoints})
	a.Refused(failure(a.Spawn(ball)), "at most 16777216 bodies")
	a.Refused(failure(c.Spawn(ball)), "at most 16777216 bodies")
	a.Refused(failure(a.AddJoint(components.Joint{B: e})), "at most 4194304 joints")
	a.Refused(failure(c.AddJoint(0, rig.Sure(a.ID(e)), components.JointDef{})), "at most 4194304 joints")
	a.Run(1)
	a.Same("bodies and joints", [2]int{a.Stats().Awake, a.Stats().Joints}, [2]int{1, 0})
	a.OK(a.Remove(e))
	a.Run(1)
	a.OK(failure(a.Spawn(ball)))
}

func TestAFullQueueRefusesMore(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{})
	e, v, c, up := a.Crate(0, 0, 0), rig.ViewOf(a.Physics), a.Commands(0), geom.V(0, 1, 0)
	id, full := rig.Sure(a.ID(e)), make([]sim.Command, sim.MaxCommands)
	v.Pending.Commands, v.Queue.Batch(0).Commands = full, full
	v.Submitted++ // with a step under way, nothing can be applied ahead
	for _, err := range []error{
		a.AddForce(e, up), a.SetVelocity(e, components.Velocity{Linear: up}), a.SetGravity(up), v.ShiftOrigin(up),
		c.Wake(id), failure(c.Spawn(rig.BodyAt(components.Dynamic, a.Ball, 0, 0, 0))),
	} {
		a.Refused(err, "4194304 commands are waiting")
	}
	a.OK(a.Commands(1).Wake(id))
}

func TestSaveRefusesWhatLoadWould(t *testing.T) {
	for want, far := range map[string]sim.Body{
		"2e+12": {Transform: components.Transform{Position: geom.V(2e12, 0, 0)}},
		"2e+09": {Velocity: components.Velocity{Linear: geom.V(2e9, 0, 0)}},
	} {
		a := rig.NewArena(t, archipelago.Config{})
		id, bodies := rig.Sure(a.ID(a.Crate(0, 0, 0))), &rig.ViewOf(a.Physics).Bodies
		bodies.Set(bodies.Find(body.ID(id)), far, view.Pose|view.Linear)
		a.Refused(a.Save(io.Discard), want)
	}
}

func TestProducersThatAreDoneCostNothing(t *testing.T) {
	a := rig.NewArena(t, archipelago.Config{NoGravity: true})
	e := a.Crate(0, 0, 0)
	id, first := rig.Sure(a.ID(e)), a.Commands(0)
	for n := range 9000 {
		a.OK(a.Commands(n).AddImpulse(id, geom.V(1, 0, 0)))
		a.OK(a.Step())
	}
	a.Same("producers kept", rig.ViewOf(a.Physics).Queue.Producers(), 1)
	a.Near("speed", a.Velocity(e).Linear.X, 9, 0.01)

	// An old handle and a new one are the same producer.
	a.OK(first.SetVelocity(id, rig.Heading(1, 0, 0)))
	a.OK(a.Commands(0).SetVelocity(id, rig.Heading(2, 0, 0)))
	a.OK(first.AddImpulse(id, geom.V(1000, 0, 0)))
	a.Run(1)
	a.Near("speed", a.Velocity(e).Linear.X, 3, 1e-4)
}
