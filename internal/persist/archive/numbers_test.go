package archive

import (
	"testing"

	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Files hold these constants as numbers, so a new one goes at the end of its list.
func TestNumbersAreThoseOfFormat1(t *testing.T) {
	countUp(t, graph.Point, graph.Line, graph.Patch, graph.General)
	countUp(t, solid.Sphere, solid.Box, solid.Capsule, solid.Cylinder, solid.Hull, solid.Mesh, solid.Heightfield,
		solid.Compound, solid.Scaled, solid.Transformed)
	countUp(t, sim.Spawn, sim.Remove, sim.Teleport, sim.SetVelocity, sim.Configure, sim.Target, sim.Wake, sim.Force, sim.ForceAt,
		sim.Torque, sim.Impulse, sim.ImpulseAt, sim.SetGravity, sim.ShiftOrigin, sim.AddJoint, sim.SetJoint, sim.RemoveJoint,
		sim.SetCharacter, sim.RemoveCharacter, sim.Walk, sim.Jump, sim.Rotate, sim.SetLinear, sim.SetAngular)
}

func countUp[T ~uint8](t *testing.T, values ...T) {
	for want, got := range values {
		if int(got) != want {
			t.Errorf("the %T that files call %d is now %d", got, want, got)
		}
	}
}
