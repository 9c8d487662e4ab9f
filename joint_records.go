package archipelago

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/joint"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

type jointTracker struct {
	tracker
	records buffer.Paged[jointRecord]
	// states lie apart from the records, because every step writes them.
	states buffer.Paged[JointState]
}

// jointRecord is a joint as the game last saw or set it.
type jointRecord struct {
	id        body.ID
	entity    ecs.Entity
	component components.Joint
	// from is the step at which the game's latest write applies.
	from  uint64
	block int32
	gone  bool
}

func (p *Physics) findJoint(id body.ID) *jointRecord {
	if j := p.joints.records.Peek(id.Slot()); j != nil && j.id == id && id != 0 {
		return j
	}
	return nil
}

// specOf checks a joint and resolves its entities.
func (p *Physics) specOf(j *components.Joint) (joint.Spec, error) {
	spec := joint.Spec{Def: j.JointDef}
	resolve := func(field string, e ecs.Entity, id *body.ID) error {
		r, err := p.syncBody(e)
		if r == nil {
			return fmt.Errorf("%s is entity %d.%d: %w", "Joint."+field, e.ID(), e.Generation(), cmp.Or(err, ErrNoBody))
		}
		p.note(e, err)
		*id = r.ID
		return nil
	}
	err := resolve("B", j.B, &spec.B)
	if err == nil && !j.A.IsZero() {
		err = resolve("A", j.A, &spec.A)
	}
	if err != nil {
		return spec, err
	}
	return spec, checkSpec(&spec)
}

func checkSpec(spec *joint.Spec) error {
	if spec.A == spec.B {
		return errors.New("Joint.A is Joint.B: a body cannot be joined to itself")
	}
	return sim.CheckJoint(&spec.Def)
}

// admitJoint checks a new joint, reserves its ID and sends it to the simulation.
func (p *Physics) admitJoint(j *components.Joint) (body.ID, error) {
	spec, err := p.specOf(j)
	if err != nil {
		return 0, err
	}
	id, err := reserve(&p.joints.ids, sim.MaxJoints, "joints")
	if err == nil {
		p.pending.AddJoint(sim.Command{Op: sim.AddJoint, ID: id}, spec)
	}
	return id, err
}

func (p *Physics) newJointEntity(id body.ID, j *components.Joint) ecs.Entity {
	return p.world.NewEntityFn(func(e ecs.Entity) { p.showJoint(p.trackJoint(id, e, j)) }, p.joints.components...)
}

func (p *Physics) trackJoint(id body.ID, e ecs.Entity, j *components.Joint) *jointRecord {
	if slot := p.joints.slotOf(e); slot >= 0 {
		p.dropJoint(p.joints.records.At(slot))
	}
	p.joints.tie(e, id)
	record := p.joints.records.At(id.Slot())
	*record, *p.joints.states.At(id.Slot()) = jointRecord{id: id, entity: e, component: *j}, JointState{}
	return record
}

// jointComponent returns an entity's Joint, or nil if it is dead or has none.
func (p *Physics) jointComponent(e ecs.Entity) *components.Joint {
	if !p.alive(e) {
		return nil
	}
	return component[components.Joint](p, e, p.ids.joint)
}

func (p *Physics) showJoint(j *jointRecord) {
	if c := p.jointComponent(j.entity); c != nil {
		*c = j.component
	}
	p.joints.scanner.Forget(j.block)
}

// syncJoint takes in one entity's Joint. It returns a nil record if the entity is no working joint.
func (p *Physics) syncJoint(e ecs.Entity) (*jointRecord, error) {
	var j *jointRecord
	if slot := p.joints.slotOf(e); slot >= 0 && p.joints.records.At(slot).entity == e {
		j = p.joints.records.At(slot)
	}
	switch c := p.jointComponent(e); {
	case c == nil || c.Broken:
		if j != nil {
			p.dropJoint(j)
		}
		return nil, nil
	case j == nil:
		id, err := p.admitJoint(c)
		if err != nil {
			return nil, err
		}
		return p.trackJoint(id, e, c), nil
	case *c != j.component:
		spec, err := p.specOf(c)
		if err != nil {
			p.showJoint(j)
			return j, err
		}
		j.component, j.from = *c, p.runner.submitted
		p.joints.scanner.Forget(j.block)
		p.pending.AddJoint(sim.Command{Op: sim.SetJoint, ID: j.id}, spec)
	}
	return j, nil
}

func (p *Physics) dropRemovedJoints() {
	for slot := range p.joints.records.Len() {
		if j := p.joints.records.Peek(slot); j != nil && j.id != 0 && !j.gone && p.jointComponent(j.entity) == nil {
			p.dropJoint(j)
		}
	}
}

// dropJoint removes a joint. Its record stays until the simulation has confirmed that.
func (p *Physics) dropJoint(j *jointRecord) {
	if !j.gone {
		p.hideJoint(j)
		p.pending.Add(sim.Command{Op: sim.RemoveJoint, ID: j.id})
	}
}

func (p *Physics) hideJoint(j *jointRecord) {
	j.gone = true
	p.joints.untie(j.entity)
	p.joints.scanner.Forget(j.block)
}
