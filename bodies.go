package archipelago

import (
	"cmp"
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Body is the components of a body, together.
type Body struct {
	Transform components.Transform
	Velocity  components.Velocity
	RigidBody components.RigidBody
	Collider  components.Collider
}

func (b *Body) internal() sim.Body {
	return sim.Body{Transform: b.Transform, Velocity: b.Velocity, Rigid: b.RigidBody, Collider: b.Collider}
}

func (p *Physics) checkBody(b *sim.Body) error {
	return cmp.Or(sim.CheckTransform(b.Transform), sim.CheckVelocity(b.Velocity), p.checkProperties(b.Rigid, b.Collider))
}

// Spawn makes an entity that is a body. Queries see it at once.
func (p *Physics) Spawn(b Body) (ecs.Entity, error) {
	if err := p.enterUnlocked(); err != nil {
		return ecs.Entity{}, err
	}
	def := b.internal()
	id, err := p.admit(&def)
	if err != nil {
		return ecs.Entity{}, refusal(err)
	}
	p.pending.Add(sim.Command{Op: sim.Spawn, ID: id, Body: def})
	return p.newEntity(id, &def), nil
}

// admit checks a new body and reserves its ID.
func (p *Physics) admit(def *sim.Body) (body.ID, error) {
	if err := p.checkBody(def); err != nil {
		return 0, err
	}
	def.Transform = components.Transform(sim.PoseOf(def.Transform))
	return reserve(&p.bodies.ids, sim.MaxBodies, "bodies")
}

// newEntity gives a body its entity. The game's listener hears of it once it is whole.
func (p *Physics) newEntity(id body.ID, def *sim.Body) ecs.Entity {
	return p.world.NewEntityFn(func(e ecs.Entity) {
		p.show(p.track(id, e, def))
	}, p.bodies.components...)
}

// Remove removes an entity, and at once its body or joint. World.RemoveEntity does the same by
// the next update.
func (p *Physics) Remove(e ecs.Entity) error {
	if err := p.enterUnlocked(); err != nil {
		return err
	}
	if !p.alive(e) {
		return about(e, errDead)
	}
	p.world.RemoveEntity(e)
	return p.Changed(e)
}

var (
	errDead       = fmt.Errorf("%w: the entity is dead", ErrNoBody)
	errIncomplete = fmt.Errorf("%w: the entity needs a Transform, a RigidBody and a Collider", ErrNoBody)
)

// bodyOf returns an entity's record, after taking in what the game has written to its components,
// so that a command comes after the writes that were made before it.
func (p *Physics) bodyOf(e ecs.Entity) (*view.Record, error) {
	if err := p.enter(); err != nil {
		return nil, err
	}
	r, err := p.syncBody(e)
	switch {
	case err != nil:
		return nil, about(e, err)
	case r != nil:
		return r, nil
	case p.alive(e):
		return nil, about(e, errIncomplete)
	}
	return nil, about(e, errDead)
}

// ID returns the name of an entity's body for [Commands], [Tick] and [Filter].
func (p *Physics) ID(e ecs.Entity) (BodyID, error) {
	r, err := p.bodyOf(e)
	if err != nil {
		return 0, err
	}
	return BodyID(r.ID), nil
}

// Entity returns a body's entity. A body that was spawned through [Commands] has one once an
// update has taken in the step that made it.
func (p *Physics) Entity(id BodyID) (ecs.Entity, bool) {
	if p.enter() == nil {
		if r := p.view.Find(body.ID(id)); r != nil && !r.Gone && p.alive(r.Entity) {
			return r.Entity, true
		}
	}
	return ecs.Entity{}, false
}

// Transform returns an entity's Transform, or the zero value if it has none.
func (p *Physics) Transform(e ecs.Entity) components.Transform {
	return read[components.Transform](p, e, p.ids.transform)
}

// Velocity returns an entity's Velocity, or the zero value if it has none.
func (p *Physics) Velocity(e ecs.Entity) components.Velocity {
	return read[components.Velocity](p, e, p.ids.velocity)
}

func read[T any](p *Physics, e ecs.Entity, id ecs.ID) (value T) {
	if p.alive(e) {
		if c := component[T](p, e, id); c != nil {
			value = *c
		}
	}
	return value
}

// Asleep reports whether an entity is a dynamic body whose island slept in the latest step.
func (p *Physics) Asleep(e ecs.Entity) bool {
	if p.enter() != nil {
		return false
	}
	r := p.recordOf(e)
	return r != nil && r.Asleep && r.Rigid.Type == components.Dynamic
}

// Teleport moves a body at once, as a write to its Transform does by the next update. Like the
// three methods below, it counts as a change and wakes the body even if the value is the one shown.
func (p *Physics) Teleport(e ecs.Entity, t components.Transform) error {
	return p.edit(e, sim.Teleport, func(b sim.Body) (sim.Body, error) {
		b.Transform = t
		return b, sim.CheckTransform(t)
	})
}

// SetVelocity sets both parts of a body's velocity.
func (p *Physics) SetVelocity(e ecs.Entity, v components.Velocity) error {
	return p.edit(e, sim.SetVelocity, func(b sim.Body) (sim.Body, error) {
		b.Velocity = v
		return b, sim.CheckVelocity(v)
	})
}

// SetRigidBody changes a body's type, mass, damping or locks, as a write to its RigidBody does.
func (p *Physics) SetRigidBody(e ecs.Entity, r components.RigidBody) error {
	return p.edit(e, sim.Configure, func(b sim.Body) (sim.Body, error) {
		b.Rigid = r
		return b, p.checkProperties(r, b.Collider)
	})
}

// SetCollider changes a body's shape, material or filter, as a write to its Collider does.
func (p *Physics) SetCollider(e ecs.Entity, c components.Collider) error {
	return p.edit(e, sim.Configure, func(b sim.Body) (sim.Body, error) {
		b.Collider = c
		return b, p.checkProperties(b.Rigid, c)
	})
}

func (p *Physics) edit(e ecs.Entity, op sim.Op, change func(sim.Body) (sim.Body, error)) error {
	r, err := p.bodyOf(e)
	if err != nil {
		return err
	}
	def, err := change(p.known(r))
	if err := cmp.Or(err, checkRoom(&p.pending)); err != nil {
		return about(e, err)
	}
	waiting := len(p.pending.Commands)
	if p.write(r, &def, op); len(p.pending.Commands) == waiting {
		p.insist(r, op, &def)
	}
	return nil
}

// insist sends a value that a body's record holds already. The simulation may not hold it: there
// may be an impulse waiting, or a step under way.
func (p *Physics) insist(r *view.Record, op sim.Op, def *sim.Body) {
	p.pending.Add(sim.Command{Op: op, ID: r.ID, Body: *def})
	switch m, step := p.view.Motions.At(r.ID.Slot()), p.runner.submitted; op {
	case sim.Teleport:
		m.PoseFrom, m.MovedAt = step, 0
	case sim.SetVelocity, sim.SetLinear, sim.SetAngular:
		m.VelocityFrom = step
	default:
		m.PropertiesFrom = step
	}
}

// SetGravity changes gravity from the next step on, and wakes every body.
func (p *Physics) SetGravity(gravity geom.Vec3) error {
	if err := cmp.Or(p.enter(), refusal(sim.CheckVector("gravity", gravity, sim.MaxRate)), refusal(checkRoom(&p.pending))); err != nil {
		return err
	}
	p.pending.Add(sim.Command{Op: sim.SetGravity, Vector: gravity})
	return nil
}
