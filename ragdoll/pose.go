package ragdoll

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// Pose is how a ragdoll starts. The zero Pose stands still on the origin.
type Pose struct {
	// Transform places the figure's axes in the world.
	Transform components.Transform
	// Velocity is that of every part, in m/s.
	Velocity geom.Vec3
	// Bends turns each part about its joint, relative to its parent, in the standing figure's axes.
	// The pelvis turns about its centre. Zero is no turn, and a bend is cut to its joint's limits.
	// A positive angle about X bends a knee, and a negative one an elbow.
	Bends [Parts]geom.Quat
}

// check covers what is lost by normalising. The physics checks the rest.
func (p *Pose) check() error {
	if !p.Transform.Rotation.IsFinite() {
		return fmt.Errorf("ragdoll: Pose.Transform.Rotation is %v: want a finite quaternion", p.Transform.Rotation)
	}
	for part := range Parts {
		if !p.Bends[part].IsFinite() {
			return fmt.Errorf("ragdoll: Pose.Bends[%v] is %v: want a finite quaternion", part, p.Bends[part])
		}
	}
	return nil
}

// place returns where each body stands in the world.
func (b *Builder) place(pose *Pose) (bodies [Parts]geom.Pose) {
	figure := geom.Pose{Position: pose.Transform.Position, Rotation: pose.Transform.Rotation.Normalize()}
	pelvis := b.bones[Pelvis].capsule()
	pelvis.Rotation = pose.Bends[Pelvis].Normalize().Mul(pelvis.Rotation)
	bodies[Pelvis] = figure.Mul(pelvis)

	for part := Chest; part < Parts; part++ {
		bone, joint := &b.bones[part], &b.joints[part]
		onParent, onChild := geom.Pose(joint.FrameA), geom.Pose(joint.FrameB)
		standingA := b.bones[bone.parent].capsule().Rotation.Mul(onParent.Rotation)
		standingB := bone.capsule().Rotation.Mul(onChild.Rotation)
		bent := standingA.Inverse().Mul(pose.Bends[part].Normalize()).Mul(standingB)
		allowed := geom.Pose{Rotation: withinLimits(bent, joint)}
		bodies[part] = bodies[bone.parent].Mul(onParent).Mul(allowed).Mul(onChild.Inverse())
	}
	return bodies
}

// withinLimits splits a joint's rotation into a twist about X and then a swing, and cuts each.
func withinLimits(q geom.Quat, joint *components.JointDef) geom.Quat {
	twist := geom.Quat{X: q.X, W: q.W}.Normalize()
	swing := q.Mul(twist.Inverse()).RotationVector()
	angle := max(joint.Limit.Min, min(twist.RotationVector().X, joint.Limit.Max))
	twist = geom.AxisAngle(geom.V(1, 0, 0), angle)
	if angle = min(swing.Length(), joint.Swing.Max); angle == 0 {
		return twist
	}
	return geom.AxisAngle(swing, angle).Mul(twist)
}
