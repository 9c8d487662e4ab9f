package sim

import (
	"cmp"
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// DefaultMaxSubsteps and MostSubsteps are the default and the limit of Settings.MaxSubsteps.
const DefaultMaxSubsteps, MostSubsteps = 128, 1024

// Settings are a world's, with every default filled in.
type Settings struct {
	// Hz is the number of steps a second.
	Hz                   float32
	Substeps, Iterations int
	// MaxSubsteps is the most that an island may take.
	MaxSubsteps int
	Gravity     geom.Vec3
	Sleep       bool
	// A body rests while it is slower than SleepSpeed in m/s and SleepSpin in rad/s, and may
	// sleep after SleepTime in s.
	SleepSpeed, SleepSpin, SleepTime float32
	// MaxSpeed caps every body's speed, and HitSpeed is the least approach that makes a hit event, in m/s.
	MaxSpeed, HitSpeed float32
}

// Check returns an error that names the first setting out of range.
func (s *Settings) Check() error {
	return cmp.Or(
		Within("Hz", s.Hz, 1, 1e4),
		Within("Substeps", float32(s.Substeps), 1, 256),
		Within("MaxSubsteps", float32(s.MaxSubsteps), 1, MostSubsteps),
		Within("Iterations", float32(s.Iterations), 1, 256),
		CheckVector("Gravity", s.Gravity, MaxRate),
		Within("SleepSpeed", s.SleepSpeed, 0, MaxRate),
		Within("SleepSpin", s.SleepSpin, 0, MaxRate),
		Within("SleepTime", s.SleepTime, 0, 3600),
		Within("MaxSpeed", s.MaxSpeed, 1e-3, MaxRate),
		Within("HitSpeed", s.HitSpeed, 0, MaxRate),
	)
}

// Step returns the length of a step in s.
func (s *Settings) Step() float32 { return 1 / s.Hz }

func (s *Settings) tuning() kernel.Tuning {
	perSubstep := float32(s.Hz * float32(s.Substeps))
	h := 1 / perSubstep
	contact := Softness(contactCycles, contactDampingRatio)
	return kernel.Tuning{
		Gravity: s.Gravity.Scale(h * h),
		Substep: h, PerSubstep: perSubstep, Step: s.Step(), Substeps: float32(s.Substeps),
		MaxMove: s.MaxSpeed * h, MaxTurn: maxTurn, MaxPushOut: MaxPushOut * h,
		Contact: contact, Recovery: contact.Bias, Joint: Softness(jointCycles, jointDampingRatio),
		Slop: Slop, Margin: Margin, MinHit: s.HitSpeed * h, MinBlow: MinBlow * h, MinSlip: minSlip * h,
		FrozenTilt: frozenTilt / 2, FrozenTwist: frozenTwist / 2,
		SleepMove: s.SleepSpeed * h, SleepTurn: s.SleepSpin * h, SleepTime: s.SleepTime,
		Lookahead: lookaheadSteps * s.Step(), MaxLookahead: maxLookahead,
		Negligible: negligible,
	}
}

// Softness returns the constants of an implicit spring with a frequency in cycles a substep:
// x = 2π·f·h, β = x/(x+2ζ), a = x(x+2ζ), κ = a/(1+a).
func Softness(cycles, dampingRatio float32) kernel.Softness {
	if cycles == 0 {
		return kernel.Softness{}
	}
	x := float32(2 * math.Pi * cycles)
	damped := x + float32(2*dampingRatio)
	a := float32(x * damped)
	return kernel.Softness{Bias: x / damped, Scale: a / (1 + a)}
}
