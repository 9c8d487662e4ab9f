package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// Manifold is a contact between two bodies, kept from step to step: a plane fixed to A and up to
// four points fixed to B. Positions are about each body's centre of mass, in its own axes.
type Manifold struct {
	// Normal points from A to B, in A's axes.
	Normal Vec3
	// Radius is how far B's surface lies beyond the anchors, which sit on the centre or axis of
	// a round shape so that they stay put as it rolls.
	Radius Float
	// Frame is the rotation of A that the lever arms are taken from. See Frozen.
	Frame    Quat
	Material PairMaterial
	Report   ContactReport
	// Tangent and Twist are the friction multipliers; Tangent is in A's axes.
	Tangent Vec3
	Twist   Float
	// Lambda holds the points' multipliers.
	Lambda [4]Float
	Points [4]ManifoldPoint
	// Roll is the multiplier of rolling resistance, in A's axes.
	Roll  Vec3
	Count Opaque
	// Belt is how far B's surface is to move over A's in a substep, in A's axes.
	Belt Vec3
	// LeafB and LeafA number the two pieces, the latter in a low and a high half. MaterialA and
	// MaterialB are theirs.
	LeafB                Opaque
	LeafA                [2]Opaque
	MaterialA, MaterialB Opaque
}

// ManifoldPoint is one point of a manifold.
type ManifoldPoint struct {
	Anchor Vec3
	// Offset places the plane: the separation is Normal · (Anchor as seen from A) − Offset.
	Offset Float
}

// PairMaterial is how two surfaces behave together.
type PairMaterial struct {
	Friction, Restitution Float
	// Rolling is the resisting torque for each newton of load, in m.
	Rolling Float
	// Frozen is 1 where Frame may lag a little behind A's rotation. Lever arms that follow every
	// small lean let a tall stack of soft contacts buckle.
	Frozen Float
}

// ContactReport is what the last step did at a manifold.
type ContactReport struct {
	// Pushed is the sum of the points' multipliers over all substeps.
	Pushed Float
	// Approach is the closing displacement before the solve, at the fastest point.
	Approach Float
	// Separation is the least of the points', after the step.
	Separation Float
	// Touching is 1 while the surfaces touch.
	Touching Float
}

// ContactLinks points at the rows that eight contacts are prepared from.
type ContactLinks struct {
	Manifold             Ref[Manifold]
	PoseA, PoseB         Ref[Pose]
	ResponseA, ResponseB Ref[Response]
}

// Patch is the relative motion of a contact's centre along the normal, and its relative turn
// about the two tangents; or the force and torques that go with those. Every point's row is a
// combination of these three, so the bodies are read and written once for all four points.
type Patch struct {
	Normal, TiltS, TiltT Float
}

// ContactPoint is the row of one point: Jδ = Normal + ArmS·TiltS + ArmT·TiltT.
type ContactPoint struct {
	Mass, Separation, Lambda Float
	ArmS, ArmT               Float
}

// ContactBatch carries eight manifolds through the substeps. Fields are in the order of how
// often they are read, since the passes are bound by memory.
type ContactBatch struct {
	MotionA, MotionB   Ref[Motion]
	InverseA, InverseB InverseMass
	// Normal, S and T = Normal × S are the contact's axes.
	Normal, S Vec3
	// ArmA and ArmB lead from the centres of mass to the contact's centre.
	ArmA, ArmB Vec3
	// Coupling is J·M⁻¹·Jᵀ between the points, as its lower triangle.
	Coupling [6]Float
	Points   [4]ContactPoint

	// Friction is μ for sliding. TwistFriction is that for twisting: each is less while the other slips.
	Friction, Pushed Float
	// TangentS and TangentT are the friction multipliers along the tangents.
	TangentS, TangentT Float
	// StickMass is a share of the inverse of the tangents' coupling, as (ss, tt, st).
	// SlipMass is that inverse's least eigenvalue.
	StickMass                       Vec3
	SlipMass                        Float
	Twist, TwistMass, TwistFriction Float

	// Approach is the Patch motion before the solve.
	Approach Patch
	// Strain is the greatest λ/m among the points. It is no steady load where Struck is set.
	Strain Float
	Struck Mask
	// Changed is set where the manifold began or ceased to touch, and Hit where it was struck hard
	// enough to report.
	Changed, Hit Mask

	Roll              Vec3
	RollMass, Rolling Float
	BeltS, BeltT      Float
}
