package engine

import (
	"cmp"
	"fmt"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/persist"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/simd"
	"github.com/archipelago-physics/archipelago/tasks"
)

// Config sets up a [World]. The zero value of each field stands for the default given here.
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

	// Threaded runs the steps on a goroutine of their own, so that [World.Update] never waits.
	Threaded bool
	// MaxCatchUp is the most steps that one Update runs, or that the thread may fall behind: 4.
	// Time beyond that is dropped, so a slow machine slows the game down instead of stalling it.
	MaxCatchUp int
	// Hook is called before every step, on the goroutine that runs it. It must use only its
	// argument: a call to the World from the physics thread is refused.
	Hook func(*Tick)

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

const maxWorkers = 1024

func (c *Config) settings() (sim.Settings, error) {
	s := sim.Settings{
		Hz: cmp.Or(c.Hz, 60), Substeps: cmp.Or(c.Substeps, 4), Iterations: cmp.Or(c.Iterations, 1),
		MaxSubsteps: cmp.Or(c.MaxSubsteps, sim.DefaultMaxSubsteps),
		Gravity:     cmp.Or(c.Gravity, geom.V(0, -9.81, 0)), Sleep: !c.NoSleep,
		SleepSpeed: cmp.Or(c.SleepSpeed, 0.05), SleepSpin: cmp.Or(c.SleepSpin, 0.1), SleepTime: cmp.Or(c.SleepTime, 0.5),
		MaxSpeed: cmp.Or(c.MaxSpeed, 400), HitSpeed: cmp.Or(c.HitSpeed, 1),
	}
	if c.NoGravity {
		s.Gravity = geom.Vec3{}
	}
	err := s.Check()
	switch {
	case c.NoGravity && c.Gravity != (geom.Vec3{}):
		err = fmt.Errorf("Gravity is %v, but NoGravity is set", c.Gravity) //nolint:staticcheck // names a field
	case c.Workers < 0 || c.Workers > maxWorkers:
		err = fmt.Errorf("Workers is %d: want 0 to %d", c.Workers, maxWorkers) //nolint:staticcheck // names a field
	case c.Workers != 0 && c.Pool != nil:
		err = fmt.Errorf("Workers is %d, but Pool is set", c.Workers) //nolint:staticcheck // names a field
	case c.MaxCatchUp < 0 || c.MaxCatchUp > sim.MaxCatchUp:
		err = fmt.Errorf("MaxCatchUp is %d: want 0 to %d", c.MaxCatchUp, sim.MaxCatchUp)
	}
	if err != nil {
		return s, fmt.Errorf("archipelago: Config.%w", err)
	}
	return s, nil
}

// machine starts a pool, unless the game has given one.
func (c *Config) machine() (persist.Machine, error) {
	kernels, err := simd.Load(c.Backend)
	if err != nil {
		return persist.Machine{}, fmt.Errorf("archipelago: Config.Backend: %w", err)
	}
	pool := c.Pool
	if pool == nil {
		pool = tasks.NewPool(c.Workers)
	}
	return persist.Machine{Kernels: kernels, Pool: pool}, nil
}
