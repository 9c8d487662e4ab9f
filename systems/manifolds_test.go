package systems

import (
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/convextest"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/simd"
)

func TestStoreContactsAgreesWithStoreAndInherit(t *testing.T) {
	table, err := simd.Load(simd.Auto)
	if err != nil {
		t.Fatal(err)
	}
	ball, err := solid.NewSphere(1)
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(5, 0))
	contact := func() *manifold.Manifold {
		m := &manifold.Manifold{Normal: geom.V(0, 3, 0).Add(convextest.Vec(r)).Normalize(), Count: 1 + r.Int32N(4), RadiusB: r.Float32()}
		for i := range m.Points {
			m.Points[i] = manifold.Point{Position: convextest.Vec(r).Scale(0.4), Separation: r.Float32()}
		}
		return m
	}
	for range 2000 {
		c := stalePair{
			cached: &kernel.CachedPose{Position: convextest.Vec(r), Rotation: geom.AxisAngle(convextest.Vec(r), 1)},
			a:      &kernel.Pose{Rotation: geom.AxisAngle(convextest.Vec(r), 1)}, shapeA: ball,
		}
		before, found, olds := contact(), contact(), r.IntN(2)
		old := kernel.Manifold{Count: uint32(before.Count)}
		c.store(&old, before)
		old.Tangent, old.Twist, old.Roll, old.Lambda = convextest.Vec(r), r.Float32(), convextest.Vec(r), [4]float32{1, 2, 4, 8}

		want := kernel.Manifold{Count: uint32(found.Count)}
		c.store(&want, found)
		inherit(&want, []kernel.Manifold{old}[:olds], 1)

		rows := [kernel.Width]kernel.Manifold{old}
		contacts, stores := make([]kernel.CollideBatch, 1), make([]kernel.StoreBatch, 1)
		for lane := range rows {
			contacts[0].CachedPose[lane], stores[0].PoseA[lane], stores[0].Manifold[lane] = c.cached, c.a, &rows[lane]
		}
		contacts[0].Normal.Set(0, found.Normal)
		contacts[0].Radius[0], contacts[0].Count[0], stores[0].Inherit[0] = found.RadiusB, float32(found.Count), float32(olds)
		for i, p := range found.Points {
			contacts[0].Points[i].Position.Set(0, p.Position)
			contacts[0].Points[i].Separation[0] = p.Separation
		}
		table.StoreContacts(contacts, stores)

		got := rows[0]
		got.Count = want.Count
		for i := range got.Points {
			// The two turn the anchors with different rounding.
			if got.Points[i].Anchor.Sub(want.Points[i].Anchor).Length() < 1e-5 {
				got.Points[i].Anchor = want.Points[i].Anchor
			}
		}
		if got != want {
			t.Fatalf("stored %+v, want %+v", got, want)
		}
	}
}
