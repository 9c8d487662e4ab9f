package sim

// The engine's fixed tolerances. Those that a game would tune are in Settings.
const (
	// Slop is the distance within which surfaces count as touching, in m.
	Slop = 0.005
	// Margin is the distance at which contacts are made, ahead of touching, in m.
	Margin = 0.02

	// MaxPadding is the most room that fat bounds leave around a body, in m. A small body gets
	// PaddingShare of its radius.
	MaxPadding   = 0.05
	PaddingShare = 0.0625
	// lookaheadSteps stretches fat bounds along the velocity, by at most maxLookahead paddings.
	lookaheadSteps = 3
	maxLookahead   = 10

	// MaxDrift is how far a pair that lies face to face may move before its manifold is built
	// again, in m. A small body gets FlatDriftShare of its inner radius, and a curved contact,
	// whose normal turns as it moves, CurvedDriftShare.
	MaxDrift         = 0.05
	FlatDriftShare   = 0.1
	CurvedDriftShare = 0.02
	// frozenTilt and frozenTwist are how far two dynamic bodies may lean, or turn about their
	// normal, before their lever arms catch up, in rad.
	frozenTilt  = 0.05
	frozenTwist = 0.002

	// contactCycles and jointCycles are the rows' natural frequencies, in cycles a substep:
	// 45 Hz and 72 Hz by default. Stiffer contacts jitter.
	contactCycles, contactDampingRatio = 0.1875, 10
	jointCycles, jointDampingRatio     = 0.3, 2
	// MaxPushOut is the speed at which overlap is removed, in m/s.
	MaxPushOut = 3
	// MinBlow is the approach speed below which a contact is left to the solver, and MinBounce that
	// below which nothing bounces, in m/s.
	MinBlow, MinBounce = 0.5, 1
	// minSlip is the speed below which sliding and twisting do not weaken each other's friction, in m/s.
	minSlip = 0.05
	// maxTurn is the most that a body turns in a substep, in rad.
	maxTurn = 1.5
	// Unbounded stands for no limit, in a way that still multiplies to a number.
	Unbounded = 1e18
	// negligible is the displacement in a substep that counts as none, in m or rad.
	negligible = 1e-10
)

// The limits on input. They keep every product in the solver within float32.
const (
	MaxBodies = 1 << 24
	MaxJoints = 1 << 22
	// MaxColliders may be attached in a world, and MaxAttached to one body.
	MaxColliders, MaxAttached = 1 << 22, 255
	// MaxCommands may wait for a step, from one producer.
	MaxCommands = 1 << 22
	// MaxCatchUp is the most steps that one update may run.
	MaxCatchUp = 1024
	// MaxCoordinate is in m, MinMass and MaxMass in kg, and MaxLoad in N, N·m or N·s.
	MaxCoordinate    = 1e7
	MinMass, MaxMass = 1e-9, 1e15
	MaxLoad          = 1e15
	// MinInertia and MaxInertia bound the moments that a game gives, in kg·m².
	MinInertia, MaxInertia = 1e-15, 1e21
	// MaxRate bounds speeds, damping, gravity and frequencies, in SI units.
	MaxRate = 1e6
)
