package archipelago

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/joint"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Commands changes the simulation from any goroutine. Its methods do what those of [Physics] do,
// for bodies and joints named by ID. They apply at the start of the next step that an
// update begins, and show in the components once that step has been taken in. A command whose
// body is removed before then does nothing.
//
// Within a step, what the game's goroutine did comes first, then each producer's commands in the
// order of the producers' numbers, and then the hook's.
type Commands struct {
	physics  *Physics
	producer int
	mu       sync.Mutex
	batch    sim.Batch
}

// queue holds the producers, by number.
type queue struct {
	mu        sync.Mutex
	producers []*Commands
}

// Commands returns the queue of one producer. Goroutines may share a producer, but the order of
// their commands is then up to the scheduler; give each its own number to get the same bits on
// every run. Any goroutine may call it.
func (p *Physics) Commands(producer int) *Commands {
	q := &p.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	i, found := slices.BinarySearchFunc(q.producers, producer, func(c *Commands, n int) int { return cmp.Compare(c.producer, n) })
	if !found {
		q.producers = slices.Insert(q.producers, i, &Commands{physics: p, producer: producer})
	}
	return q.producers[i]
}

// each visits the producers' waiting commands, in order.
func (q *queue) each(visit func(*sim.Batch)) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, c := range q.producers {
		c.mu.Lock()
		visit(&c.batch)
		c.mu.Unlock()
	}
}

// add queues a command, once prepare has checked it and filled it in.
func (c *Commands) add(prepare func() (sim.Command, error)) error {
	if c.physics.closed.Load() {
		return ErrClosed
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := checkRoom(&c.batch); err != nil {
		return refusal(err)
	}
	command, err := prepare()
	if err == nil {
		command.Queued = true
		c.batch.Add(command)
	}
	return refusal(err)
}

// Spawn reserves a body's ID, which this producer's commands may use at once. Those of a producer
// with a lower number come earlier in a step, so they find the body only from the step after.
func (c *Commands) Spawn(b Body) (BodyID, error) {
	var id body.ID
	err := c.add(func() (_ sim.Command, err error) {
		def := b.internal()
		id, err = c.physics.admit(&def)
		return sim.Command{Op: sim.Spawn, ID: id, Body: def}, err
	})
	return BodyID(id), err
}

func (c *Commands) toBody(id BodyID, command sim.Command) error {
	command.ID = body.ID(id)
	return c.add(func() (sim.Command, error) {
		err := checkCommand(&command)
		if command.Op == sim.Configure {
			err = c.physics.checkProperties(command.Body.Rigid, command.Body.Collider)
		}
		if err = cmp.Or(c.checkLive(id), err); err != nil {
			err = fmt.Errorf("body %#x: %w", uint64(id), err)
		}
		return command, err
	})
}

func (c *Commands) checkLive(id BodyID) error {
	if !c.physics.bodies.ids.Live(body.ID(id)) {
		return ErrNoBody
	}
	return nil
}

// Remove removes a body and its entity.
func (c *Commands) Remove(id BodyID) error { return c.toBody(id, sim.Command{Op: sim.Remove}) }

// Teleport moves a body at once.
func (c *Commands) Teleport(id BodyID, t components.Transform) error {
	return c.toBody(id, sim.Command{Op: sim.Teleport, Body: sim.Body{Transform: t}})
}

// SetVelocity sets a body's velocity.
func (c *Commands) SetVelocity(id BodyID, v components.Velocity) error {
	return c.toBody(id, sim.Command{Op: sim.SetVelocity, Body: sim.Body{Velocity: v}})
}

// SetProperties replaces a body's RigidBody and Collider.
func (c *Commands) SetProperties(id BodyID, r components.RigidBody, collider components.Collider) error {
	return c.toBody(id, sim.Command{Op: sim.Configure, Body: sim.Body{Rigid: r, Collider: collider}})
}

// MoveKinematic takes a kinematic body to the target in one step.
func (c *Commands) MoveKinematic(id BodyID, target components.Transform) error {
	return c.toBody(id, sim.Command{Op: sim.Target, Body: sim.Body{Transform: target}})
}

// Wake wakes a body's island and whatever touches the body.
func (c *Commands) Wake(id BodyID) error { return c.toBody(id, sim.Command{Op: sim.Wake}) }

// AddForce pushes a body at its centre of mass throughout one step.
func (c *Commands) AddForce(id BodyID, force geom.Vec3) error {
	return c.toBody(id, sim.Command{Op: sim.Force, Vector: force})
}

// AddForceAt is AddForce at a point in the world.
func (c *Commands) AddForceAt(id BodyID, force, point geom.Vec3) error {
	return c.toBody(id, sim.Command{Op: sim.ForceAt, Vector: force, Point: point})
}

// AddTorque turns a body throughout one step.
func (c *Commands) AddTorque(id BodyID, torque geom.Vec3) error {
	return c.toBody(id, sim.Command{Op: sim.Torque, Vector: torque})
}

// AddImpulse strikes a body at its centre of mass.
func (c *Commands) AddImpulse(id BodyID, impulse geom.Vec3) error {
	return c.toBody(id, sim.Command{Op: sim.Impulse, Vector: impulse})
}

// AddImpulseAt is AddImpulse at a point in the world.
func (c *Commands) AddImpulseAt(id BodyID, impulse, point geom.Vec3) error {
	return c.toBody(id, sim.Command{Op: sim.ImpulseAt, Vector: impulse, Point: point})
}

// AddJoint joins b to a, or to the world if a is zero, and reserves the joint's ID.
func (c *Commands) AddJoint(a, b BodyID, def components.JointDef) (JointID, error) {
	var id body.ID
	err := c.add(func() (command sim.Command, err error) {
		spec := joint.Spec{A: body.ID(a), B: body.ID(b), Def: def}
		if err = c.checkJoint(&spec); err == nil {
			id, err = reserve(&c.physics.joints.ids, sim.MaxJoints, "joints")
		}
		return c.withJoint(sim.Command{Op: sim.AddJoint, ID: id}, &spec, err)
	})
	return JointID(id), err
}

// SetJoint replaces a joint's bodies and definition.
func (c *Commands) SetJoint(id JointID, a, b BodyID, def components.JointDef) error {
	return c.add(func() (sim.Command, error) {
		spec := joint.Spec{A: body.ID(a), B: body.ID(b), Def: def}
		return c.withJoint(sim.Command{Op: sim.SetJoint, ID: body.ID(id)}, &spec, cmp.Or(c.checkLiveJoint(id), c.checkJoint(&spec)))
	})
}

// RemoveJoint removes a joint, and its entity unless that is a body too.
func (c *Commands) RemoveJoint(id JointID) error {
	return c.add(func() (sim.Command, error) {
		return sim.Command{Op: sim.RemoveJoint, ID: body.ID(id)}, c.checkLiveJoint(id)
	})
}

// withJoint stores the joint of a command that is about to be queued.
func (c *Commands) withJoint(command sim.Command, spec *joint.Spec, err error) (sim.Command, error) {
	if err == nil {
		command.Joint = int32(len(c.batch.Joints))
		c.batch.Joints = append(c.batch.Joints, *spec)
	}
	return command, err
}

func (c *Commands) checkLiveJoint(id JointID) error {
	if !c.physics.joints.ids.Live(body.ID(id)) {
		return fmt.Errorf("joint %#x: %w", uint64(id), ErrNoJoint)
	}
	return nil
}

func (c *Commands) checkJoint(spec *joint.Spec) error {
	if err := c.checkLive(BodyID(spec.B)); err != nil {
		return fmt.Errorf("Joint.B is %#x: %w", uint64(spec.B), err)
	}
	if err := c.checkLive(BodyID(spec.A)); err != nil && spec.A != 0 {
		return fmt.Errorf("Joint.A is %#x: %w", uint64(spec.A), err)
	}
	return checkSpec(spec)
}
