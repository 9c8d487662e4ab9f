package feature

import (
	"github.com/archipelago-physics/archipelago/internal/feature/character"
	"github.com/archipelago-physics/archipelago/internal/feature/collider"
	"github.com/archipelago-physics/archipelago/internal/feature/fluid"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/feature/mass"
	"github.com/archipelago-physics/archipelago/internal/feature/soft"
	"github.com/archipelago-physics/archipelago/internal/feature/vehicle"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Commands returns every command under its opcode. Files hold the opcodes, so none ever changes.
// Each entry has the command's check, its encoding and what it does.
func Commands() []sim.Operation {
	return []sim.Operation{
		0:  sim.Spawn,
		1:  sim.Remove,
		2:  sim.Teleport,
		3:  sim.SetVelocity,
		4:  sim.Configure,
		5:  sim.Target,
		6:  sim.Wake,
		7:  sim.Force,
		8:  sim.ForceAt,
		9:  sim.Torque,
		10: sim.Impulse,
		11: sim.ImpulseAt,
		12: sim.SetGravity,
		13: sim.ShiftOrigin,
		14: joint.Add,
		15: joint.Set,
		16: joint.Remove,
		17: character.Set,
		18: character.Remove,
		19: character.Walk,
		20: character.Jump,
		21: sim.Rotate,
		22: sim.SetLinear,
		23: sim.SetAngular,
		24: character.Seen,
		25: character.Reshape,
		26: character.TryReshape,

		32: joint.SetAxes,

		40: collider.Attach,
		41: collider.Set,
		42: collider.Detach,

		48: mass.Set,
		49: sim.AngularImpulse,
		50: sim.Explode,
		51: fluid.Fill,
		52: fluid.SetSurface,

		56: vehicle.Set,
		57: vehicle.Remove,
		58: vehicle.Drive,

		60: soft.SetHold,
		61: soft.Pin,
		62: soft.Release,
		63: soft.SetAir,
	}
}
