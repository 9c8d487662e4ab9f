package engine_test

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// yard is a world with a floor whose top is at y = 0, and metre cubes of 1000 kg.
type yard struct {
	*engine.World
	tb    testing.TB
	cube  components.ShapeID
	floor engine.BodyID
}

func newYard(tb testing.TB, config engine.Config) *yard {
	config.Workers = max(config.Workers, 1)
	y := &yard{World: sure(engine.New(config)), tb: tb}
	tb.Cleanup(func() { _ = y.Close() })
	y.cube = sure(y.AddShape(sure(shape.Box(geom.V(0.5, 0.5, 0.5)))))
	slab := components.Collider{Shape: sure(y.AddShape(sure(shape.Box(geom.V(50, 0.5, 50)))))}
	y.floor = sure(y.Spawn(engine.Body{Transform: at(0, -0.5, 0), RigidBody: components.RigidBody{Type: components.Static}, Collider: slab}))
	return y
}

func bothWays(t *testing.T, config engine.Config, test func(t *testing.T, y *yard)) {
	for _, name := range []string{"inline", "threaded"} {
		config.Threaded = name == "threaded"
		t.Run(name, func(t *testing.T) { test(t, newYard(t, config)) })
	}
}

func at(x, y, z float32) components.Transform {
	return components.Transform{Position: geom.V(x, y, z), Rotation: geom.Identity()}
}

func (y *yard) ok(err error) {
	if err != nil {
		y.tb.Helper()
		y.tb.Fatal(err)
	}
}

func (y *yard) crate(x, height, z float32) engine.BodyID {
	return sure(y.Spawn(engine.Body{Transform: at(x, height, z), Collider: components.Collider{Shape: y.cube}}))
}

func (y *yard) body(id engine.BodyID) engine.Body {
	b, ok := y.Body(id)
	if !ok {
		y.tb.Helper()
		y.tb.Fatalf("%#x is no body", id)
	}
	return b
}

func (y *yard) run(steps int) (events []engine.Event) {
	for range steps {
		y.ok(y.Step())
		events = append(events, y.Events()...)
	}
	return events
}

func TestTagsComeBackInHitsEventsSnapshotsAndSaves(t *testing.T) {
	bothWays(t, engine.Config{}, func(t *testing.T, y *yard) {
		crate := y.crate(0, 0.6, 0)
		rope := sure(y.Join(0, y.crate(5, 5, 0), geom.V(5, 6, 0), geom.V(1, 0, 0), components.JointDef{Type: components.Ball, BreakForce: 1}))
		y.ok(errors.Join(y.SetTag(y.floor, 1), y.SetTag(crate, 2), y.SetJointTag(rope, 3)))
		var before engine.Snapshot
		var file bytes.Buffer
		y.ok(errors.Join(y.Snapshot(&before), y.Save(&file)))

		check := func(y *yard) {
			t.Helper()
			if !slices.Equal(y.AppendJoints(nil), []engine.JointID{rope}) || y.JointTag(rope) != 3 || len(y.AppendBodies(nil)) != 3 {
				t.Errorf("joints %v and bodies %v", y.AppendJoints(nil), y.AppendBodies(nil))
			}
			if hit := sure(y.Raycast(engine.Ray{Origin: geom.V(0, 3, 0), Direction: geom.V(0, -1, 0), Length: 9}, engine.Filter{})); hit.Body != crate || hit.Tag != 2 {
				t.Errorf("the ray hits %+v", hit)
			}
			events := y.run(20)
			broke := slices.ContainsFunc(events, func(e engine.Event) bool { return e.Kind == engine.JointBroke && e.Joint == rope && e.JointTag == 3 })
			began := slices.ContainsFunc(events, func(e engine.Event) bool {
				other, _ := e.Other(crate)
				return e.Kind == engine.Begin && other == y.floor && e.TagA+e.TagB == 3
			})
			if _, held := y.Joint(rope); !broke || !began || held {
				t.Errorf("the joint holds: %v; events %+v", held, events)
			}
		}
		check(y)
		y.ok(errors.Join(y.SetTag(y.floor, 7), y.Remove(crate), y.Step(), y.Restore(&before)))
		check(y)
		loaded := newYard(t, engine.Config{})
		loaded.ok(loaded.Load(&file))
		check(loaded)
	})
}

func TestCallsNameWhatIsMissing(t *testing.T) {
	y := newYard(t, engine.Config{})
	gone, crate := y.crate(0, 1, 0), y.crate(3, 1, 0)
	y.ok(y.Remove(gone))
	_, joinErr := y.IgnorePair(gone, crate)
	for want, errs := range map[error][]error{
		engine.ErrNoBody:      {y.Remove(gone), y.AddForce(gone, geom.Vec3{}), y.Teleport(0, at(0, 0, 0)), y.SetTag(1<<40, 1), y.Write(gone, engine.Body{}), joinErr},
		engine.ErrNoJoint:     {y.RemoveJoint(1 << 32), y.SetJoint(0, 0, crate, components.JointDef{}), y.SetJointTag(5, 1)},
		engine.ErrNoCharacter: {y.Walk(crate, geom.Vec3{}), y.Jump(crate, 1), y.RemoveCharacter(crate)},
	} {
		for i, err := range errs {
			if !errors.Is(err, want) {
				t.Errorf("call %d gave %v, want %v", i, err, want)
			}
		}
	}
}

func TestWriteSendsOnlyWhatDiffers(t *testing.T) {
	y := newYard(t, engine.Config{})
	crate := y.crate(0, 0.5, 0)
	for range 60 {
		y.ok(errors.Join(y.Write(crate, y.body(crate)), y.Step()))
	}
	if !y.Asleep(crate) {
		t.Error("writing back what was read keeps the crate awake")
	}
	b := y.body(crate)
	b.Transform.Position.X, b.RigidBody.Mass = 9, -1
	if err := y.Write(crate, b); err == nil || !strings.Contains(err.Error(), "RigidBody.Mass") {
		t.Errorf("got %v, want an error about the mass", err)
	}
	if y.run(1); y.Asleep(crate) || geom.Abs(y.body(crate).Transform.Position.X-9) > 1e-3 {
		t.Errorf("the good part did not take effect: %+v", y.body(crate))
	}
}

func TestACharacterWalksByID(t *testing.T) {
	y := newYard(t, engine.Config{})
	capsule := components.Collider{Shape: sure(y.AddShape(sure(shape.Capsule(0.3, 0.6))))}
	id := sure(y.SpawnCharacter(at(0, 1, 0), capsule, components.Character{}))
	y.ok(y.Walk(id, geom.V(2, 0, 0)))
	if y.run(60); geom.Abs(y.body(id).Transform.Position.X-2) > 0.01 || y.Ground(id).Body != y.floor {
		t.Errorf("it is at %v, on %+v", y.body(id).Transform, y.Ground(id))
	}
	y.ok(y.RemoveCharacter(id))
	if y.run(30); geom.Abs(y.body(id).Transform.Position.X-2) > 0.01 || y.Ground(id).Found {
		t.Errorf("as an ordinary body it went on to %v", y.body(id).Transform)
	}
}

func TestUpdateWithNoTimeTakesNoStep(t *testing.T) {
	bothWays(t, engine.Config{}, func(t *testing.T, y *yard) {
		y.crate(0, 0.5, 0)
		if len(y.run(1)) == 0 {
			t.Fatal("the step raised no event")
		}
		if y.ok(errors.Join(y.Update(0), y.Wait())); y.Steps() != 1 || len(y.Events()) > 0 {
			t.Errorf("%d steps, and events %v", y.Steps(), y.Events())
		}
	})
}

func TestATargetIsSpreadOverAFrame(t *testing.T) {
	for _, steps := range []int{2, 3} {
		bothWays(t, engine.Config{}, func(t *testing.T, y *yard) {
			lift, crate := y.crate(0, 1, 0), y.crate(0, 2, 0)
			y.ok(y.SetRigidBody(lift, components.RigidBody{Type: components.Kinematic}))
			y.run(10)
			frame, move := time.Duration(steps)*y.StepTime(), y.MoveKinematic
			for i := 1; i <= 40; i++ {
				if i == 20 {
					move = y.Commands(0).MoveKinematic
				}
				target := at(0, 1+3*float32(i*steps)/60, 0)
				y.ok(errors.Join(move(lift, target), y.Update(frame), y.Wait()))
				l, gap := y.body(lift), y.body(crate).Transform.Position.Y-target.Position.Y-1
				if geom.Abs(l.Transform.Position.Y-target.Position.Y) > 1e-4 || geom.Abs(l.Velocity.Linear.Y-3) > 0.01 || gap > 0.03 {
					t.Fatalf("frame %d: the lift is %+v, and the crate %v m above it", i, l, gap)
				}
			}
			if y.run(1); y.body(lift).Velocity != (components.Velocity{}) {
				t.Errorf("the lift goes on at %v", y.body(lift).Velocity)
			}
		})
	}
}

func TestAHooksCallsWorkOrFail(t *testing.T) {
	for _, threaded := range []bool{false, true} {
		var y *yard
		var s engine.Snapshot
		var harmless, harmful []error
		y = newYard(t, engine.Config{Threaded: threaded, Hook: func(*engine.Tick) {
			_, hashErr := y.Hash()
			_, touchErr := y.AppendTouches(nil, y.floor)
			harmless = []error{hashErr, touchErr, y.Wait(), y.Wake(y.floor)}
			harmful = []error{y.Step(), y.Update(time.Second), y.Snapshot(&s), y.Restore(&s), y.Save(&bytes.Buffer{}), y.ShiftOrigin(geom.Vec3{}), y.Close()}
		}})
		y.ok(y.Snapshot(&s))
		y.run(2)
		for i, err := range append(harmless, harmful...) {
			if want := threaded || i >= len(harmless); want != (err != nil) || want && !strings.Contains(err.Error(), "hook") {
				t.Errorf("threaded %v: call %d gave %v", threaded, i, err)
			}
		}
	}
}

func TestTheOwnerIsNotTakenForTheHook(t *testing.T) {
	entered, release := make(chan struct{}), make(chan struct{})
	y := newYard(t, engine.Config{Threaded: true, Hook: func(*engine.Tick) { close(entered); <-release }})
	y.ok(y.Update(y.StepTime()))
	<-entered
	err := errors.Join(y.Wake(y.floor), y.Update(0))
	close(release)
	y.ok(err)
}

func TestADroppedWorldEndsItsGoroutines(t *testing.T) {
	before := runtime.NumGoroutine()
	func() {
		var w *engine.World
		w = sure(engine.New(engine.Config{Workers: 4, Threaded: true, Hook: func(*engine.Tick) { w.Shape(0) }}))
		if err := w.Step(); err != nil || runtime.NumGoroutine() < before+4 {
			t.Fatalf("got %v, with %d goroutines after %d", err, runtime.NumGoroutine(), before)
		}
	}()
	for tries := 0; runtime.NumGoroutine() > before; tries++ {
		if runtime.GC(); tries == 1000 {
			t.Fatalf("%d goroutines are left of %d", runtime.NumGoroutine(), before)
		}
		time.Sleep(time.Millisecond)
	}
}

// An editor drags, spawns and removes in a paused world. Its twin gets the same calls with no update between.
func TestEditsToAPausedWorldDoNotPileUp(t *testing.T) {
	bothWays(t, engine.Config{}, func(t *testing.T, y *yard) {
		twin := newYard(t, engine.Config{})
		var recording bytes.Buffer
		y.ok(y.Record(&recording))
		most := 0
		for _, w := range []*yard{y, twin} {
			var crates []engine.BodyID
			for i := range 400 {
				crates = append(crates, w.crate(float32(i%20*2-20), 0.5, float32(i/20*2-20)))
			}
			w.run(40)
			w.SetPaused(w == y)
			for frame := range 100 {
				for i, id := range crates[:300] {
					w.ok(w.Teleport(id, at(float32(i%20*2-20), 0.5+float32(frame%7), float32(i/20*2-20))))
				}
				w.ok(w.Remove(crates[399-frame]))
				if w.crate(30, float32(2*frame), 0); w == y {
					w.ok(w.Update(time.Second))
					most = max(most, len(engine.Records(y.World).Pending.Commands))
				}
			}
			w.run(10)
		}
		if got, want := sure(y.Hash()), sure(twin.Hash()); got != want || most > 4500 {
			t.Errorf("hash %x, want %x; %d commands waited", got, want, most)
		}
		y.ok(y.StopRecording())
		if report := sure(engine.Replay(context.Background(), &recording, engine.Config{})); report.Steps != 50 || report.Difference != nil {
			t.Errorf("the replay gave %+v", report)
		}
	})
}

func TestQueuedEditsToAPausedWorldDoNotPileUp(t *testing.T) {
	y := newYard(t, engine.Config{})
	crate := y.crate(0, 0.5, 0)
	y.SetPaused(true)
	for frame := range 30 {
		for range 1000 {
			y.ok(y.Commands(1).Teleport(crate, at(float32(frame), 5, 0)))
		}
		if y.ok(y.Update(time.Second)); engine.Records(y.World).Queue.Edits() > 4096 {
			t.Fatalf("frame %d: %d commands wait", frame, engine.Records(y.World).Queue.Edits())
		}
	}
	if y.run(1); y.body(crate).Transform.Position.X != 29 {
		t.Errorf("the crate is at %v", y.body(crate).Transform)
	}
}

func TestAChangeOfShapeKeepsTheMotionOfWhatRemains(t *testing.T) {
	for _, how := range []string{"call", "write", "queue"} {
		bothWays(t, engine.Config{NoGravity: true}, func(t *testing.T, y *yard) {
			box := y.Shape(y.cube)
			children := []shape.Child{{Shape: box, Position: geom.V(1, 0, 0)}, {Shape: box, Position: geom.V(-1, 0, 0)}}
			both, one := sure(y.AddShape(sure(shape.Compound(children)))), components.Collider{Shape: sure(y.AddShape(sure(shape.Compound(children[:1]))))}
			b := engine.Body{Transform: at(0, 9, 0), Velocity: components.Velocity{Angular: geom.V(0, 0, 2)}, Collider: components.Collider{Shape: both}}
			id := sure(y.Spawn(b))
			want := func() {
				t.Helper()
				if v := y.body(id).Velocity; v.Linear.Sub(geom.V(0, 2, 0)).Length() > 1e-4 || geom.Abs(v.Angular.Z-2) > 1e-3 {
					t.Errorf("by %s: the velocity is %v", how, v)
				}
			}
			switch b.Collider = one; how {
			case "call":
				y.ok(y.SetCollider(id, one))
				want()
			case "write":
				y.ok(y.Write(id, b))
				want()
			default:
				y.ok(y.Commands(0).SetProperties(id, b.RigidBody, one))
			}
			y.run(1)
			want()
		})
	}
}
