package archipelago

import (
	"cmp"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// SetRotation turns a body about its origin at once, as a write to only its Transform.Rotation
// does. Use it to make a character face somewhere: with a physics thread the position that the game
// sees is a frame old, so [Physics.Teleport] would pull the body back there.
func (p *Physics) SetRotation(e ecs.Entity, rotation geom.Quat) error {
	r, err := p.bodyOf(e)
	if err != nil {
		return err
	}
	if err := cmp.Or(sim.CheckTransform(components.Transform{Rotation: rotation}), checkRoom(&p.pending)); err != nil {
		return about(e, err)
	}
	p.rotate(r, unitRotation(rotation))
	return nil
}

// SetRotation turns a body about its origin, wherever that is by then.
func (c *Commands) SetRotation(id BodyID, rotation geom.Quat) error {
	return c.toBody(id, rotationCommand(rotation))
}

func rotationCommand(rotation geom.Quat) sim.Command {
	return sim.Command{Op: sim.Rotate, Body: sim.Body{Transform: components.Transform{Rotation: rotation}}}
}

func unitRotation(q geom.Quat) geom.Quat {
	return sim.PoseOf(components.Transform{Rotation: q}).Rotation
}

// rotate sends the simulation a rotation of unit length, and shows it.
func (p *Physics) rotate(r *view.Record, rotation geom.Quat) {
	command := rotationCommand(rotation)
	command.ID = r.ID
	p.pending.Add(command)
	p.view.Lock()
	m := p.view.Motions.At(r.ID.Slot())
	// The position goes on being interpolated.
	r.Transform.Rotation, m.Previous.Rotation, m.RotationFrom = rotation, rotation, p.runner.submitted
	p.view.Touch(r)
	p.view.Unlock()
	p.show(r)
}

// shownPose returns a step's pose of a body, with the rotation that the game has set since, if any.
func shownPose(step uint64, t components.Transform, r *view.Record, m *view.Motion) components.Transform {
	if step < m.RotationFrom {
		t.Rotation = r.Transform.Rotation
	}
	return t
}
