package engine

import (
	"sync"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Commands changes the simulation from any goroutine. Its methods do what those of [World] do. They
// apply at the start of the next step that an update begins, and show once that step has been
// taken in. A command whose body is removed before then does nothing.
//
// Within a step, what the owner did comes first, then each producer's commands in the order of the
// producers' numbers, and then the hook's.
type Commands struct {
	queue    *view.Queue
	producer int
}

// producers keeps the handles that were asked for lately, so that asking again does not allocate.
type producers struct {
	mu      sync.Mutex
	handles map[int]*Commands
}

// Commands returns the queue of one producer. Goroutines may share a producer, but the order of
// their commands is then up to the scheduler; give each its own number to get the same bits on
// every run. Any goroutine may call it.
func (w *World) Commands(producer int) *Commands {
	const kept = 4096
	p := &w.producers
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.handles[producer]
	if c == nil {
		if p.handles == nil || len(p.handles) >= kept {
			p.handles = map[int]*Commands{}
		}
		c = &Commands{&w.view.Queue, producer}
		p.handles[producer] = c
	}
	return c
}

func enqueue[T any](c *Commands, op *sim.Op[T], id body.ID, value T) (body.ID, error) {
	if c.queue.View().Gate.Closed.Load() {
		return 0, ErrClosed
	}
	id, err := view.Give(c.queue, c.producer, op, id, value)
	return id, refusal(err)
}

func give[T any, ID ~uint64](c *Commands, op *sim.Op[T], id ID, value T) error {
	_, err := enqueue(c, op, body.ID(id), value)
	return err
}

// Spawn reserves a body's ID, which this producer's commands may use at once. Those of a producer
// with a lower number come earlier in a step, so they find the body only from the step after.
func (c *Commands) Spawn(b Body) (BodyID, error) {
	id, err := enqueue(c, sim.Spawn, 0, sim.Body(b))
	return BodyID(id), err
}

// Remove removes a body.
func (c *Commands) Remove(id BodyID) error { return give(c, sim.Remove, id, sim.None{}) }

// Teleport moves a body at once.
func (c *Commands) Teleport(id BodyID, t components.Transform) error {
	return give(c, sim.Teleport, id, t)
}

// SetRotation turns a body about its origin, wherever that is by then.
func (c *Commands) SetRotation(id BodyID, rotation geom.Quat) error {
	return give(c, sim.Rotate, id, rotation)
}

// SetVelocity sets a body's velocity.
func (c *Commands) SetVelocity(id BodyID, v components.Velocity) error {
	return give(c, sim.SetVelocity, id, v)
}

// SetLinearVelocity sets a body's linear velocity, and leaves its spin.
func (c *Commands) SetLinearVelocity(id BodyID, linear geom.Vec3) error {
	return give(c, sim.SetLinear, id, components.Velocity{Linear: linear})
}

// SetAngularVelocity sets a body's spin, and leaves its linear velocity.
func (c *Commands) SetAngularVelocity(id BodyID, angular geom.Vec3) error {
	return give(c, sim.SetAngular, id, components.Velocity{Angular: angular})
}

// SetProperties replaces a body's RigidBody and Collider.
func (c *Commands) SetProperties(id BodyID, r components.RigidBody, collider components.Collider) error {
	return give(c, sim.Configure, id, sim.Properties{RigidBody: r, Collider: collider})
}

// MoveKinematic takes a kinematic body to the target over the steps of the next update. From a
// hook it does so in one step.
func (c *Commands) MoveKinematic(id BodyID, target components.Transform) error {
	return give(c, sim.Target, id, sim.Goal{Transform: target, Steps: 1})
}

// Wake wakes a body's island and whatever touches the body.
func (c *Commands) Wake(id BodyID) error { return give(c, sim.Wake, id, sim.None{}) }

// AddForce pushes a body at its centre of mass throughout one step.
func (c *Commands) AddForce(id BodyID, force geom.Vec3) error { return give(c, sim.Force, id, force) }

// AddForceAt is AddForce at a point in the world.
func (c *Commands) AddForceAt(id BodyID, force, point geom.Vec3) error {
	return give(c, sim.ForceAt, id, sim.LoadAt{Load: force, Point: point})
}

// AddTorque turns a body throughout one step.
func (c *Commands) AddTorque(id BodyID, torque geom.Vec3) error {
	return give(c, sim.Torque, id, torque)
}

// AddImpulse strikes a body at its centre of mass.
func (c *Commands) AddImpulse(id BodyID, impulse geom.Vec3) error {
	return give(c, sim.Impulse, id, impulse)
}

// AddImpulseAt is AddImpulse at a point in the world.
func (c *Commands) AddImpulseAt(id BodyID, impulse, point geom.Vec3) error {
	return give(c, sim.ImpulseAt, id, sim.LoadAt{Load: impulse, Point: point})
}

// AddAngularImpulse spins a body about its centre of mass.
func (c *Commands) AddAngularImpulse(id BodyID, impulse geom.Vec3) error {
	return give(c, sim.AngularImpulse, id, impulse)
}
