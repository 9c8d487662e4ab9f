package game

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func start(t *testing.T) *Game {
	g, err := New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { succeed(t, g.Close()) })
	return g
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// play holds an input for some frames at 60 Hz.
func play(t *testing.T, g *Game, frames int, in Input) {
	t.Helper()
	for range frames {
		succeed(t, g.Update(time.Second/60, in))
		succeed(t, g.Physics.Wait())
	}
}

func (g *Game) position() geom.Vec3 { return g.Physics.Transform(g.Avatar()).Position }

// displaced counts the things of a kind that began between two values of Z and are over 1 m from there.
func (g *Game) displaced(kind Kind, from, to float32) (n int) {
	for e, thing := range g.Things {
		if home := thing.Home.Position; thing.Kind == kind && home.Z > from && home.Z < to && g.Physics.Transform(e).Position.Sub(home).Length() > 1 {
			n++
		}
	}
	return n
}

// billow returns how far the curtain reaches out of the gate.
func (g *Game) billow() (most float32) {
	for _, half := range g.Curtains {
		for _, v := range g.Physics.AppendSoftVertices(nil, half) {
			most = max(most, geom.Abs(v.Position.Z-GateZ))
		}
	}
	return most
}

func TestTheTourReachesEveryGoal(t *testing.T) {
	for _, hz := range []time.Duration{30, 60, 144} {
		t.Run(fmt.Sprint(int(hz), " frames a second"), func(t *testing.T) {
			g := start(t)
			var onPlanks time.Duration
			var dip, sway, flight, parted float32
			reached := 0
			for tour := NewTour(g); !tour.Over(); {
				succeed(t, tour.Frame(time.Second/hz))
				if g.Time > time.Minute || g.position().Y < 0 {
					t.Fatalf("after %v the player is at %v, with %d legs to go", g.Time, g.position(), len(tour.legs))
				}
				for ; reached < len(Goals) && g.Done[reached]; reached++ {
					t.Logf("%4.1f s: %s", g.Time.Seconds(), Goals[reached])
				}
				if reached+1 < len(Goals) && g.Done[reached+1] {
					t.Fatalf("%q is done before %q", Goals[reached+1], Goals[reached])
				}
				parted = max(parted, g.billow())
				if g.Player.Driving {
					flight = max(flight, g.position().Y)
				} else if plank := g.Physics.Ground(g.Player.Entity).Entity; g.is(plank, Plank) {
					moved := g.Physics.Transform(plank).Position.Sub(g.things.Get(plank).Home.Position)
					onPlanks, dip, sway = onPlanks+time.Second/hz, max(dip, -moved.Y), max(sway, geom.Abs(moved.X))
				}
			}
			t.Logf("the bridge gave %.2f m and the curtain %.2f m; the car flew %.2f m high", dip, parted, flight)
			if reached != len(Goals) || g.Player.Driving || !g.NearCar() {
				t.Errorf("the tour ends at %v, driving %v, with the goals %v", g.position(), g.Player.Driving, g.Done)
			}
			if onPlanks < 2*time.Second || dip < 0.02 || dip > 0.5 || sway > 0.3 {
				t.Errorf("the player was on the bridge for %v, and it gave %v m down and %v m sideways", onPlanks, dip, sway)
			}
			if parted < 0.6 || g.billow() > 0.4 {
				t.Errorf("the curtain gave way by %v m, and now hangs %v m out", parted, g.billow())
			}
			if thrown, rammed := g.displaced(Crate, 0, 5), g.displaced(Crate, 60, 80); thrown < 1 || rammed < 5 || flight < 1.6 {
				t.Errorf("the throw felled %d crates and the car %d, after a jump to %v m", thrown, rammed, flight)
			}
			play(t, g, 1, Input{Reset: true})
			play(t, g, 60, Input{})
			if n := g.displaced(Crate, -10, 80) + g.displaced(Car, 0, 80); n > 0 {
				t.Errorf("%d things are still astray after a reset", n)
			}
		})
	}
}

func TestLeftAloneTheCupHoldsItsBallsAndNoGoalIsReached(t *testing.T) {
	g := start(t)
	play(t, g, 400, Input{})
	for e, thing := range g.Things {
		if at := g.Physics.Transform(e).Position; thing.Kind == Ball && (at.Y < 0.35 || geom.V(at.X-4.5, 0, at.Z-0.5).Length() > 0.9) {
			t.Errorf("a ball is at %v", at)
		}
	}
	if n := g.displaced(Crate, -10, 80); n > 0 || g.Done != [len(Goals)]bool{} {
		t.Errorf("%d crates have strayed, and the goals are %v", n, g.Done)
	}
}

func TestTheSeaReturnsThePlayer(t *testing.T) {
	g := start(t)
	wade := func(in Input) {
		t.Helper()
		for frames, before := 0, g.Avatar(); g.Avatar() == before; frames++ {
			if play(t, g, 1, in); frames > 1200 {
				t.Fatalf("the player is still at %v", g.position())
			}
		}
		if play(t, g, 10, Input{}); g.position().Sub(g.Player.checkpoint).Length() > 1 || !g.Player.Held.IsZero() {
			t.Errorf("the player is at %v, holding %v", g.position(), g.Player.Held)
		}
	}
	play(t, g, 25, Input{Move: forward})
	if play(t, g, 1, Input{Use: true}); g.Player.Held.IsZero() {
		t.Fatal("no crate was picked up")
	}
	wade(Input{Move: geom.V(-1, 0, 0)})

	succeed(t, g.Physics.Teleport(g.Player.Entity, components.Transform{Position: geom.V(3, 0.9, 44)}))
	if play(t, g, 1, Input{Use: true}); !g.Player.Driving {
		t.Fatal("the player is not in the car")
	}
	wade(Input{Throttle: -1})
	if g.displaced(Car, 0, 80) > 0 {
		t.Errorf("the car is at %v", g.Physics.Transform(g.Car).Position)
	}
}

func TestAnUpturnedCarIsRighted(t *testing.T) {
	g := start(t)
	succeed(t, g.Physics.Teleport(g.Player.Entity, components.Transform{Position: geom.V(3, 0.9, 44)}))
	play(t, g, 1, Input{Use: true})
	succeed(t, g.Physics.Teleport(g.Car, components.Transform{Position: geom.V(-5, 1.5, 50), Rotation: geom.AxisAngle(forward, 3)}))
	succeed(t, g.Physics.SetLinearVelocity(g.Car, forward))
	play(t, g, 300, Input{})
	if top := g.Physics.Transform(g.Car).Rotation.Rotate(up); top.Y < 0.99 || !g.Player.Driving {
		t.Errorf("the car's top points along %v, and driving is %v", top, g.Player.Driving)
	}
}

// An error ends the game, so no order of keys may cause one, however far the physics thread lags.
func TestAnyKeysAreSafe(t *testing.T) {
	g, random := start(t), rand.New(rand.NewPCG(1, 2))
	places := []geom.Vec3{{Y: 1, Z: -5.5}, {X: 3, Y: 1, Z: 43}, {Y: 5, Z: 20}, {Y: 5, Z: GateZ - 1}, {X: 3, Y: 1}}
	var in Input
	for frame := range 3000 {
		if frame%30 == 0 {
			in.Throttle, in.Steer = 2*random.Float32()-1, 2*random.Float32()-1
			in.Move = geom.V(in.Steer, 0, in.Throttle).Normalize()
		}
		if frame%100 == 0 && !g.Player.Driving {
			succeed(t, g.Physics.Teleport(g.Player.Entity, components.Transform{Position: places[frame/100%len(places)]}))
		}
		in.Jump, in.Use, in.Throw, in.Reset = random.IntN(20) == 0, random.IntN(8) == 0, random.IntN(20) == 0, random.IntN(300) == 0
		succeed(t, g.Update(time.Duration(random.IntN(30))*time.Millisecond, in))
		if random.IntN(3) == 0 {
			succeed(t, g.Physics.Wait())
		}
		if at := g.position(); !(at.Length() < 150) {
			t.Fatalf("in frame %d the player is at %v", frame, at)
		}
	}
}

func TestInterpolationIsSmoothBetweenSteps(t *testing.T) {
	g := start(t)
	play(t, g, 60, Input{Move: geom.V(1, 0, 0)})
	var last geom.Vec3
	for i := range 40 {
		succeed(t, g.Physics.Wait())
		succeed(t, g.Update(time.Second/144, Input{Move: geom.V(1, 0, 0)}))
		at := g.Physics.Interpolated(g.Player.Entity).Position
		if speed := 144 * (at.X - last.X); i > 3 && geom.Abs(speed-walkSpeed) > 0.1 {
			t.Errorf("in frame %d the player seems to move at %v m/s", i, speed)
		}
		last = at
	}
}

func TestTheRulesImportNothingThatDraws(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	succeed(t, err)
	for path := range strings.Lines(string(out)) {
		if strings.Contains(path, "ebiten") || strings.Contains(path, "/render") {
			t.Errorf("package game imports %s", path)
		}
	}
}
