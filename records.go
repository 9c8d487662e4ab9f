package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/mirror/scan"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// tracker ties the game's entities to bodies, or to joints.
type tracker struct {
	ids body.Allocator
	// slots holds, by entity number, the slot from 1.
	slots []int32
	// live counts those that are not gone.
	live       int
	scanner    *scan.Scanner
	visit      scan.Visitor
	components []ecs.ID
}

// slotOf returns the slot of the latest entity that had e's number, or -1.
func (t *tracker) slotOf(e ecs.Entity) int32 {
	if int(e.ID()) >= len(t.slots) {
		return -1
	}
	return t.slots[e.ID()] - 1
}

func (t *tracker) tie(e ecs.Entity, id body.ID) {
	t.slots = buffer.Extend(t.slots, int(e.ID())+1)
	t.slots[e.ID()] = id.Slot() + 1
	t.live++
}

func (t *tracker) untie(e ecs.Entity) {
	t.slots[e.ID()] = 0
	t.live--
}

// known returns a body's last good components.
func (p *Physics) known(r *view.Record) sim.Body {
	return sim.Body{Transform: r.Transform, Velocity: p.view.Velocity(r), Rigid: r.Rigid, Collider: r.Collider}
}

// track makes the record of a new body.
func (p *Physics) track(id body.ID, e ecs.Entity, def *sim.Body) *view.Record {
	// arche has given the number of a removed entity to this one.
	if slot := p.bodies.slotOf(e); slot >= 0 {
		p.dropBody(p.view.Records.At(slot))
	}
	p.bodies.tie(e, id)
	p.view.Lock()
	defer p.view.Unlock()
	return p.view.Add(id, e, def)
}

// dropBody removes a body. Its record stays until the simulation has closed its touches.
func (p *Physics) dropBody(r *view.Record) {
	if !r.Gone {
		p.hide(r)
		p.pending.Add(sim.Command{Op: sim.Remove, ID: r.ID})
	}
}

func (p *Physics) hide(r *view.Record) {
	p.characters.forget(r.ID)
	p.bodies.untie(r.Entity)
	p.bodies.scanner.Forget(r.Block)
	p.view.Lock()
	defer p.view.Unlock()
	r.Gone = true
	p.view.Touch(r)
}

// write sends the simulation what differs between a body's record and def, which has been checked.
// If cause is SetLinear or SetAngular, only that part of the velocity is sent.
func (p *Physics) write(r *view.Record, def *sim.Body, cause sim.Op) {
	def.Transform = components.Transform(sim.PoseOf(def.Transform))
	send := func(op sim.Op) { p.pending.Add(sim.Command{Op: op, ID: r.ID, Body: *def}) }
	p.view.Lock()
	m, step := p.view.Motions.At(r.ID.Slot()), p.runner.submitted
	retyped := def.Rigid.Type != r.Rigid.Type
	if def.Rigid != r.Rigid || def.Collider != r.Collider {
		send(sim.Configure)
		m.PropertiesFrom = step
	}
	if def.Transform != r.Transform {
		send(sim.Teleport)
		m.PoseFrom, m.MovedAt = step, 0
	}
	if retyped && def.Rigid.Type == components.Static {
		def.Velocity = components.Velocity{}
	}
	if def.Velocity != m.Velocity || retyped && (r.Rigid.Type == components.Static || def.Rigid.Type == components.Static) {
		if retyped || cause != sim.SetLinear && cause != sim.SetAngular {
			cause = sim.SetVelocity
		}
		send(cause)
		m.VelocityFrom = step
	}
	r.Transform, m.Velocity, r.Rigid, r.Collider = def.Transform, def.Velocity, def.Rigid, def.Collider
	p.view.Touch(r)
	p.view.Unlock()
	p.show(r)
}

// show copies a record to the components of its entity, which is a body.
func (p *Physics) show(r *view.Record) {
	*component[components.Transform](p, r.Entity, p.ids.transform) = r.Transform
	*component[components.RigidBody](p, r.Entity, p.ids.rigid) = r.Rigid
	*component[components.Collider](p, r.Entity, p.ids.collider) = r.Collider
	if v := component[components.Velocity](p, r.Entity, p.ids.velocity); v != nil {
		*v = p.view.Velocity(r)
	}
	p.bodies.scanner.Forget(r.Block)
}
