package game

import (
	"time"

	"github.com/archipelago-physics/archipelago/geom"
)

// Tour is a script that plays the whole level, through the same Input as a player.
type Tour struct {
	game  *Game
	legs  []leg
	began time.Duration // of the first of the legs
}

// leg gives a frame's input, and reports whether it is its last.
type leg func() (Input, bool)

// NewTour begins a tour of a new game.
func NewTour(g *Game) *Tour {
	t := &Tour{game: g}
	liftTop := func() float32 { return g.Physics.Transform(g.Lift).Position.Y + LiftHalf.Y }
	use := t.press(Input{Use: true})
	t.legs = []leg{
		t.walkTo(0, -3), t.wait(0.4), use, t.wait(0.4), t.walkTo(-1, -1.8), t.walkTo(-2, -0.6), t.press(Input{Throw: true}), t.wait(1),
		t.walkTo(0, LiftZ-2), t.until(func() bool { return liftTop() > 0.2 }), t.until(func() bool { return liftTop() < 0.1 }),
		t.walkTo(0, LiftZ), t.until(func() bool { return liftTop() > TowerHeight-0.05 }),
		t.walkTo(0, BridgeFrom), t.walkTo(0, BridgeTo), t.walkTo(0, 41), t.walkTo(3, 42.5), use, t.wait(0.5),
		t.driveTo(5, 72, 11), t.stop, t.wait(1), use, t.wait(1),
	}
	return t
}

// Over reports whether the tour has ended.
func (t *Tour) Over() bool { return len(t.legs) == 0 }

// Input returns that of the next frame.
func (t *Tour) Input() Input {
	if t.Over() {
		return Input{}
	}
	in, last := t.legs[0]()
	if last {
		t.legs, t.began = t.legs[1:], t.game.Time
	}
	return in
}

// Frame plays one frame as fast as it can. It waits for the physics thread, which has no drawing to keep up with.
func (t *Tour) Frame(frame time.Duration) error {
	if err := t.game.Physics.Wait(); err != nil {
		return err
	}
	return t.game.Update(frame, t.Input())
}

func (t *Tour) press(in Input) leg { return func() (Input, bool) { return in, true } }

func (t *Tour) until(done func() bool) leg { return func() (Input, bool) { return Input{}, done() } }

func (t *Tour) wait(seconds float64) leg {
	return t.until(func() bool { return (t.game.Time - t.began).Seconds() > seconds })
}

func (t *Tour) walkTo(x, z float32) leg {
	return func() (Input, bool) {
		at := t.game.Physics.Transform(t.game.Avatar()).Position
		way := geom.V(x-at.X, 0, z-at.Z)
		return Input{Move: way.Normalize()}, way.Length() < 0.4
	}
}

func (t *Tour) driveTo(x, z, speed float32) leg {
	return func() (Input, bool) {
		way := geom.Pose(t.game.Physics.Transform(t.game.Car)).Unapply(geom.V(x, 0.7, z))
		state, _ := t.game.Physics.Vehicle(t.game.Car)
		clamp := func(x float32) float32 { return max(-1, min(x, 1)) }
		return Input{Throttle: clamp(speed - state.Speed), Steer: clamp(2 * geom.Atan2(way.X, way.Z))}, way.Length() < 3
	}
}

func (t *Tour) stop() (Input, bool) {
	state, _ := t.game.Physics.Vehicle(t.game.Car)
	return Input{Throttle: -1, Handbrake: true}, state.Speed < 0.5
}
