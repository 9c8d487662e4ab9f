package ragdoll

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// Part names one of a ragdoll's bodies, and the joint by which it hangs from its parent.
type Part uint8

// The parts. Each comes after its parent.
const (
	Pelvis Part = iota
	Chest
	Head
	LeftUpperArm
	LeftForearm
	LeftThigh
	LeftShin
	RightUpperArm
	RightForearm
	RightThigh
	RightShin
	// Parts is their number.
	Parts
)

// String returns the name of the constant, such as "LeftShin".
func (p Part) String() string {
	if p >= Parts {
		return fmt.Sprintf("Part(%d)", p)
	}
	return [...]string{
		"Pelvis", "Chest", "Head",
		"LeftUpperArm", "LeftForearm", "LeftThigh", "LeftShin",
		"RightUpperArm", "RightForearm", "RightThigh", "RightShin",
	}[p]
}

// The figure that the skeleton describes.
const (
	defaultHeight = 1.8 // m
	defaultMass   = 75  // kg
)

// bone is a part of the standing figure, in the figure's axes.
type bone struct {
	parent Part
	// The capsule's tips. The joint is at the first.
	joint, tip geom.Vec3
	radius     float32
	// share is that of the figure's mass.
	share float32
	// turn bounds a hinge's angle about X, or a ball joint's twist about the bone.
	turn [2]float32
	// swing is the half-angle of a ball joint's cone, whose middle lies along cone. A hinge has none.
	swing float32
	cone  geom.Vec3
	// friction is in N·m.
	friction float32
}

func skeleton() [Parts]bone {
	bones := [Parts]bone{
		Pelvis: {joint: geom.V(-0.18, 0.98, 0), tip: geom.V(0.18, 0.98, 0), radius: 0.12, share: 0.2},
		Chest: {parent: Pelvis, joint: geom.V(0, 1.06, 0), tip: geom.V(0, 1.52, 0), radius: 0.15, share: 0.28,
			turn: [2]float32{-0.5, 0.5}, swing: 0.55, cone: geom.V(0, 1, 0.25), friction: 12},
		Head: {parent: Chest, joint: geom.V(0, 1.52, 0), tip: geom.V(0, 1.8, 0), radius: 0.1, share: 0.08,
			turn: [2]float32{-1, 1}, swing: 0.65, cone: geom.V(0, 1, 0.1), friction: 2},
		LeftUpperArm: {parent: Chest, joint: geom.V(0.25, 1.45, 0), tip: geom.V(0.25, 1.13, 0), radius: 0.055, share: 0.035,
			turn: [2]float32{-1, 1}, swing: 1.6, cone: geom.V(1, -0.4, 0.6), friction: 2},
		LeftForearm: {parent: LeftUpperArm, joint: geom.V(0.25, 1.13, 0), tip: geom.V(0.25, 0.73, 0), radius: 0.05, share: 0.025,
			turn: [2]float32{-2.4, 0}, friction: 1},
		LeftThigh: {parent: Pelvis, joint: geom.V(0.1, 0.94, 0), tip: geom.V(0.1, 0.5, 0), radius: 0.075, share: 0.1,
			turn: [2]float32{-0.6, 0.6}, swing: 1, cone: geom.V(0.3, -1, 0.8), friction: 8},
		LeftShin: {parent: LeftThigh, joint: geom.V(0.1, 0.5, 0), tip: geom.V(0.1, 0, 0), radius: 0.06, share: 0.06,
			turn: [2]float32{0, 2.3}, friction: 4},
	}
	const leftToRight = RightUpperArm - LeftUpperArm
	mirror := geom.V(-1, 1, 1)
	for left := LeftUpperArm; left <= LeftShin; left++ {
		b := bones[left]
		b.joint, b.tip, b.cone = b.joint.Mul(mirror), b.tip.Mul(mirror), b.cone.Mul(mirror)
		if b.parent >= LeftUpperArm {
			b.parent += leftToRight
		}
		bones[left+leftToRight] = b
	}
	return bones
}

func (b *bone) direction() geom.Vec3 { return b.tip.Sub(b.joint).Normalize() }

// capsule returns where the bone's capsule stands. Its own axis is Y.
func (b *bone) capsule() geom.Pose {
	pose := geom.Pose{Position: b.joint.Lerp(b.tip, 0.5), Rotation: geom.Identity()}
	if along := b.direction(); along.Y > -1 { // a capsule that hangs down is the same upright
		pose.Rotation = geom.Between(geom.V(0, 1, 0), along)
	}
	return pose
}

// rigged returns the bone without its body. Its axes are the figure's, at its joint, or for the pelvis at its centre.
func (b *bone) rigged(part Part) Bone {
	capsule := b.capsule()
	if part == Pelvis {
		return Bone{Name: part.String(), Parent: NoParent, Rest: components.Transform{Position: capsule.Position}, Offset: components.Transform{Rotation: capsule.Rotation}}
	}
	joint := components.JointDef{Type: components.Hinge, Limit: components.Limit{Enabled: true, Min: b.turn[0], Max: b.turn[1]}, Friction: b.friction}
	if b.swing > 0 {
		joint.Type, joint.Swing = components.Ball, components.Limit{Enabled: true, Max: b.swing}
		joint.FrameB.Rotation = geom.Between(geom.V(1, 0, 0), b.direction())
		joint.FrameA.Rotation = geom.Between(b.direction(), b.cone.Normalize()).Mul(joint.FrameB.Rotation)
	}
	return Bone{
		Name: part.String(), Parent: int(b.parent), Rest: components.Transform{Position: b.joint}, Joint: joint,
		Offset: components.Transform{Position: capsule.Position.Sub(b.joint), Rotation: capsule.Rotation},
	}
}
