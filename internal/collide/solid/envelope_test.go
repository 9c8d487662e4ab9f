package solid

import (
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
)

func TestEnvelopesHoldTheirChildren(t *testing.T) {
	const slack = 1e-4
	exact := 0
	for seed := range 300 {
		r := seeded(uint64(seed))
		child := func(s *Shape) Child {
			pose := r.pose()
			return Child{s, pose.Position, pose.Rotation}
		}
		inner := must(NewCompound([]Child{child(r.convex(seed)), child(r.convex(seed + 1))}))
		s := []*Shape{
			r.convex(seed / 4), inner, must(NewScaled(inner, r.scale())), must(NewCompound([]Child{child(inner), child(r.convex(seed / 4))})),
		}[seed%4]
		count := 0
		for i, e := range s.Envelopes() {
			for _, p := range s.AppendEnveloped(nil, i) {
				count++
				for range 20 {
					dir := r.unit()
					point := p.Support(dir).Sub(s.Center()).Sub(e.Center)
					spare := e.Rotation.Unrotate(dir).Abs().Dot(e.Half) + e.Rounding - point.Dot(dir)
					if spare < -slack || e.Exact && spare > slack || point.Length() > e.Radius+slack || point.Add(e.Center).Length() > e.Reach+e.Rounding+slack {
						t.Fatalf("seed %d: %+v leaves %v to spare at %v", seed, e, spare, point)
					}
					if !contains(&p, p.Center.AddScaled(dir, 0.99*e.Inner)) {
						t.Fatalf("seed %d: the inner radius %v is too great", seed, e.Inner)
					}
				}
			}
			if e.Exact {
				exact++
			}
		}
		if want := len(s.AppendPieces(nil, around(geom.Vec3{}, geom.V(1e4, 1e4, 1e4)))); count != want {
			t.Errorf("seed %d: %d pieces, want %d", seed, count, want)
		}
	}
	if exact < 50 {
		t.Errorf("only %d are exact", exact)
	}
}
