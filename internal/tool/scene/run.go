package scene

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
)

// Run is a File being played in one world.
type Run struct {
	file    *File
	physics *archipelago.Physics
	bodies  []liveBody
	joints  []ecs.Entity
	// names keeps removed entities too, since events still name them.
	names map[ecs.Entity]identity
	// These count what is done, in the file's orders.
	spawned, joined, acted int
}

type identity struct {
	name, path string
	watch      []int
}

type liveBody struct {
	entity   ecs.Entity
	rigid    components.RigidBody
	collider components.Collider
	filter   filter
	attached []attached
}

// Start adds the bodies and joints that are there from the beginning.
func (f *File) Start(p *archipelago.Physics) (*Run, error) {
	r := &Run{
		file: f, physics: p, bodies: make([]liveBody, len(f.bodies)), joints: make([]ecs.Entity, len(f.joints)),
		names: make(map[ecs.Entity]identity, len(f.bodies)+len(f.joints)),
	}
	return r, r.add(0)
}

// Name returns the name of a body or a joint, also after its removal, or "" if it has none.
func (r *Run) Name(e ecs.Entity) string { return r.names[e].name }

// Describe points a user to a body or a joint: by its quoted name, or else by its place in the file.
func (r *Run) Describe(e ecs.Entity) string {
	if name := r.Name(e); name != "" {
		return strconv.Quote(name)
	}
	return r.names[e].path
}

// BeforeStep makes the spawns, then the joints, then the actions that are due once step steps have run.
func (r *Run) BeforeStep(step int) error {
	if err := r.add(step); err != nil {
		return err
	}
	for actions := r.file.actions; r.acted < len(actions) && actions[r.acted].step <= step; r.acted++ {
		if err := r.act(&actions[r.acted]); err != nil {
			return r.refusal(actions[r.acted].place, err)
		}
	}
	return nil
}

// nextChange returns the next step at which BeforeStep has something to do, if there is one.
func (r *Run) nextChange() (step int, found bool) {
	f := r.file
	step = MaxSteps + 1
	if r.spawned < len(f.bodies) {
		step = f.bodies[f.bodyOrder[r.spawned]].spawn
	}
	if r.acted < len(f.actions) {
		step = min(step, f.actions[r.acted].step)
	}
	return step, step <= MaxSteps
}

func (r *Run) refusal(at place, err error) error {
	if inner, ok := errors.AsType[*archipelago.EntityError](err); ok {
		err = inner.Err // the place says more than the entity's number
	}
	return fmt.Errorf("%s: %w", r.file.path, at.wrap(err))
}

func (r *Run) add(step int) error {
	f := r.file
	for ; r.spawned < len(f.bodies) && f.bodies[f.bodyOrder[r.spawned]].spawn <= step; r.spawned++ {
		i := f.bodyOrder[r.spawned]
		if err := r.spawn(&f.bodies[i], &r.bodies[i]); err != nil {
			return r.refusal(f.bodies[i].place, err)
		}
	}
	for ; r.joined < len(f.joints) && f.joints[f.jointOrder[r.joined]].spawn <= step; r.joined++ {
		i := f.jointOrder[r.joined]
		if err := r.join(&f.joints[i], &r.joints[i]); err != nil {
			return r.refusal(f.joints[i].place, err)
		}
	}
	return nil
}

func (r *Run) spawn(b *body, live *liveBody) (err error) {
	def := b.Body
	if def.Collider.Shape, err = r.physics.AddShape(b.shape); err != nil {
		return err
	}
	if def.Collider.Material, err = r.physics.AddMaterial(b.material); err != nil {
		return err
	}
	e, err := r.spawnBody(def, b.character)
	*live, r.names[e] = liveBody{e, def.RigidBody, def.Collider, b.filter, nil}, identity{name: b.name, path: b.place.path}
	if err == nil && len(b.attached) > 0 {
		err = r.attach(b, live)
	}
	if err == nil && b.distribution != (components.MassDistribution{}) {
		// The file's velocity is that of the centre which it gives.
		err = cmp.Or(r.physics.SetMassDistribution(e, b.distribution), r.physics.SetVelocity(e, def.Velocity))
	}
	if err == nil && b.fluid != (components.Fluid{}) {
		err = r.physics.SetFluid(e, b.fluid)
	}
	if err == nil && b.soft != nil {
		r.names[e] = identity{b.name, b.place.path, b.soft.watch}
		err = r.soften(b.soft, live)
	}
	if err == nil && b.vehicle != nil {
		err = r.physics.SetVehicle(e, *b.vehicle)
	}
	return err
}

func (r *Run) join(j *joint, e *ecs.Entity) (err error) {
	def := components.Joint{JointDef: j.def}
	if j.def.Type == components.Gear {
		def.A, def.B = r.joints[j.meshed[0]], r.joints[j.meshed[1]]
	} else if def.B = r.bodies[j.b].entity; j.a != none {
		def.A = r.bodies[j.a].entity
	}
	if j.curve != nil {
		if def.Curve, err = r.physics.AddShape(j.curve); err != nil {
			return err
		}
	}
	*e, err = r.physics.AddJoint(def)
	if r.names[*e] = (identity{name: j.name, path: j.place.path}); err == nil && j.def.Type == components.Generic {
		err = r.physics.SetJointAxes(*e, j.axes)
	}
	return err
}

func (r *Run) act(a *action) error {
	switch {
	case a.gravity != nil:
		return r.physics.SetGravity(*a.gravity)
	case a.blast != nil:
		return r.physics.AddBlast(*a.blast)
	case a.controls != nil:
		return r.physics.Drive(r.bodies[a.body].entity, *a.controls)
	case a.joint != none:
		return r.physics.Remove(r.joints[a.joint])
	case a.remove:
		return r.physics.Remove(r.bodies[a.body].entity)
	}
	b := &r.bodies[a.body]
	return cmp.Or(r.changeAttached(a, b), r.change(a, b), r.move(a, b.entity), r.push(a, b.entity), r.steer(a, b.entity))
}

// change sets a body's type, shape and filter.
func (r *Run) change(a *action, b *liveBody) (err error) {
	p, old := r.physics, *b
	if a.shape != nil {
		if b.collider.Shape, err = p.AddShape(a.shape); err != nil {
			return err
		}
	}
	b.rigid.Type, b.filter = or(a.bodyType, b.rigid.Type), filter{or(a.layer, b.filter.layer), or(a.mask, b.filter.mask)}
	b.filter.applyTo(&b.collider)
	switch {
	case b.rigid == old.rigid && b.collider == old.collider:
		return nil
	case b.rigid.Type == components.Dynamic: // it must lose a mesh before it is dynamic, and gain one only after
		return cmp.Or(p.SetCollider(b.entity, b.collider), p.SetRigidBody(b.entity, b.rigid))
	}
	return cmp.Or(p.SetRigidBody(b.entity, b.rigid), p.SetCollider(b.entity, b.collider))
}

func (r *Run) move(a *action, e ecs.Entity) (err error) {
	p := r.physics
	if a.pose != (partialPose{}) {
		err = p.Teleport(e, a.pose.over(p.Transform(e)))
	}
	if a.velocity != nil {
		err = cmp.Or(err, p.SetLinearVelocity(e, *a.velocity))
	}
	if a.angularVelocity != nil {
		err = cmp.Or(err, p.SetAngularVelocity(e, *a.angularVelocity))
	}
	if a.target != nil {
		err = cmp.Or(err, p.MoveKinematic(e, a.target.over(p.Transform(e))))
	}
	return err
}

func (r *Run) push(a *action, e ecs.Entity) error {
	p := r.physics
	var impulse, spin, force, torque error
	if a.at != nil {
		impulse = p.AddImpulseAt(e, *a.impulse, *a.at)
	} else if a.impulse != nil {
		impulse = p.AddImpulse(e, *a.impulse)
	}
	if a.angularImpulse != nil {
		spin = p.AddAngularImpulse(e, *a.angularImpulse)
	}
	if a.forceAt != nil {
		force = p.AddForceAt(e, *a.force, *a.forceAt)
	} else if a.force != nil {
		force = p.AddForce(e, *a.force)
	}
	if a.torque != nil {
		torque = p.AddTorque(e, *a.torque)
	}
	return cmp.Or(impulse, spin, force, torque)
}
