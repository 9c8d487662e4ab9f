package engine_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/simd"
)

func idsOf(poses []engine.Pose) (ids []engine.BodyID) {
	for _, p := range poses {
		ids = append(ids, p.Body)
	}
	slices.Sort(ids)
	return ids
}

func TestMovedHasWhatMovedAndNothingElse(t *testing.T) {
	bothWays(t, engine.Config{}, func(t *testing.T, y *yard) {
		y.crate(0, 0.5, 0)
		y.run(60)
		want := func(ids ...engine.BodyID) {
			t.Helper()
			moved := y.AppendMoved(nil)
			if !slices.Equal(idsOf(moved), ids) || slices.ContainsFunc(moved, func(p engine.Pose) bool { return p.Transform != y.body(p.Body).Transform }) {
				t.Errorf("moved: %+v, want %x", moved, ids)
			}
		}
		want()
		falling, doomed := y.crate(5, 50, 0), y.crate(8, 50, 0)
		y.ok(errors.Join(y.Commands(0).Teleport(y.floor, at(0.1, -0.5, 0)), y.Commands(0).Remove(y.AppendBodies(nil)[1])))
		y.run(1)
		want(y.floor, falling, doomed)
		y.ok(errors.Join(y.Update(3*y.StepTime()), y.Wait(), y.Remove(doomed)))
		if y.Steps() == 64 && len(y.AppendMoved(nil)) == 0 {
			y.ok(y.Update(0)) // what Wait takes in comes with the next update
		}
		want(falling)
		y.ok(y.Update(0))
		want()
	})
}

// tumbling is a yard of n crates in the air, halfway between two steps.
func tumbling(tb testing.TB, n int, backend simd.Backend) (*yard, []engine.BodyID) {
	y, ids := newYard(tb, engine.Config{NoGravity: true, Backend: backend}), []engine.BodyID{}
	for i := range n {
		ids = append(ids, y.crate(float32(i%100*4), 5, float32(i/100*4)))
		y.ok(y.SetVelocity(ids[i], components.Velocity{Linear: geom.V(0, float32(1+i%5), 0), Angular: geom.V(float32(i%300), -1, 2)}))
	}
	y.ok(y.Update(y.StepTime() * 37 / 10))
	return y, ids
}

func TestAllPosesAreInterpolatedAsEachIs(t *testing.T) {
	for _, backend := range []simd.Backend{0, simd.Portable} {
		y, ids := tumbling(t, 600, backend)
		y.ok(errors.Join(y.Teleport(ids[3], at(0, 99, 0)), y.Update(y.StepTime()/10)))
		poses := y.AppendInterpolated([]engine.Pose{{}})[1:]
		if !slices.Equal(idsOf(poses), ids) {
			t.Fatalf("%d poses for %d bodies", len(poses), len(ids))
		}
		for _, p := range poses {
			if p.Transform != y.Interpolated(p.Body) || (p.Transform == y.body(p.Body).Transform) != (p.Body == ids[3]) {
				t.Fatalf("got %+v, want %v", p, y.Interpolated(p.Body))
			}
		}
	}
}

func TestLoadsAreSummed(t *testing.T) {
	y, ids := tumbling(t, 50, 0)
	twin, _ := tumbling(t, 50, 0)
	wind, lift := make([]engine.Load, 50), make([]engine.Load, 50)
	for i, id := range ids {
		wind[i], lift[i] = engine.Load{Force: geom.V(float32(i), 0, 3), Torque: geom.V(0, 7, 0)}, engine.Load{Force: geom.V(0.1, 900, 0)}
		twin.ok(errors.Join(twin.AddForce(id, wind[i].Force), twin.AddTorque(id, wind[i].Torque), twin.AddForce(id, lift[i].Force)))
	}
	bad := slices.Clone(lift)
	bad[49].Torque.X = float32(math.NaN())
	for want, err := range map[string]error{
		"torque": y.AddLoads(ids, wind, bad), "49 loads for 50": y.AddLoads(ids, wind[1:]), "no such body": y.AddLoads([]engine.BodyID{ids[0], 0}, wind[:2]),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
	y.ok(errors.Join(y.AddLoads(nil), y.AddLoads(nil, nil), y.AddLoads(ids, wind, lift), y.Step(), twin.Step()))
	if got, want := sure(y.Hash()), sure(twin.Hash()); got != want {
		t.Errorf("hash %x, want %x", got, want)
	}
}

func TestExtremesAreThoseOfTheAwakeBodies(t *testing.T) {
	y, ids := tumbling(t, 300, 0)
	var want engine.Extremes
	for _, id := range ids {
		b := y.body(id)
		want = engine.Extremes{
			Position: want.Position.Max(b.Transform.Position.Abs()),
			Linear:   want.Linear.Max(b.Velocity.Linear.Abs()), Angular: want.Angular.Max(b.Velocity.Angular.Abs()),
		}
	}
	if got := sure(y.Extremes()); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAWarmFrameDoesNotAllocate(t *testing.T) {
	y, ids := tumbling(t, 20, 0)
	var poses []engine.Pose
	loads := make([]engine.Load, len(ids))
	frame := func() {
		y.ok(y.AddLoads(ids, loads))
		y.ok(y.Commands(1).Wake(ids[0]))
		y.ok(y.Update(y.StepTime()))
		poses = y.AppendInterpolated(y.AppendMoved(poses[:0]))
		y.Events()
		sure(y.Extremes())
	}
	for range 5 {
		frame()
	}
	if allocations := testing.AllocsPerRun(20, frame); allocations != 0 || len(poses) != 2*len(ids) {
		t.Errorf("%v allocations, for %d poses", allocations, len(poses))
	}
}

// BenchmarkColumns compares each pass over whole columns, with vek and without, with a call for each body.
func BenchmarkColumns(b *testing.B) {
	const n = 10000
	for name, backend := range map[string]simd.Backend{"native": 0, "portable": simd.Portable} {
		y, ids := tumbling(b, n, backend)
		var poses []engine.Pose
		loads := slices.Repeat([]engine.Load{{Force: geom.V(1, 2, 3), Torque: geom.V(1, 2, 3)}}, n)
		pending := &engine.Records(y.World).Pending
		run := func(pass string, once func()) {
			b.Run(pass+"/"+name, func(b *testing.B) {
				for b.Loop() {
					once()
					pending.Reset()
				}
			})
		}
		run("interpolate", func() { poses = y.AppendInterpolated(poses[:0]) })
		run("interpolateEach", func() {
			poses = y.AppendMoved(poses[:0])
			for i := range poses {
				poses[i].Transform = y.Interpolated(poses[i].Body)
			}
		})
		run("loads", func() { y.ok(y.AddLoads(ids, loads, loads, loads)) })
		run("loadsEach", func() {
			for i := range 3 * n {
				y.ok(errors.Join(y.AddForce(ids[i%n], loads[i%n].Force), y.AddTorque(ids[i%n], loads[i%n].Torque)))
			}
		})
		run("extremes", func() { sure(y.Extremes()) })
	}
}
