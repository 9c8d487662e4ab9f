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

// dropJam drops a spinning vice with a disc between its jaws, in a gap of 1 cm. The jaws are a
// compound's children, or two colliders.
func dropJam(t *testing.T, seed uint64, compound bool) *rig {
	random := rand.New(rand.NewPCG(seed, 18))
	r := newYard(t, components.Material{Friction: 0.5}, false)
	rotation, at, velocity := anyRotation(random), geom.V(0, 12, 0), components.Velocity{Angular: scatter(random, 6)}
	upper := components.Transform{Position: geom.V(0, 0.07, 0), Rotation: geom.AxisAngle(geom.V(0, 1, 0), 3*random.Float32())}

	jaw, err := solid.NewBox(geom.V(0.5, 0.03, 0.3))
	vice, disc := r.body(jaw, err), r.body(solid.NewCylinder(0.9, 0.03+0.03*random.Float32()))
	if compound {
		vice = r.body(solid.NewCompound([]solid.Child{{Shape: jaw}, {Shape: jaw, Position: upper.Position, Rotation: upper.Rotation}}))
	}
	vice.Transform.Rotation, vice.Velocity, disc.Transform.Rotation, disc.Velocity = rotation, velocity, rotation, velocity
	if slot := r.place(vice, at); !compound {
		r.Attach(body.MakeID(0, 1), &sim.Attachment{Body: body.MakeID(slot, 1), Offset: upper, Collider: vice.Collider})
	}
	aside := scatter(random, 0.2)
	r.place(disc, at.Add(rotation.Rotate(geom.V(aside.X, 0.035, aside.Z))))
	return r
}

func TestAJamThrowsNothingOut(t *testing.T) {
	for seed := range *energySeeds / 5 {
		for _, compound := range []bool{true, false} {
			r := dropJam(t, seed, compound)
			start, worst := r.energy(), 0.0
			for range 130 {
				r.step()
				worst = max(worst, r.energy()/start-1)
			}
			if !(worst <= 0.01) {
				t.Errorf("seed %d, compound %v: the energy has grown by %.1f%%", seed, compound, 100*worst)
			}
		}
	}
}
