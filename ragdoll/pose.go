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

// place returns where each bone stands in the world, before the limits cut that.
func (b *Builder) place(pose *Pose) []components.Transform {
	bones := make([]components.Transform, Parts)
	for part := range Parts {
		bone := &b.rig.bones[part]
		at := b.rig.above(bones, int(part), pose.Transform)
		if part != Pelvis {
			at = at.Mul(b.rig.bones[bone.Parent].rest.Inverse())
		}
		bones[part] = components.Transform(at.Mul(geom.Pose{Position: bone.rest.Position, Rotation: pose.Bends[part].Normalize()}))
	}
	return bones
}
