package components

import "github.com/archipelago-physics/archipelago/geom"

// Character makes a kinematic body with a capsule walk. Up is the body's own Y axis. It falls as
// its RigidBody's GravityScale and NoGravity say. Blows, forces and joints move it, and a write to its
// Velocity throws it.
//
// It is idle for as long as its body is changed to another type, another shape or a sensor.
type Character struct {
	// Walk is the velocity that it tries to keep, in m/s and world axes, relative to what it
	// stands on. The part along its up axis is ignored.
	Walk geom.Vec3
	// MaxSlope is the steepest ground that it stands on, up to 1.5 rad. Zero means 50°.
	MaxSlope float32
	// StepHeight is the highest step that it walks up, or down without falling. Zero means 0.3 m.
	StepHeight float32
	// Strength is the most force with which it pushes dynamic bodies, pulls on joints and brakes a
	// knock. Zero means 500 N.
	Strength float32
	// Mass is what it has against dynamic bodies, joints and impulses. Zero means 80 kg.
	Mass float32
}
