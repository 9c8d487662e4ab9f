package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Island is a group of awake bodies that touch or are joined, and so can only sleep together.
type Island struct {
	// Bodies counts them, and Restless those that have not rested for [Config.SleepTime] yet.
	Bodies, Restless int
	// Keeper is the one that is furthest from sleep, and Reason says why.
	Keeper BodyID
	Reason AwakeReason
	// Speed in m/s, Spin in rad/s and RestTime in s are the keeper's.
	Speed, Spin, RestTime float32
	// Kinematic is the body that moves the keeper, if the Reason is [AwakeCarried].
	Kinematic BodyID
}

// AwakeReason says why a body does not sleep.
type AwakeReason uint8

const (
	// AwakeResting is a body that is slow enough, but has not been so for long enough. If its
	// RestTime never grows, the game wakes it in every step, with a force or a write.
	AwakeResting AwakeReason = iota
	// AwakePushed is a body that ends the step slow, but that overlap or a joint moved during it.
	AwakePushed
	// AwakeSpinning is a body that turns faster than SleepSpin, or whose rim outruns SleepSpeed.
	AwakeSpinning
	// AwakeMoving is a body that is faster than SleepSpeed.
	AwakeMoving
	// AwakeCarried is a body that touches or is joined to a moving kinematic body.
	AwakeCarried
	// AwakeAlways is any body under [Config.NoSleep].
	AwakeAlways
)

// String returns a word in lower case, such as "moving".
func (r AwakeReason) String() string {
	if r > AwakeAlways {
		return fmt.Sprintf("AwakeReason(%d)", r)
	}
	return [...]string{"resting", "pushed", "spinning", "moving", "carried", "always"}[r]
}

// String says in a line what keeps the island awake.
func (i Island) String() string {
	return i.Describe(fmt.Sprintf("body %#x", uint64(i.Keeper)), fmt.Sprintf("body %#x", uint64(i.Kinematic)))
}

// Describe is String with the game's own names for the two bodies.
func (i Island) Describe(keeper, kinematic string) string {
	size := fmt.Sprintf("%d bodies", i.Bodies)
	if i.Bodies == 1 {
		size = "1 body"
	}
	var why string
	switch i.Reason {
	case AwakeAlways:
		return size + ": Config.NoSleep is set"
	case AwakeCarried:
		why = "rides kinematic " + kinematic
	case AwakeMoving:
		why = fmt.Sprintf("moves at %.3g m/s", i.Speed)
	case AwakeSpinning:
		why = fmt.Sprintf("spins at %.3g rad/s", i.Spin)
	case AwakePushed:
		why = "is pushed by overlap or a joint"
	default:
		why = fmt.Sprintf("has rested only %.2g s", i.RestTime)
	}
	return fmt.Sprintf("%s: %s %s", size, keeper, why)
}

// AppendIslands appends the islands that the latest step left awake, largest first. With a physics
// thread it waits as [World.Wait] does.
func (w *World) AppendIslands(dst []Island) ([]Island, error) {
	if err := w.Wait(); err != nil {
		return dst, err
	}
	first := len(dst)
	for number := range int32(len(w.runner.state.Islands.All)) {
		if island := w.island(number); island.Bodies > 0 {
			dst = append(dst, island)
		}
	}
	slices.SortFunc(dst[first:], func(a, b Island) int {
		return cmp.Or(cmp.Compare(b.Bodies, a.Bodies), cmp.Compare(body.ID(a.Keeper).Slot(), body.ID(b.Keeper).Slot()))
	})
	return dst, nil
}

// island describes an island, or returns the zero value for one that is unused or asleep.
func (w *World) island(number int32) (island Island) {
	s := w.runner.state
	var worst unrest
	for slot := range s.Islands.Bodies(number) {
		if s.Bodies.Slots[slot].Kind != body.Awake {
			return Island{}
		}
		u := unrestOf(s, slot)
		if island.Bodies == 0 || u.exceeds(&worst) {
			worst = u
		}
		island.Bodies++
		if u.reason != AwakeResting || u.restTime < s.Settings.SleepTime {
			island.Restless++
		}
	}
	island.Keeper, island.Kinematic, island.Reason = BodyID(worst.id), BodyID(worst.carrier), worst.reason
	island.Speed, island.Spin, island.RestTime = worst.speed, worst.spin, worst.restTime
	if !s.Settings.Sleep {
		island.Reason, island.Kinematic = AwakeAlways, 0
	}
	return island
}

// unrest is how far an awake body is from sleep.
type unrest struct {
	id, carrier           body.ID
	serial                uint32
	reason                AwakeReason
	speed, spin, restTime float32
	// excess is its motion as a multiple of the most that counts as rest.
	excess float32
}

func unrestOf(s *sim.State, slot int32) unrest {
	c, row := s.Bodies.At(slot)
	at, v, settings := &s.Bodies.Slots[slot], &c.Velocity[row], &s.Settings
	u := unrest{
		id: at.ID, carrier: carrierOf(s, slot), serial: at.Serial,
		speed: v.Linear.Length(), spin: v.Angular.Length(), restTime: v.RestTime,
	}
	const least = 1e-9 // a threshold may be zero
	speed := u.speed / max(settings.SleepSpeed, least)
	spin := u.spin * max(1/max(settings.SleepSpin, least), c.Pose[row].Reach/max(settings.SleepSpeed, least))
	u.excess = max(speed, spin)
	switch {
	case u.carrier != 0:
		u.reason = AwakeCarried
	case speed >= 1 && speed >= spin:
		u.reason = AwakeMoving
	case spin >= 1:
		u.reason = AwakeSpinning
	case u.restTime == 0 && settings.SleepTime > 0:
		u.reason = AwakePushed
	}
	return u
}

// exceeds ranks a kinematic body's touch first, since it is the cause of whatever motion it makes.
func (u *unrest) exceeds(other *unrest) bool {
	carried, otherCarried := u.carrier != 0, other.carrier != 0
	if carried != otherCarried {
		return carried
	}
	return cmp.Or(cmp.Compare(other.restTime, u.restTime), cmp.Compare(u.excess, other.excess), cmp.Compare(other.serial, u.serial)) > 0
}

// carrierOf returns the oldest moving kinematic body that a body touches or is joined to, or zero.
func carrierOf(s *sim.State, slot int32) body.ID {
	if len(s.Bodies.Of[body.Kinematic].Identity) == 0 {
		return 0
	}
	var oldest body.Slot
	consider := func(other int32) {
		if at := s.Bodies.Slots[other]; at.Kind == body.Kinematic && at.Moving && (oldest.ID == 0 || at.Serial < oldest.Serial) {
			oldest = at
		}
	}
	for number := range s.Pairs.Of.At(slot).Edges {
		if pair := &s.Pairs.All[number]; pair.Count > 0 {
			consider(pair.Other(slot))
		}
	}
	for number := range s.Links.Of.At(slot).Edges {
		if l := &s.Links.All[number]; l.Holds && l.A != body.World {
			consider(l.Other(slot))
		}
	}
	return oldest.ID
}
