package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// Pose is a body's column of where it is.
type Pose struct {
	// Position is the centre of mass, or the shape's origin for a shape without mass.
	Position Vec3
	// Reach is how far a turn of one radian can move the surface, in m. It is 0 for a sphere.
	Reach    Float
	Rotation Quat
}

// Velocity is a moving body's column of how it moves.
type Velocity struct {
	Linear Vec3
	// RestTime is how long the body has been slow enough to sleep, in s.
	RestTime Float
	Angular  Vec3
	_        Float
	// Carry is what rounding cut from Position, so that slow motion adds up far from the origin.
	Carry Vec3
	_     Float
}

// Load is a moving body's column of what pushes it during the next step.
type Load struct {
	Force  Vec3
	_      Float
	Torque Vec3
	_      Float
}

// Mass is a moving body's column of mass properties. A kinematic body's inverses are zero.
type Mass struct {
	// InverseMass is zero along a locked world axis.
	InverseMass  Vec3
	GravityScale Float
	// InverseInertia is about the principal axes.
	InverseInertia Vec3
	// LinearDecay and AngularDecay are the share of a velocity that outlasts a substep.
	LinearDecay Float
	// Axes turns the principal frame into the body's.
	Axes Quat
	// Turnable is 1 for each world axis that the body may turn about, and 0 for a locked one.
	Turnable     Vec3
	AngularDecay Float
	// Euler holds (I₂−I₃)/I₁, (I₃−I₁)/I₂ and (I₁−I₂)/I₃, the factors of Euler's equations.
	Euler Vec3
	// PerSafeMove is one over the travel in a step beyond which the body could tunnel, in 1/m.
	PerSafeMove Float
}

// Extent is a moving body's column of how large it is.
type Extent struct {
	// Center and Half give a box in the body's frame, about its centre of mass, which holds the
	// shape once it is grown by Rounding.
	Center   Vec3
	Rounding Float
	Half     Vec3
	// Radius is that of the bounding sphere about the centre of mass.
	Radius Float
}

// FatBounds is a moving body's column of the box that the broad phase knows it by.
type FatBounds struct {
	Min Vec3
	// Padding is the room that the box leaves on each side when it is renewed, in m.
	Padding Float
	Max     Vec3
	_       Float
}

// Travel is a moving body's column of what its last step did to it.
type Travel struct {
	// Move is the displacement of the centre of mass.
	Move Vec3
	_    Float
	// Turn is the sum of the substeps' rotation vectors.
	Turn Vec3
	_    Float
	// From is the rotation before the step.
	From Quat
}

// Displacement is a body's motion during one substep: h·v and h·ω.
type Displacement struct {
	Move Vec3
	_    Float
	Turn Vec3
	_    Float
}

// Motion is the one cache line of a body that constraints read and write.
type Motion struct {
	// Current is δ, which the passes correct.
	Current Displacement
	// Committed is δ as the position pass left it. Before the first substep it is the
	// velocity that the body came with.
	Committed Displacement
}

// InverseMass is M⁻¹ in world axes.
type InverseMass struct {
	Linear  Vec3
	Angular Symmetric
}

// Response is what preparing a constraint needs to know of a body.
type Response struct {
	Inverse InverseMass
	_       [3]Float
}

// BodyLinks points at the rows of eight bodies.
type BodyLinks struct {
	Pose     Ref[Pose]
	Velocity Ref[Velocity]
	Load     Ref[Load]
	Mass     Ref[Mass]
	Travel   Ref[Travel]
	Response Ref[Response]
}

// BodyBatch carries eight bodies through the substeps.
type BodyBatch struct {
	Motion Ref[Motion]
	// PredictedMove and PredictedTurn are P: δ before the constraints touched it.
	PredictedMove, PredictedTurn Vec3
	// Move and Turn are Δ, the sums of the committed displacements.
	Move, Turn Vec3
	// Principal turns the principal frame into the world's.
	Principal Quat
	// ExternalMove and ExternalTurn are what gravity, forces and torques add to δ in each substep.
	ExternalMove, ExternalTurn Vec3
	LinearDecay, AngularDecay  Float
	// Moments are the principal ones, as shares of the greatest.
	Euler, Moments Vec3
	// TravelRatio is the step's travel over the safe travel; above 1 the body needs a sweep.
	TravelRatio Float
	// CanSleep is set where the body has rested long enough to sleep.
	CanSleep Mask
	// Uneven is set where the principal moments differ, as those of a ball or a cube do not.
	Uneven Mask
}

// BoundsBatch points at the rows of eight bodies whose fat bounds are to be checked.
type BoundsBatch struct {
	Pose     Ref[Pose]
	Velocity Ref[Velocity]
	Extent   Ref[Extent]
	Fat      Ref[FatBounds]
	// Renewed is set where the body had left its fat bounds.
	Renewed Mask
}
