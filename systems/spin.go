package systems

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// slenderRatio is that of a slender body's greatest moment of inertia to its least.
const slenderRatio = 5

func isSlender(mass *kernel.Mass) bool {
	i := mass.InverseInertia
	return max(i.X, i.Y, i.Z) > slenderRatio*min(i.X, i.Y, i.Z)
}

// spinEnergy returns twice the kinetic energy of a spin.
func spinEnergy(mass *kernel.Mass, rotation geom.Quat, spin geom.Vec3) float32 {
	w, i := rotation.Mul(mass.Axes).Unrotate(spin), mass.InverseInertia
	return w.Dot(geom.V(w.X/i.X, w.Y/i.Y, w.Z/i.Z))
}

// lengthAxis returns the principal axis of least inertia, in a body's own axes.
func lengthAxis(mass *kernel.Mass) geom.Vec3 {
	axis := geom.V(0, 0, 1)
	switch i := mass.InverseInertia; {
	case i.X >= max(i.Y, i.Z):
		axis = geom.V(1, 0, 0)
	case i.Y >= i.Z:
		axis = geom.V(0, 1, 0)
	}
	return mass.Axes.Rotate(axis)
}

// turnBy turns a body by a vector that was found where its step began. The part about a slender body's
// length may be far the larger, and is kept apart so that it does not tilt the body.
func turnBy(c *body.Columns, row int32, turn geom.Vec3) {
	mass, rotation := &c.Mass[row], c.Pose[row].Rotation
	if mass.Euler != (geom.Vec3{}) && isSlender(mass) {
		own := lengthAxis(mass)
		axis := c.Travel[row].From.Rotate(own)
		twist := turn.Dot(axis)
		rotation, turn = rotation.Mul(geom.AxisAngle(own, twist)), turn.AddScaled(axis, -twist)
	}
	if angle := turn.Length(); angle > 0 {
		rotation = geom.AxisAngle(turn, angle).Mul(rotation)
	}
	turnTo(c, row, rotation.Normalize())
}

// turnTo sets a body's rotation. Its spin keeps its energy, and follows a slender body's length.
func turnTo(c *body.Columns, row int32, rotation geom.Quat) {
	mass, pose, v := &c.Mass[row], &c.Pose[row], &c.Velocity[row]
	if mass.Euler != (geom.Vec3{}) {
		before := spinEnergy(mass, pose.Rotation, v.Angular)
		if isSlender(mass) {
			own := lengthAxis(mass)
			v.Angular = geom.Between(pose.Rotation.Rotate(own), rotation.Rotate(own)).Rotate(v.Angular)
		}
		if after := spinEnergy(mass, rotation, v.Angular); after > 0 {
			v.Angular = v.Angular.Scale(geom.Sqrt(before / after))
		}
	}
	pose.Rotation = rotation
}
