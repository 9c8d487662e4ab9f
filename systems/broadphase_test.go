package systems

import (
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

func TestBodiesThatCannotPairAreNotCompared(t *testing.T) {
	const count = 2000
	type edit func(b *sim.Body, i int)
	kinematic := func(b *sim.Body, _ int) { b.RigidBody.Type = components.Kinematic }
	for name, edit := range map[string]edit{
		"kinematic": kinematic,
		"kinematic and static": func(b *sim.Body, i int) {
			b.RigidBody.Type = []components.BodyType{components.Kinematic, components.Static}[i%2]
		},
		"kinematic, any filter": func(b *sim.Body, i int) { kinematic(b, i); b.Collider.Ignore = uint32(2 * i) },
		"kinematic and fast":    func(b *sim.Body, i int) { kinematic(b, i); b.RigidBody.CCD, b.Velocity.Linear.X = true, 100 },
		"sensors":               func(b *sim.Body, i int) { b.RigidBody.Type, b.Collider.Sensor = components.BodyType(i%3), true },
		"debris":                func(b *sim.Body, _ int) { b.Collider.Layer, b.Collider.Ignore = 2, 2 },
		"shot": func(b *sim.Body, _ int) {
			b.Collider.Layer, b.Collider.Ignore, b.RigidBody.CCD, b.Velocity.Linear.X = 2, 2, true, 100
		},
		"ignored by the level": func(b *sim.Body, i int) {
			if b.Collider.Layer, b.Collider.Ignore, b.Velocity.Linear.X = 2, 2, 100; i%2 == 0 {
				b.RigidBody.Type = components.Static
			}
		},
	} {
		r := newRig(t, 1)
		ball := r.body(solid.NewSphere(0.5))
		for i := range count {
			b := ball
			edit(&b, i)
			r.place(b, geom.Vec3{})
		}
		ball.RigidBody.CCD, ball.Velocity.Linear.Y = true, 100
		r.place(ball, geom.V(0, 50, 0))
		r.step()
		// Now too few search to be served all at once.
		for slot := range int32(count / 2) {
			r.Space.Search(slot)
		}
		stats := r.step()
		if work := r.broad.workers[0].seen + r.sweep.workers[0].screened; work > 50*count || stats.Pairs+stats.Crowded > 0 {
			t.Errorf("%s: %d comparisons, %d pairs and %d crowded, among %d bodies", name, work, stats.Pairs, stats.Crowded, count)
		}
	}
}

func TestEveryOverlapThatMayPairHasAPair(t *testing.T) {
	const count = 300
	for seed := range uint64(6) {
		r, random := newRig(t, 1+int(seed%3)), rand.New(rand.NewPCG(seed, 1))
		ball, layers := r.body(solid.NewSphere(0.5)), uint32(2)<<seed
		draw := func() sim.Body {
			b := ball
			b.RigidBody = components.RigidBody{Type: components.BodyType(random.IntN(12) % 10 % 3), CCD: random.IntN(2) == 0}
			b.Collider.Layer, b.Collider.Ignore, b.Collider.Sensor = random.Uint32N(layers), random.Uint32N(layers)&random.Uint32(), random.IntN(5) == 0
			// Either the tree is loaded afresh in every step, or few bodies move in it.
			b.Velocity.Linear = scatter(random, []float32{30, 0.3}[seed%2])
			return b
		}
		for range count {
			r.place(draw(), scatter(random, 4))
		}
		for step := range 6 {
			r.step()
			for range 30 {
				slot, b := random.Int32N(count), draw()
				if c, row := r.Bodies.At(slot); random.IntN(2) == 0 {
					b.RigidBody.Type = c.Rigid[row].Type
				}
				r.Configure(slot, b.RigidBody, b.Collider)
			}
			r.broad.update()
			for a := range int32(count) {
				for b := range a {
					if _, paired := r.Pairs.Find(a, b); !paired && r.Bodies.FatBounds(a).Overlaps(r.Bodies.FatBounds(b)) && r.Pairs.MayPair(a, b) {
						t.Fatalf("seed %d, step %d: %d and %d have no pair", seed, step, a, b)
					}
				}
			}
		}
	}
}

func TestACrowdIsThinnedAndCounted(t *testing.T) {
	for _, c := range []struct{ bodies, ignored, crowded int }{{crowd + 1, 0, 0}, {crowd + 1, 100, 0}, {crowd + 2, 0, crowd + 2}} {
		r := newRig(t, 2)
		ball := r.body(solid.NewSphere(0.5))
		ball.Collider.Ignore = 2
		for i := range c.bodies + c.ignored {
			if ball.Collider.Layer = 1; i < 2*c.ignored && i%2 == 0 {
				ball.Collider.Layer = 2
			}
			r.place(ball, geom.Vec3{})
		}
		stats, all := r.step(), c.bodies*(c.bodies-1)/2
		if stats.Crowded != c.crowded || c.crowded == 0 && stats.Pairs != all || c.crowded > 0 && stats.Pairs > crowdPairs*c.bodies {
			t.Errorf("%+v: %d crowded, and %d pairs of %d", c, stats.Crowded, stats.Pairs, all)
		}
	}
}

func TestARestoredBodyPairsByItsRestoredLayers(t *testing.T) {
	r := newRig(t, 1)
	ball := r.body(solid.NewSphere(0.5))
	a, b := r.place(ball, geom.Vec3{}), r.place(ball, geom.V(0.5, 0, 0))
	var before sim.Image
	r.Capture(&before)
	ball.Collider.Ignore = 1
	r.Configure(a, ball.RigidBody, ball.Collider)
	r.Configure(b, ball.RigidBody, ball.Collider)
	r.Restore(&before, []int32{a, b}, nil)
	if among := r.Space.PartnersOf(a); among&r.Space.Tree.Group(b).Only() == 0 || r.step().Pairs != 1 {
		t.Errorf("no pair, with the partners %b", among)
	}
}

func TestCollidersPairAlikeFromEitherBody(t *testing.T) {
	r, random := newRig(t, 1), rand.New(rand.NewPCG(7, 1))
	ball := r.body(solid.NewSphere(0.3))
	var slots []int32
	for i := range int32(60) {
		slot := r.place(ball, scatter(random, 2))
		r.Attach(body.MakeID(i, 1), &sim.Attachment{Body: r.Bodies.Slots[slot].ID, Offset: components.Transform{Position: scatter(random, 1)}, Collider: ball.Collider})
		// As after a step that renewed only the body's bounds.
		r.Space.SetFatBounds(slot, r.Bodies.FatBounds(slot).Expand(-0.04))
		slots = append(slots, slot)
	}
	found := func(a, b int32) int {
		var w pairFinder
		r.broad.propose(&w, a, b)
		return len(w.found)
	}
	total := 0
	for i, a := range slots {
		for _, b := range slots[:i] {
			if total += found(a, b); found(a, b) != found(b, a) {
				t.Fatalf("%d finds %d pairs with %d, which finds %d", a, found(a, b), b, found(b, a))
			}
		}
	}
	if total < 100 {
		t.Errorf("only %d pairs were found", total)
	}
}
