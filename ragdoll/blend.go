package ragdoll

import (
	"fmt"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

func (r *Rig) sized(dst []components.Transform) []components.Transform {
	return slices.Grow(dst[:0], len(r.bones))[:len(r.bones)]
}

func (r *Rig) checkPoses(poses ...[]components.Transform) error {
	for _, pose := range poses {
		if len(pose) != len(r.bones) {
			return fmt.Errorf("ragdoll: the pose has %d transforms, for %d bones", len(pose), len(r.bones))
		}
		for i, t := range pose {
			if err := sim.CheckTransform(t); err != nil {
				return r.blame(i, err)
			}
		}
	}
	return nil
}

// Rest returns the bind pose of a model that stands somewhere in the world. It reuses dst.
func (r *Rig) Rest(dst []components.Transform, model components.Transform) []components.Transform {
	dst = r.sized(dst)
	for i := range dst {
		dst[i] = components.Transform(sim.PoseOf(model).Mul(r.bones[i].rest))
	}
	return dst
}

// above returns the place of a bone's parent in a pose, or for a root that of the model.
func (r *Rig) above(pose []components.Transform, bone int, model components.Transform) geom.Pose {
	if parent := r.bones[bone].Parent; parent != NoParent {
		model = pose[parent]
	}
	return sim.PoseOf(model)
}

// FromLocal returns the pose of an animation that has each bone in its parent's axes, and roots in
// the model's. It reuses dst, which may be local.
func (r *Rig) FromLocal(dst, local []components.Transform, model components.Transform) ([]components.Transform, error) {
	if err := r.checkPoses(local); err != nil {
		return dst, err
	}
	dst = r.sized(dst)
	for _, i := range r.order {
		dst[i] = components.Transform(r.above(dst, i, model).Mul(sim.PoseOf(local[i])))
	}
	return dst, nil
}

// ToLocal undoes [Rig.FromLocal].
func (r *Rig) ToLocal(dst, pose []components.Transform, model components.Transform) ([]components.Transform, error) {
	if err := r.checkPoses(pose); err != nil {
		return dst, err
	}
	dst = r.sized(dst)
	for _, i := range slices.Backward(r.order) {
		dst[i] = components.Transform(r.above(pose, i, model).Relative(sim.PoseOf(pose[i])))
	}
	return dst, nil
}

// Blend returns a pose between two, by a weight for each bone from 0 to 1. It blends each bone in its
// parent's axes, so that none changes its length. It reuses dst, which may be from or to.
func (r *Rig) Blend(dst, from, to []components.Transform, weight func(bone int) float32) ([]components.Transform, error) {
	if err := r.checkPoses(from, to); err != nil {
		return dst, err
	}
	for i := range r.bones {
		if err := sim.Within("the weight", weight(i), 0, 1); err != nil {
			return dst, r.blame(i, err)
		}
	}
	dst = r.sized(dst)
	var world components.Transform
	for _, i := range slices.Backward(r.order) {
		a, b := r.above(from, i, world).Relative(sim.PoseOf(from[i])), r.above(to, i, world).Relative(sim.PoseOf(to[i]))
		t := weight(i)
		dst[i] = components.Transform{Position: a.Position.Lerp(b.Position, t), Rotation: a.Rotation.Lerp(b.Rotation, t)}
	}
	return r.FromLocal(dst, dst, world)
}

// bodyIn returns where a pose puts a bone's body.
func (r *Rig) bodyIn(pose []components.Transform, bone int) geom.Pose {
	return sim.PoseOf(pose[bone]).Mul(r.bones[bone].offset)
}

// bend returns a joint's frame B as seen from its frame A, within its limits.
func (r *Rig) bend(pose []components.Transform, bone int) geom.Quat {
	b := &r.bones[bone]
	return withinLimits(b.between(r.bodyIn(pose, b.carrier).Rotation, r.bodyIn(pose, bone).Rotation), &b.Joint)
}

// between returns the same without the limits, from the rotations of the two bodies.
func (b *rigged) between(carrier, own geom.Quat) geom.Quat {
	return carrier.Mul(b.Joint.FrameA.Rotation).Inverse().Mul(own.Mul(b.Joint.FrameB.Rotation))
}

// assemble returns where the bodies stand, as near to a pose as the joints allow.
func (r *Rig) assemble(dst []geom.Pose, pose []components.Transform) []geom.Pose {
	dst = slices.Grow(dst[:0], len(pose))[:len(pose)]
	for _, i := range r.order {
		if b := &r.bones[i]; b.hasJoint() {
			dst[i] = dst[b.carrier].Mul(geom.Pose(b.Joint.FrameA)).Mul(geom.Pose{Rotation: r.bend(pose, i)}).Mul(geom.Pose(b.Joint.FrameB).Inverse())
		} else {
			dst[i] = r.bodyIn(pose, i)
		}
	}
	return dst
}

// withinLimits splits a joint's rotation into a twist about X and then a swing, and cuts each.
func withinLimits(q geom.Quat, joint *components.JointDef) geom.Quat {
	if joint.Type == components.Fixed {
		return geom.Identity()
	}
	twist := geom.Quat{X: q.X, W: q.W}.Normalize()
	swing := q.Mul(twist.Inverse()).RotationVector()
	if joint.Limit.Enabled {
		twist = geom.AxisAngle(geom.V(1, 0, 0), max(joint.Limit.Min, min(twist.RotationVector().X, joint.Limit.Max)))
	}
	angle := swing.Length()
	if joint.Swing.Enabled || joint.Type == components.Hinge {
		angle = min(angle, joint.Swing.Max)
	}
	if angle == 0 {
		return twist
	}
	return geom.AxisAngle(swing, angle).Mul(twist)
}
