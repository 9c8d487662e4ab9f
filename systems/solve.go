package systems

import (
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/pbd"
)

// solve runs the substeps. Each integrates gravity, forces, damping and the gyroscopic term,
// projects positions and corrects velocities; no other stage is repeated.
type solve struct {
	solver   *pbd.Solver
	features sim.Features
}

func newSolve(s *sim.State) *solve { return &solve{s.Solver, s.Features} }

func (s *solve) update() {
	s.features.Run(sim.BeforeSolve)
	s.solver.Solve()
}
