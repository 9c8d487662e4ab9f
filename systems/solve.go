package systems

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/joint"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/pbd"
)

// solve runs the substeps. Each integrates gravity, forces, damping and the gyroscopic term,
// projects positions and corrects velocities; no other stage is repeated.
type solve struct {
	joints *joint.Store
	graph  *graph.Graph
	out    *sim.Output
	solver *pbd.Solver
}

func newSolve(s *sim.State) *solve {
	return &solve{joints: &s.Joints, graph: &s.Graph, out: &s.Out, solver: s.Solver}
}

func (s *solve) update() {
	s.out.Joints = buffer.Resize(s.out.Joints, len(s.joints.Active))
	s.graph.JointStates = s.out.Joints
	s.solver.Solve()
}
