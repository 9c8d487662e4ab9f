package ragdoll

import (
	"math"
	"testing"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func TestJointsHoldInAHardLanding(t *testing.T) {
	for _, c := range []struct{ speed, gap float32 }{{5, 0.03}, {10, 0.03}, {25, 0.08}} {
		for seed := range uint64(16) {
			_, p := newPhysics(t, archipelago.Config{})
			must(p.Spawn(archipelago.Body{
				Transform: components.Transform{Position: geom.V(0, -1, 0)},
				RigidBody: components.RigidBody{Type: components.Static},
				Collider:  components.Collider{Shape: must(p.AddShape(must(shape.Box(geom.V(50, 1, 50)))))},
			}))
			b, pose := must(NewBuilder(p, Def{})), randomPose(seed, float32(seed%2))
			pose.Transform.Position, pose.Velocity = geom.V(0, 0.5+float32(seed)/32, 0), geom.V(0, -c.speed, 0)
			r := must(b.Spawn(pose))
			for range 40 {
				step(t, p, 1)
				checkJoints(t, b, r, c.gap, 2*math.Pi)
			}
			if t.Failed() {
				t.Fatalf("at %v m/s, seed %d", c.speed, seed)
			}
			for part, e := range r.Bodies {
				if y := p.Transform(e).Position.Y; y < 0.02 {
					t.Errorf("at %v m/s, seed %d: the %v is at y = %v", c.speed, seed, Part(part), y)
				}
			}
		}
	}
}
