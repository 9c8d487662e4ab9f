package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// Joint is a joint as it is kept from step to step. The X axis of each frame is the joint's axis.
// A pivot needs only the first cache line. There are five: a stride of four crowds a few cache sets.
type Joint struct {
	// AnchorA and AnchorB are about each body's centre of mass, in its own axes.
	AnchorA Vec3
	// BreakForce and BreakTorque are multipliers, summed over the substeps.
	BreakForce  Float
	AnchorB     Vec3
	BreakTorque Float
	// Force and Torque are what B received in the last step, summed over the substeps. The
	// torque is about the anchor.
	Force Vec3
	// Coordinate is the angle, offset or length along the joint's axis.
	Coordinate Float
	// Locked holds the multipliers of the locked directions.
	Locked [6]Float
	_      [2]Float
	Torque Vec3
	// Wedged counts how long a limit has borne too much for the kernels, which leave it alone.
	Wedged         Float
	FrameA, FrameB Quat
	Drive          JointDrive
	Free           FreeMultipliers
	_              [20]Float
}

// JointDrive is what acts on the directions that a joint leaves free. Forces are multipliers.
type JointDrive struct {
	Lower, Upper Float
	// Swing is the half-angle of a ball joint's cone.
	Swing    Float
	Friction Float
	// MotorMove is the motor's displacement in a substep.
	MotorMove, MotorForce Float
	Spring                Softness
	SpringForce, Target   Float
	// SpringCompliance is that of a spring with a stiffness, whose Spring.Scale is 1.
	SpringCompliance Float
	_                Float
	// TargetRotation is where a ball joint's spring turns frame B, seen from frame A.
	TargetRotation Quat
}

// FreeMultipliers are those of a JointDrive. A joint with one free direction uses X alone.
type FreeMultipliers struct {
	Spring     Vec3
	Motor      Float
	Friction   Vec3
	Limit      Float
	SwingLimit Float
	_          [3]Float
}

// JointLinks points at the rows that eight joints are prepared from.
type JointLinks struct {
	Joint                Ref[Joint]
	PoseA, PoseB         Ref[Pose]
	ResponseA, ResponseB Ref[Response]
}

// Wrench is a force on B with the torques on both bodies that go with it; A gets the opposites.
// As a row of a Jacobian it measures Force·(δB − δA) + TorqueB·θB − TorqueA·θA.
type Wrench struct {
	Force, TorqueA, TorqueB Vec3
}

// JointBatch carries eight joints through the substeps. A joint turns its own copy of its frames,
// so it needs no more of a body than a contact does.
type JointBatch struct {
	MotionA, MotionB   Ref[Motion]
	InverseA, InverseB InverseMass
	// ArmA and ArmB lead from the centres of mass to the anchors, and Gap from A's anchor to B's.
	ArmA, ArmB, Gap Vec3
	// Curvature is how far the anchors' arcs will take them off their tangents in the next substep.
	Curvature Vec3
	// Applied is what the bodies' warm start will replay of this joint.
	Applied       Wrench
	Force, Torque Vec3
	Locked        [6]Float
	// Broken is set where the joint's load exceeded its strength.
	Broken         Mask
	FrameA, FrameB Quat
	Coordinate     Float
	Drive          JointDrive
	Free           FreeMultipliers
}
