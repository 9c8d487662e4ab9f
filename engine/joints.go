package engine

import (
	"cmp"
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Joint is a joint as it was asked for. A zero A is the world.
type Joint struct {
	A, B BodyID
	// Joints are those that a gear couples. It has no A or B.
	Joints [2]JointID
	components.JointDef
}

func specOf(a, b BodyID, def *components.JointDef) joint.Spec {
	return joint.Spec{A: body.ID(a), B: body.ID(b), Def: *def}
}

// JointState is what a joint did in the latest step in which it was awake.
type JointState struct {
	// Coordinate is as [components.JointDef] defines it. A hinge's counts whole turns too. It is
	// zero for a fixed joint, and for a ball joint with no limit, spring or friction. For a generic
	// joint it is that of the first free axis, and for a gear how far the second joint is out of mesh.
	Coordinate float32
	// Force in N, and Torque in N·m about the anchor, are the mean of what the joint gave body B.
	// For a gear that is the B of its second joint.
	Force, Torque geom.Vec3
}

// Frames returns the frames of a joint between bodies that stand at a and b: both at the point
// anchor, with their X axes along axis, in world terms.
func Frames(a, b components.Transform, anchor, axis geom.Vec3) (onA, onB components.Transform, err error) {
	err = cmp.Or(sim.CheckVector("anchor", anchor, sim.MaxCoordinate), sim.CheckVector("axis", axis, sim.MaxCoordinate))
	if err == nil && axis.Normalize() == (geom.Vec3{}) {
		err = fmt.Errorf("axis is %v: want a direction", axis)
	}
	if err != nil {
		return onA, onB, refusal(err)
	}
	frame := geom.Pose{Position: anchor, Rotation: geom.Between(geom.V(1, 0, 0), axis.Normalize())}
	return components.Transform(sim.PoseOf(a).Relative(frame)), components.Transform(sim.PoseOf(b).Relative(frame)), nil
}

// Join joins b to a, or to the world if a is zero, as the bodies stand now. It sets def's [Frames].
func (w *World) Join(a, b BodyID, anchor, axis geom.Vec3, def components.JointDef) (_ JointID, err error) {
	bodyA, _ := w.Body(a)
	bodyB, _ := w.Body(b)
	if def.FrameA, def.FrameB, err = Frames(bodyA.Transform, bodyB.Transform, anchor, axis); err != nil {
		return 0, err
	}
	return w.AddJoint(a, b, def)
}

// IgnorePair keeps two bodies from colliding until the joint that it returns is removed.
func (w *World) IgnorePair(a, b BodyID) (JointID, error) {
	return w.AddJoint(a, b, components.JointDef{Type: components.NoCollision})
}

// AddJoint joins b to a, or to the world if a is zero. The joint lasts until it is removed, breaks,
// or loses a body; the last two raise an [Event].
func (w *World) AddJoint(a, b BodyID, def components.JointDef) (JointID, error) {
	return w.addJoint(specOf(a, b, &def))
}

func (w *World) addJoint(spec joint.Spec) (JointID, error) {
	if err := w.view.Gate.Enter(); err != nil {
		return 0, err
	}
	id, err := w.joints.Make(spec)
	return JointID(id), refusal(err)
}

// SetJoint replaces a joint's bodies and definition.
func (w *World) SetJoint(id JointID, a, b BodyID, def components.JointDef) error {
	return w.setJoint(id, specOf(a, b, &def))
}

func (w *World) setJoint(id JointID, spec joint.Spec) error {
	e, err := w.jointEntry(id)
	if err != nil {
		return err
	}
	return id.blame(w.joints.Set(e, spec))
}

// RemoveJoint removes a joint.
func (w *World) RemoveJoint(id JointID) error {
	e, err := w.jointEntry(id)
	if err == nil {
		w.joints.Remove(e)
	}
	return err
}

// Joint returns a joint's bodies and definition.
func (w *World) Joint(id JointID) (Joint, bool) {
	if e := w.joints.Shown(body.ID(id)); e != nil {
		j := &e.Value
		return Joint{BodyID(j.A), BodyID(j.B), [2]JointID{JointID(j.Joints[0]), JointID(j.Joints[1])}, j.Def}, true
	}
	return Joint{}, false
}

// JointState returns a joint's coordinate and load.
func (w *World) JointState(id JointID) (JointState, error) {
	e, err := w.jointEntry(id)
	if err != nil {
		return JointState{}, err
	}
	return JointState(*w.joints.State(e.ID)), nil
}

// AppendJoints appends the ID of every joint.
func (w *World) AppendJoints(dst []JointID) []JointID {
	w.joints.Each(func(t view.Item) {
		if t.Shown() {
			dst = append(dst, JointID(t.ID))
		}
	})
	return dst
}

// SetJointTag is [World.SetTag] for a joint.
func (w *World) SetJointTag(id JointID, tag uint64) error {
	e, err := w.jointEntry(id)
	if err == nil {
		e.Tag = tag
	}
	return err
}

// JointTag returns a joint's tag, or zero.
func (w *World) JointTag(id JointID) uint64 { return w.joints.Tag(body.ID(id)) }

func (w *World) jointEntry(id JointID) (*view.Entry[joint.Record], error) {
	if err := w.view.Gate.Enter(); err != nil {
		return nil, err
	}
	if e := w.joints.Shown(body.ID(id)); e != nil {
		return e, nil
	}
	return nil, id.blame(ErrNoJoint)
}

// AddJoint joins b to a, or to the world if a is zero, and reserves the joint's ID.
func (c *Commands) AddJoint(a, b BodyID, def components.JointDef) (JointID, error) {
	id, err := c.giveJoint(joint.Add, 0, specOf(a, b, &def))
	return JointID(id), err
}

// SetJoint replaces a joint's bodies and definition.
func (c *Commands) SetJoint(id JointID, a, b BodyID, def components.JointDef) error {
	_, err := c.giveJoint(joint.Set, id, specOf(a, b, &def))
	return err
}

// RemoveJoint removes a joint.
func (c *Commands) RemoveJoint(id JointID) error { return give(c, joint.Remove, id, sim.None{}) }

func (c *Commands) giveJoint(op *sim.Op[joint.Spec], id JointID, spec joint.Spec) (body.ID, error) {
	v := c.queue.View()
	err := spec.CheckEnds(v.IsReserved)
	if err == nil && op == joint.Add {
		err = spec.CheckCurveUsable(v)
	}
	if err != nil && !v.Gate.Closed.Load() && (op == joint.Add || v.IsReserved(joint.IDs, body.ID(id))) {
		return 0, refusal(err)
	}
	return enqueue(c, op, body.ID(id), spec)
}
