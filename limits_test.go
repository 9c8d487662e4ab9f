package archipelago

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/shape"
)

// Reaching these limits takes gigabytes, so the tests set the counts.

func oneBall(t *testing.T) (*Physics, Body, ecs.Entity, BodyID) {
	p := barePhysics(t, Config{})
	sphere, shapeErr := shape.Sphere(1)
	handle, addErr := p.AddShape(sphere)
	ball := Body{Collider: components.Collider{Shape: handle}}
	e, spawnErr := p.Spawn(ball)
	id, idErr := p.ID(e)
	if err := errors.Join(shapeErr, addErr, spawnErr, idErr); err != nil {
		t.Fatal(err)
	}
	return p, ball, e, id
}

func allRefused(t *testing.T, want string, errs ...error) {
	t.Helper()
	for i, err := range errs {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("call %d gave %v, want %q", i, err, want)
		}
	}
}

func failure[T any](_ T, err error) error { return err }

func TestAFullWorldRefusesMore(t *testing.T) {
	p, ball, e, id := oneBall(t)
	p.bodies.ids.RestoreOrder(&body.Order{Issued: sim.MaxBodies})
	p.joints.ids.RestoreOrder(&body.Order{Issued: sim.MaxJoints})
	c := p.Commands(0)
	allRefused(t, "at most 16777216 bodies", failure(p.Spawn(ball)), failure(c.Spawn(ball)))
	allRefused(t, "at most 4194304 joints", failure(p.AddJoint(components.Joint{B: e})), failure(c.AddJoint(0, id, components.JointDef{})))
	if err := p.Step(); err != nil || p.Stats().Awake != 1 || p.Stats().Joints != 0 {
		t.Errorf("got %v and %+v", err, p.Stats())
	}
	if err := errors.Join(p.Remove(e), p.Step(), failure(p.Spawn(ball))); err != nil {
		t.Errorf("a removal made no room: %v", err)
	}
}

func TestAFullQueueRefusesMore(t *testing.T) {
	p, ball, e, id := oneBall(t)
	full, c, up := make([]sim.Command, sim.MaxCommands), p.Commands(0), geom.V(0, 1, 0)
	p.pending.Commands, c.batch.Commands = full, full
	allRefused(t, "4194304 commands are waiting",
		p.AddForce(e, up), p.SetVelocity(e, components.Velocity{Linear: up}), p.SetGravity(up), p.ShiftOrigin(up),
		c.Wake(id), failure(c.Spawn(ball)))
	if err := p.Commands(1).Wake(id); err != nil {
		t.Errorf("another producer: %v", err)
	}
}

func TestSaveRefusesWhatLoadWould(t *testing.T) {
	for want, far := range map[string]sim.Body{
		"2e+12": {Transform: components.Transform{Position: geom.V(2e12, 0, 0)}},
		"2e+09": {Velocity: components.Velocity{Linear: geom.V(2e9, 0, 0)}},
	} {
		p, ball, e, _ := oneBall(t)
		far.Collider = ball.Collider
		p.write(p.recordOf(e), &far, sim.Teleport)
		allRefused(t, want, p.Save(io.Discard))
	}
}
