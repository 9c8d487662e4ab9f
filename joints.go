package archipelago

import (
	"errors"
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/mirror"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// JointState is what a joint did in the latest step in which it was awake.
type JointState = engine.JointState

// Join joins b to a, or to the world if a is the zero entity, as the bodies stand now. It sets
// both of def's frames to the point anchor, with their X axes along axis, in world terms.
func (p *Physics) Join(a, b ecs.Entity, anchor, axis geom.Vec3, def components.JointDef) (_ ecs.Entity, err error) {
	if def.FrameA, def.FrameB, err = engine.Frames(p.Transform(a), p.Transform(b), anchor, axis); err != nil {
		return ecs.Entity{}, err
	}
	return p.AddJoint(components.Joint{A: a, B: b, JointDef: def})
}

// IgnorePair keeps two bodies from colliding until the entity that it returns is removed.
func (p *Physics) IgnorePair(a, b ecs.Entity) (ecs.Entity, error) {
	return p.AddJoint(components.Joint{A: a, B: b, JointDef: components.JointDef{Type: components.NoCollision}})
}

// AddJoint makes an entity that is a joint. Write to its component to change it, and remove the
// entity to undo it. A generic joint gets a [components.JointAxes] too.
func (p *Physics) AddJoint(j components.Joint) (ecs.Entity, error) {
	if err := p.enterUnlocked(); err != nil {
		return ecs.Entity{}, err
	}
	if j.Broken {
		return ecs.Entity{}, errors.New("archipelago: Joint.Broken is set on a new joint")
	}
	id, err := p.joints.Admit(&j, nil)
	if err != nil {
		return ecs.Entity{}, fmt.Errorf("archipelago: %w", err)
	}
	return p.joints.NewEntity(id), nil
}

// JointDef returns what an entity's Joint holds, apart from its bodies.
func (p *Physics) JointDef(e ecs.Entity) (components.JointDef, error) {
	id, err := p.JointID(e)
	j, _ := p.engine.Joint(id)
	return j.JointDef, err
}

// SetJointDef changes a joint, as a write to its component does.
func (p *Physics) SetJointDef(e ecs.Entity, def components.JointDef) error {
	id, err := p.JointID(e)
	switch j, _ := p.engine.Joint(id); {
	case err != nil || j.JointDef == def:
		return err
	case j.Type == components.Gear && def.Type == components.Gear:
		return about(e, mirror.Cause(p.engine.SetGear(id, j.Joints[0], j.Joints[1], def)))
	default:
		return about(e, mirror.Cause(p.engine.SetJoint(id, j.A, j.B, def)))
	}
}

// JointAxes returns what a generic joint leaves free.
func (p *Physics) JointAxes(e ecs.Entity) (components.JointAxes, error) {
	id, err := p.JointID(e)
	return p.engine.JointAxes(id), err
}

// SetJointAxes changes that, as a write to its component does.
func (p *Physics) SetJointAxes(e ecs.Entity, axes components.JointAxes) error {
	id, err := p.JointID(e)
	if err != nil {
		return err
	}
	return about(e, mirror.Cause(p.engine.SetJointAxes(id, axes)))
}

// JointState returns a joint's coordinate and load.
func (p *Physics) JointState(e ecs.Entity) (JointState, error) {
	id, err := p.JointID(e)
	if err != nil {
		return JointState{}, err
	}
	return p.engine.JointState(id)
}

// JointID returns the name of an entity's joint for [Commands].
func (p *Physics) JointID(e ecs.Entity) (JointID, error) {
	if err := p.enter(); err != nil {
		return 0, err
	}
	id, err := p.joints.Sync(e)
	if err == nil && id == 0 {
		err = fmt.Errorf("%w: the entity is dead, has no Joint, or has a broken one", ErrNoJoint)
	}
	if err != nil {
		return 0, about(e, err)
	}
	return JointID(id), nil
}

// JointEntity returns a joint's entity. A joint that was made through [Commands] has one once an
// update has taken in the step that made it.
func (p *Physics) JointEntity(id JointID) (ecs.Entity, bool) {
	if p.enter() != nil {
		return ecs.Entity{}, false
	}
	return p.joints.LiveEntity(body.ID(id))
}
