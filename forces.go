package archipelago

import (
	"cmp"
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// AddForce pushes a dynamic body at its centre of mass throughout the next step, in N. The forces
// of all the frames before one step add up, and later steps of a frame get none: apply a steady
// force from [Config.Hook], or as an impulse scaled by the frame's time.
func (p *Physics) AddForce(e ecs.Entity, force geom.Vec3) error {
	return p.command(e, sim.Command{Op: sim.Force, Vector: force})
}

// AddForceAt is AddForce at a point in the world.
func (p *Physics) AddForceAt(e ecs.Entity, force, point geom.Vec3) error {
	return p.command(e, sim.Command{Op: sim.ForceAt, Vector: force, Point: point})
}

// AddTorque turns a dynamic body throughout the next step, in N·m about world axes.
func (p *Physics) AddTorque(e ecs.Entity, torque geom.Vec3) error {
	return p.command(e, sim.Command{Op: sim.Torque, Vector: torque})
}

// AddImpulse strikes a dynamic body at its centre of mass at the start of the next step, in N·s.
func (p *Physics) AddImpulse(e ecs.Entity, impulse geom.Vec3) error {
	return p.command(e, sim.Command{Op: sim.Impulse, Vector: impulse})
}

// AddImpulseAt is AddImpulse at a point in the world.
func (p *Physics) AddImpulseAt(e ecs.Entity, impulse, point geom.Vec3) error {
	return p.command(e, sim.Command{Op: sim.ImpulseAt, Vector: impulse, Point: point})
}

// MoveKinematic gives a kinematic body the velocity that takes it to the target in the next step,
// after which it stops. Unlike a teleport, that carries and pushes what it touches. A target
// further than [Config.MaxSpeed] allows is not reached, and a later teleport or velocity cancels it.
func (p *Physics) MoveKinematic(e ecs.Entity, target components.Transform) error {
	return p.command(e, sim.Command{Op: sim.Target, Body: sim.Body{Transform: target}})
}

// Wake wakes a body's island and whatever touches the body.
func (p *Physics) Wake(e ecs.Entity) error { return p.command(e, sim.Command{Op: sim.Wake}) }

func (p *Physics) command(e ecs.Entity, c sim.Command) error {
	r, err := p.bodyOf(e)
	if err != nil {
		return err
	}
	if c.Op == sim.Target && r.Rigid.Type != components.Kinematic {
		return about(e, fmt.Errorf("RigidBody.Type is %v: only a kinematic body takes a target", r.Rigid.Type))
	}
	if err := cmp.Or(checkCommand(&c), checkRoom(&p.pending)); err != nil {
		return about(e, err)
	}
	c.ID = r.ID
	p.pending.Add(c)
	return nil
}

// checkCommand checks the values that a command to a body carries, other than its properties.
func checkCommand(c *sim.Command) error {
	field := "force"
	switch c.Op {
	case sim.Torque:
		field = "torque"
	case sim.Impulse, sim.ImpulseAt:
		field = "impulse"
	}
	return cmp.Or(
		sim.CheckVector(field, c.Vector, sim.MaxLoad), sim.CheckVector("point", c.Point, sim.MaxCoordinate),
		sim.CheckTransform(c.Body.Transform), sim.CheckVelocity(c.Body.Velocity),
	)
}

func checkRoom(b *sim.Batch) error {
	if len(b.Commands) >= sim.MaxCommands {
		return fmt.Errorf("%d commands are waiting for a step, which is the most that may", len(b.Commands))
	}
	return nil
}
