package archipelago

import (
	"github.com/archipelago-physics/archipelago/engine"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/simd"
	"github.com/archipelago-physics/archipelago/tasks"
)

// Config sets up a [Physics]. The zero value of each field stands for the default given here.
type Config struct {
	// Hz is the number of fixed steps a second: 60.
	Hz float32
	// Substeps is the number of solver substeps in a step: 4. More make contacts and joints stiffer.
	Substeps int
	// MaxSubsteps is the most that a small island takes by itself, while heavy loads would sink it: 128.
	// It bounds the work on blows too. At Substeps or less, no island takes more than the world.
	MaxSubsteps int
	// Iterations is the number of position passes in a substep: 1.
	Iterations int
	// Gravity is in m/s²: (0, −9.81, 0). NoGravity makes it zero.
	Gravity   geom.Vec3
	NoGravity bool

	// NoSleep keeps every island awake.
	NoSleep bool
	// An island sleeps once each of its bodies has been slower than SleepSpeed (0.05 m/s) and
	// SleepSpin (0.1 rad/s) for SleepTime (0.5 s).
	SleepSpeed, SleepSpin, SleepTime float32
	// MaxSpeed caps every body's speed: 400 m/s.
	MaxSpeed float32
	// HitSpeed is the least approach speed that raises a [Hit] event: 1 m/s.
	HitSpeed float32

	// Threaded runs the steps on a goroutine of their own, so that [Physics.Update] never waits.
	Threaded bool
	// MaxCatchUp is the most steps that one Update runs, or that the thread may fall behind: 4.
	// Time beyond that is dropped, so a slow machine slows the game down instead of stalling it.
	MaxCatchUp int
	// Hook is called before every step, on the goroutine that runs it. It must use only its
	// argument: not the arche world, and not the Physics, which refuses calls from the physics thread.
	Hook func(*Tick)
	// NoScan stops the search for written components, whose cost grows with the number of bodies.
	// The game then calls [Physics.Changed] for each entity that it changes with plain arche calls.
	// RigidBody.NoScan does the same for one body.
	NoScan bool

	// Workers is how many goroutines share a step: one for each core. Pool, if set, supplies them
	// instead; worlds may share one, and its owner closes it.
	Workers int
	Pool    *tasks.Pool
	// Backend selects the kernels: the fastest that the processor has.
	Backend simd.Backend
	// Profile runs each stage under a pprof label "stage" and a runtime/trace region, and measures
	// the workers' idle time. It leaves the goroutines that update and step without labels of their own.
	Profile bool
}

func (c *Config) forEngine() engine.Config {
	return engine.Config{
		Hz: c.Hz, Substeps: c.Substeps, MaxSubsteps: c.MaxSubsteps, Iterations: c.Iterations, Gravity: c.Gravity, NoGravity: c.NoGravity,
		NoSleep: c.NoSleep, SleepSpeed: c.SleepSpeed, SleepSpin: c.SleepSpin, SleepTime: c.SleepTime,
		MaxSpeed: c.MaxSpeed, HitSpeed: c.HitSpeed,
		Threaded: c.Threaded, MaxCatchUp: c.MaxCatchUp, Hook: adaptHook(c.Hook),
		Workers: c.Workers, Pool: c.Pool, Backend: c.Backend, Profile: c.Profile,
	}
}
