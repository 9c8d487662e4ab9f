package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// Path is a body that moves and turns at a steady rate from time 0 until Share, and rests from
// then until time 1.
type Path struct {
	// From is the centre of mass at time 0, and Radius that of the bounding sphere about it.
	From   Vec3
	Radius Float
	// Move and the rotation vector Turn are the rates.
	Move  Vec3
	Share Float
	Turn  Vec3
	_     Float
	// Rotation is that at time 0.
	Rotation Quat
}

// RoundedBox is a part of a body: the points within Rounding of a box, which is its core.
type RoundedBox struct {
	// Center is taken from the centre of mass, in the body's frame.
	Center   Vec3
	Rounding Float
	// Half is zero for a ball, and along Y for a capsule.
	Half Vec3
	// Reach is the core's greatest distance from the centre of mass.
	Reach    Float
	Rotation Quat
}

// SweepLimits are the lengths that define an impact. Package probe explains them.
type SweepLimits struct {
	Margin, Graze Float
	// GuardSinks is the depth, in Sinks, and MostSteps the number of steps, at which a lane gives up.
	GuardSinks, MostSteps Float
}

// BallBatch points at eight pairs of paths.
type BallBatch struct {
	A, B Ref[Path]
	// Where Met is set, the bounding spheres are within the margin at most from Enter to Exit.
	Enter, Exit Float
	Met         Mask
}

// AdvanceBatch follows eight pairs of rounded boxes through time.
type AdvanceBatch struct {
	A, B       Ref[Path]
	BoxA, BoxB Ref[RoundedBox]
	// Time is how far a pair is known to be safe, and End how far it matters.
	Time, End Float
	// A pair advances until its gap is within Tolerance above Goal. A positive goal is the
	// clearance; the time of reaching it is kept in Stop, and the pair goes on to see if it overlaps.
	Goal, Tolerance, Stop Float
	// Sink is how much deeper a pair may go that starts within the margin.
	Sink  Float
	Steps Float
	// Done is set where the pair has reached its End, is a Hit at the lesser of Stop and Time, or is Unsure.
	Done, Hit, Unsure Mask
}
