package systems

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// solve runs the substeps. Each integrates gravity, forces, damping and the gyroscopic term,
// projects positions and corrects velocities; no other stage is repeated.
type solve struct{ *sim.State }

func (s solve) update() {
	s.Out.Joints = buffer.Resize(s.Out.Joints, len(s.Joints.Active))
	s.Graph.JointStates = s.Out.Joints
	s.Solver.Solve()
}
