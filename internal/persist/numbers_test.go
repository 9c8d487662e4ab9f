package persist

import (
	"testing"

	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Files hold these constants as numbers, so a new one goes at the end of its list.
func TestNumbersAreThoseOfTheFiles(t *testing.T) {
	countUp(t, solid.Sphere, solid.Box, solid.Capsule, solid.Cylinder, solid.Hull, solid.Mesh, solid.Heightfield,
		solid.Compound, solid.Scaled, solid.Transformed, solid.Triangle, solid.Cone, solid.TaperedCapsule, solid.Plane)
	countUp(t, sim.Begin, sim.End, sim.Hit, sim.Enter, sim.Exit, sim.FellAsleep, sim.Woke, sim.JointBroke, sim.JointLost)
}

func countUp[T ~uint8](t *testing.T, values ...T) {
	for want, got := range values {
		if int(got) != want {
			t.Errorf("the %T that files call %d is now %d", got, want, got)
		}
	}
}
