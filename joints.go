package archipelago

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// JointState is what a joint did in the latest step in which it was awake.
type JointState struct {
	// Coordinate is as [components.JointDef] defines it. A hinge's counts whole turns too. It is
	// zero for a fixed joint, and for a ball joint with no limit, spring or friction.
	Coordinate float32
	// Force in N, and Torque in N·m about the anchor, are the mean of what the joint gave body B.
	Force, Torque geom.Vec3
}

// Join joins b to a, or to the world if a is the zero entity, as the bodies stand now. It sets
// both of def's frames to the point anchor, with their X axes along axis, in world terms.
func (p *Physics) Join(a, b ecs.Entity, anchor, axis geom.Vec3, def components.JointDef) (ecs.Entity, error) {
	if err := cmp.Or(sim.CheckVector("anchor", anchor, sim.MaxCoordinate), sim.CheckVector("axis", axis, sim.MaxCoordinate)); err != nil {
		return ecs.Entity{}, refusal(err)
	}
	if axis.Normalize() == (geom.Vec3{}) {
		return ecs.Entity{}, refusal(fmt.Errorf("axis is %v: want a direction", axis))
	}
	frame := geom.Pose{Position: anchor, Rotation: geom.Between(geom.V(1, 0, 0), axis.Normalize())}
	def.FrameA = components.Transform(sim.PoseOf(p.Transform(a)).Relative(frame))
	def.FrameB = components.Transform(sim.PoseOf(p.Transform(b)).Relative(frame))
	return p.AddJoint(components.Joint{A: a, B: b, JointDef: def})
}

// IgnorePair keeps two bodies from colliding until the entity that it returns is removed.
func (p *Physics) IgnorePair(a, b ecs.Entity) (ecs.Entity, error) {
	return p.AddJoint(components.Joint{A: a, B: b, JointDef: components.JointDef{Type: components.NoCollision}})
}

// AddJoint makes an entity that is a joint. Write to its component to change it, and remove the
// entity to undo it.
func (p *Physics) AddJoint(j components.Joint) (ecs.Entity, error) {
	if err := p.enterUnlocked(); err != nil {
		return ecs.Entity{}, err
	}
	if j.Broken {
		return ecs.Entity{}, refusal(errors.New("Joint.Broken is set on a new joint"))
	}
	id, err := p.admitJoint(&j)
	if err != nil {
		return ecs.Entity{}, refusal(err)
	}
	return p.newJointEntity(id, &j), nil
}

// JointState returns a joint's coordinate and load.
func (p *Physics) JointState(e ecs.Entity) (JointState, error) {
	j, err := p.jointOf(e)
	if err != nil {
		return JointState{}, err
	}
	return *p.joints.states.At(j.id.Slot()), nil
}

// JointID returns the name of an entity's joint for [Commands].
func (p *Physics) JointID(e ecs.Entity) (JointID, error) {
	j, err := p.jointOf(e)
	if err != nil {
		return 0, err
	}
	return JointID(j.id), nil
}

// JointEntity returns a joint's entity. A joint that was made through [Commands] has one once an
// update has taken in the step that made it.
func (p *Physics) JointEntity(id JointID) (ecs.Entity, bool) {
	if p.enter() == nil {
		if j := p.findJoint(body.ID(id)); j != nil && !j.gone && p.alive(j.entity) {
			return j.entity, true
		}
	}
	return ecs.Entity{}, false
}

func (p *Physics) jointOf(e ecs.Entity) (*jointRecord, error) {
	if err := p.enter(); err != nil {
		return nil, err
	}
	j, err := p.syncJoint(e)
	if err == nil && j == nil {
		err = fmt.Errorf("%w: the entity is dead, has no Joint, or has a broken one", ErrNoJoint)
	}
	return j, about(e, err)
}
