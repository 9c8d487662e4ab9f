package archipelago

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/internal/mirror"

	"github.com/mlange-42/arche/ecs"
)

// Island is a group of awake bodies that touch or are joined, and so can only sleep together.
type Island struct {
	// Bodies counts them, and Restless those that have not rested for [Config.SleepTime] yet.
	Bodies, Restless int
	// Keeper is the one that is furthest from sleep, and Reason says why.
	Keeper ecs.Entity
	Reason AwakeReason
	// Speed in m/s, Spin in rad/s and RestTime in s are the keeper's.
	Speed, Spin, RestTime float32
	// Kinematic is the body that moves the keeper, if the Reason is [AwakeCarried].
	Kinematic ecs.Entity
}

// AwakeReason says why a body does not sleep.
type AwakeReason = engine.AwakeReason

const (
	// AwakeResting is a body that is slow enough, but has not been so for long enough. If its
	// RestTime never grows, the game wakes it in every step, with a force or a write.
	AwakeResting AwakeReason = engine.AwakeResting
	// AwakePushed is a body that ends the step slow, but that overlap or a joint moved during it.
	AwakePushed AwakeReason = engine.AwakePushed
	// AwakeSpinning is a body that turns faster than SleepSpin, or whose rim outruns SleepSpeed.
	AwakeSpinning AwakeReason = engine.AwakeSpinning
	// AwakeMoving is a body that is faster than SleepSpeed.
	AwakeMoving AwakeReason = engine.AwakeMoving
	// AwakeCarried is a body that touches or is joined to a moving kinematic body.
	AwakeCarried AwakeReason = engine.AwakeCarried
	// AwakeAlways is any body under [Config.NoSleep].
	AwakeAlways AwakeReason = engine.AwakeAlways
)

// String says in a line what keeps the island awake.
func (i Island) String() string {
	island := engine.Island{Bodies: i.Bodies, Reason: i.Reason, Speed: i.Speed, Spin: i.Spin, RestTime: i.RestTime}
	return island.Describe(mirror.Name(i.Keeper), mirror.Name(i.Kinematic))
}

// AppendIslands appends the islands that the latest step left awake, largest first. With a physics
// thread it waits as [Physics.Wait] does.
func (p *Physics) AppendIslands(dst []Island) ([]Island, error) {
	if err := p.Wait(); err != nil {
		return dst, err
	}
	first := len(dst)
	dst, err := convert(&p.scratch.islands, dst, p.engine.AppendIslands, func(i engine.Island) Island {
		return Island{i.Bodies, i.Restless, p.entityOf(i.Keeper), i.Reason, i.Speed, i.Spin, i.RestTime, p.entityOf(i.Kinematic)}
	})
	slices.SortFunc(dst[first:], func(a, b Island) int {
		return cmp.Or(cmp.Compare(b.Bodies, a.Bodies), cmp.Compare(a.Keeper.ID(), b.Keeper.ID()))
	})
	return dst, err
}
