package systems

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// crowdedRig has 1,000 bodies that each overlap 26 others, far more than rows are reserved for.
func crowdedRig(t *testing.T, workers int, reserve bool) *rig {
	r := newRig(t, workers)
	ball := r.body(solid.NewSphere(0.9))
	kinds := []sim.Body{ball, ball, r.body(solid.NewCylinder(0.8, 0.8)),
		r.body(solid.NewCompound([]solid.Child{{Shape: r.Catalog.Shape(ball.Collider.Shape), Rotation: geom.Identity()}}))}
	for i := range 1000 {
		r.place(kinds[i%len(kinds)], geom.V(float32(i%10), float32(i/10%10), float32(i/100)))
	}
	if reserve {
		r.Pairs.ReserveRows(1 << 16)
	}
	return r
}

func TestRunningOutOfRowsChangesNothing(t *testing.T) {
	ample, short := crowdedRig(t, 1, true), crowdedRig(t, 3, false)
	for step := range 5 {
		ample.step()
		stats := short.step()
		if reserved := likelyContacts(&short.Pairs, &short.Bodies) + 3*pairBlock; step == 0 && stats.Contacts <= reserved {
			t.Fatalf("%d contacts fit the %d rows that were reserved", stats.Contacts, reserved)
		}
		if ample.Hash() != short.Hash() {
			t.Fatalf("step %d differs", step)
		}
	}
}

func TestOnlyPairsInContactHaveRows(t *testing.T) {
	r, random := newRig(t, 2), rand.New(rand.NewPCG(1, 1))
	wall := r.body(solid.NewBox(geom.V(5, 5, 5)))
	wall.RigidBody.Type = components.Static
	for _, axis := range []geom.Vec3{{X: 9}, {Y: 9}, {Z: 9}} {
		r.place(wall, axis)
		r.place(wall, axis.Neg())
	}
	ball := r.body(solid.NewSphere(0.4))
	for i := range 343 {
		ball.Velocity.Linear = scatter(random, 5)
		r.place(ball, geom.V(float32(i%7-3), float32(i/7%7-3), float32(i/49-3)))
	}
	most := 0
	for range 200 {
		stats, owners := r.step(), map[int32]bool{}
		for i := range r.Pairs.All {
			p := &r.Pairs.All[i]
			if p.Room() != int(p.Count) || p.Count > 0 && owners[p.First] {
				t.Fatalf("pair %+v has the wrong room, or shares it", *p)
			}
			owners[p.First] = owners[p.First] || p.Count > 0
		}
		most = max(most, stats.Contacts)
	}
	// The rows that a step frees are lent in the next.
	if rows := len(r.Pairs.Manifolds); most < 100 || rows > 2*most {
		t.Errorf("%d rows for at most %d contacts", rows, most)
	}
}

func TestSensorsAreRightThoughSeldomSearched(t *testing.T) {
	r, random := newRig(t, 2), rand.New(rand.NewPCG(2, 2))
	turned := func() geom.Quat { return geom.AxisAngle(scatter(random, 1), 6*random.Float32()) }
	for i, zone := range []sim.Body{
		r.body(solid.NewBox(geom.V(4, 3, 5))), r.body(solid.NewSphere(4)), r.body(solid.NewCapsule(3, 2)), r.body(solid.NewCylinder(1, 1)),
	} {
		zone.RigidBody.Type, zone.Collider.Sensor, zone.Transform.Rotation = components.Static, true, turned()
		r.place(zone, geom.V(float32(i), 0, 0))
	}
	visitors := []sim.Body{r.body(solid.NewSphere(0.3)), r.body(solid.NewBox(geom.V(0.6, 0.1, 0.3))), r.body(solid.NewCone(0.3, 0.6))}
	for i := range 300 {
		b := visitors[i%len(visitors)]
		b.Collider.Layer, b.Collider.Ignore, b.Transform.Rotation = 2, 2, turned()
		b.Velocity = components.Velocity{Linear: scatter(random, 2), Angular: scatter(random, 2)}
		r.place(b, scatter(random, 5))
	}
	var oracle probe.Workspace
	var pairs, rebuilt, events int
	for step := range 150 {
		before := make([]geom.Pose, len(r.Bodies.Slots))
		for slot := range before {
			before[slot] = r.Bodies.Transform(int32(slot))
		}
		stats := r.step()
		pairs, rebuilt, events = pairs+stats.Pairs, rebuilt+stats.Rebuilt, events+len(r.result.Events)
		for i := range r.Pairs.All {
			if p := &r.Pairs.All[i]; p.Live() {
				if _, want := oracle.Overlap(r.Bodies.Shape(p.A), r.Bodies.Shape(p.B), before[p.A].Relative(before[p.B])); p.Touching != want {
					t.Fatalf("step %d: bodies %d and %d overlap: %v, want %v", step, p.A, p.B, p.Touching, want)
				}
			}
		}
	}
	if events < 500 || 3*rebuilt > pairs {
		t.Errorf("%d events, and %d of %d pairs looked at", events, rebuilt, pairs)
	}
}

func TestTheFirstSpinOrStopAllocatesNothing(t *testing.T) {
	r := newRig(t, 1)
	zone, ball := r.body(solid.NewBox(geom.V(5, 500, 5))), r.body(solid.NewSphere(0.5))
	zone.RigidBody.Type, zone.Collider.Sensor = components.Static, true
	r.place(zone, geom.V(20, 0, 0))
	visitor := ball
	visitor.RigidBody.Type, visitor.Velocity.Linear.X = components.Kinematic, 0.1
	// They come a few at a time, so that no step has had many pairs to collide.
	for i := range 200 {
		for _, x := range []float32{0, 1.005} {
			r.place(ball, geom.V(x, float32(3*i), 0))
		}
		if i < 20 {
			r.place(visitor, geom.V(20, float32(3*i), 0))
		}
		r.step()
	}
	var none sim.Batch
	var before, after runtime.MemStats
	for slot := range int32(len(r.Bodies.Slots)) {
		var v components.Velocity
		if r.Bodies.IsAwake(slot) {
			v.Angular.Z = 3
		}
		r.SetVelocity(slot, v)
	}
	runtime.ReadMemStats(&before)
	for range 3 {
		r.result.Reset()
		r.pipeline.Step(&none, &r.result)
	}
	if runtime.ReadMemStats(&after); after.Mallocs != before.Mallocs || r.result.Stats.Rebuilt < 200 {
		t.Errorf("%d allocations, with %d pairs rebuilt", after.Mallocs-before.Mallocs, r.result.Stats.Rebuilt)
	}
}
