package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// take brings a finished step into the game's world.
func (p *Physics) take(j *job) {
	r := &p.runner
	r.taken++
	if j.failure != nil {
		panic(j.failure)
	}
	span := p.publishing.begin()
	// New entities come first and removals last, so that every event can name its entities.
	for i := range j.commands.Commands {
		if c := &j.commands.Commands[i]; c.Queued && !c.Refused {
			p.bodies.scanner.Unseal() // the game's listener may hear of it
			p.showCommand(j, c)
		}
	}
	p.showBodies(j)
	p.showGrounds(j.result.Characters)
	for _, state := range j.result.Joints {
		*p.joints.states.At(state.Slot) = JointState{state.Coordinate, state.Force, state.Torque}
	}
	for i := range j.result.Events {
		p.takeEvent(j.step, &j.result.Events[i])
	}
	for i := range j.commands.Commands {
		p.confirm(j, &j.commands.Commands[i])
	}

	if j.commands.LoadsLevel() {
		j.result.Events, p.events.burst = nil, true
	}
	j.commands.Reset()
	r.idle = append(r.idle, j)
	span.end()
	p.takeStats(j)
}

// showBodies writes poses and velocities, except over what the game has written since the step began.
func (p *Physics) showBodies(j *job) {
	v := p.view
	v.Lock()
	defer v.Unlock()
	v.Settle()
	for i := range j.result.Bodies {
		state := &j.result.Bodies[i]
		r, m := v.Records.At(state.ID.Slot()), v.Motions.At(state.ID.Slot())
		if r.Gone {
			continue
		}
		var transform *components.Transform
		var velocity *components.Velocity
		if p.world.Alive(r.Entity) {
			transform = component[components.Transform](p, r.Entity, p.ids.transform)
			velocity = component[components.Velocity](p, r.Entity, p.ids.velocity)
		}
		// A component that differs from its record holds a write that has not been taken in yet.
		if j.step >= m.PoseFrom && (transform == nil || *transform == r.Transform) {
			if m.MovedAt != j.step+1 {
				m.Previous, m.MovedAt = r.Transform, j.step+1
			}
			r.Transform = shownPose(j.step, state.Transform, r, m)
			if transform != nil {
				*transform = r.Transform
			}
		}
		if j.step >= m.VelocityFrom && (velocity == nil || *velocity == m.Velocity) {
			m.Velocity = state.Velocity
			if velocity != nil {
				*velocity = state.Velocity
			}
		}
		r.Asleep = state.Asleep
		v.Touch(r)
		p.bodies.scanner.Rewrite(r.Block)
	}
}

// showCommand makes the game's world show a command that came through the queue.
func (p *Physics) showCommand(j *job, c *sim.Command) {
	switch c.Op {
	case sim.Spawn:
		p.newEntity(c.ID, &c.Body)
	case sim.Teleport, sim.Rotate, sim.Configure:
		p.showEdit(j.step, c)
	case sim.Walk:
		p.showWalk(j.step, c)
	case sim.AddJoint, sim.SetJoint:
		spec := &j.commands.Joints[c.Joint]
		shown := components.Joint{A: p.entityOf(spec.A), B: p.entityOf(spec.B), JointDef: spec.Def}
		if c.Op == sim.AddJoint {
			p.newJointEntity(c.ID, &shown)
		} else if record, _ := p.syncJoint(p.findJoint(c.ID).entity); record != nil && record.id == c.ID && j.step >= record.from {
			record.component = shown
			p.showJoint(record)
		}
	}
}

func (p *Physics) showEdit(step uint64, c *sim.Command) {
	e := p.entityOf(c.ID)
	r, err := p.syncBody(e)
	if p.note(e, err); r == nil || r.ID != c.ID {
		return
	}
	p.view.Lock()
	m := p.view.Motions.At(r.ID.Slot())
	if c.Op == sim.Teleport && step >= m.PoseFrom {
		r.Transform, m.MovedAt = shownPose(step, components.Transform(sim.PoseOf(c.Body.Transform)), r, m), 0
	}
	if c.Op == sim.Rotate && step >= max(m.PoseFrom, m.RotationFrom) {
		r.Transform.Rotation = unitRotation(c.Body.Transform.Rotation)
	}
	if c.Op == sim.Configure && step >= m.PropertiesFrom {
		r.Rigid, r.Collider = c.Body.Rigid, c.Body.Collider
		if r.Rigid.Type == components.Static {
			m.Velocity = components.Velocity{}
		}
	}
	p.view.Touch(r)
	p.view.Unlock()
	p.show(r)
}

// entityOf returns a body's entity, which may be dead, or the zero entity.
func (p *Physics) entityOf(id body.ID) ecs.Entity {
	if r := p.view.Find(id); r != nil {
		return r.Entity
	}
	return ecs.Entity{}
}

// confirm frees what a command has removed.
func (p *Physics) confirm(j *job, c *sim.Command) {
	switch {
	case c.Op == sim.Remove && !c.Refused:
		p.freeBody(p.view.Find(c.ID))
	case c.Op == sim.RemoveJoint && !c.Refused:
		record := p.findJoint(c.ID)
		e, shown := record.entity, !record.gone && p.jointComponent(record.entity) != nil
		p.freeJoint(record)
		if shown && !p.isBody(e) {
			p.world.RemoveEntity(e)
		}
	case c.Op == sim.AddJoint && c.Refused:
		spec := &j.commands.Joints[c.Joint]
		p.takeEvent(j.step, &sim.Event{Kind: sim.JointLost, A: spec.A, B: spec.B, Joint: c.ID})
	}
}

func (p *Physics) freeBody(r *view.Record) {
	id, e, shown := r.ID, r.Entity, !r.Gone
	if shown {
		p.hide(r)
	}
	p.view.Lock()
	r.ID = 0
	p.view.Unlock()
	p.bodies.ids.Release(id)
	if shown && p.alive(e) {
		p.world.RemoveEntity(e)
	}
}

// freeJoint forgets a joint that the simulation no longer has, and marks its component as broken.
func (p *Physics) freeJoint(j *jointRecord) {
	if !j.gone {
		p.hideJoint(j)
		if c := p.jointComponent(j.entity); c != nil {
			c.Broken = true
		}
	}
	p.joints.ids.Release(j.id)
	j.id = 0
}
