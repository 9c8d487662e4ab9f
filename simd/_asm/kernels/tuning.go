package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// Tuning holds what the kernels need of a world's settings, converted to substeps.
type Tuning struct {
	// Gravity is h²·g, in m.
	Gravity Vec3
	// Substep is h and Step the whole step, in s. PerSubstep is 1/h.
	Substep, PerSubstep, Step Float
	// MaxMove in m and MaxTurn in rad cap a body's displacement in one substep.
	MaxMove, MaxTurn Float
	// Contact and Joint are the softness of their rows.
	Contact, Joint Softness
	// MaxPushOut is the most overlap that one substep removes, in m.
	MaxPushOut Float
	// Recovery is the share of an overlap that one substep removes, where the bias would be too sudden.
	Recovery Float
	// Slop is the distance within which surfaces touch, in m.
	Slop Float
	// MinHit and MinBlow are the least approach that is reported, or is a blow and no load. MinSlip is
	// the least slip that weakens friction in another direction. All are in m a substep.
	MinHit, MinBlow, MinSlip Float
	// FrozenTilt and FrozenTwist are sines of half the turn after which lever arms catch up.
	FrozenTilt, FrozenTwist Float
	// SleepMove in m and SleepTurn in rad are the most that a resting body moves in a substep.
	SleepMove, SleepTurn Float
	// SleepTime is how long a body must rest before it can sleep, in s. Substeps counts those of a step.
	SleepTime, Substeps Float
	// Margin is the distance at which contacts are made, in m.
	Margin Float
	// Lookahead is how many seconds of its motion a body's fat bounds cover, and MaxLookahead
	// how many times its padding at most.
	Lookahead, MaxLookahead Float
	// Negligible is the size below which a displacement counts as zero.
	Negligible Float
}

// Softness makes a row a damped spring: λ ← κ(λ − m(Jδ + βC)).
type Softness struct {
	// Bias is β, the share of the error that one substep asks to remove.
	Bias Float
	// Scale is κ.
	Scale Float
}
