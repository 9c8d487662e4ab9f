package systems

import (
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/pbd"
)

// solve resolves the impacts, and runs the substeps. Each of those integrates gravity, forces, damping and the gyroscopic term,
// projects positions and corrects velocities; no other stage is repeated.
type solve struct {
	solver   *pbd.Solver
	features sim.Features
	blows    *blows
	whirls   *whirls
}

func newSolve(s *sim.State) *solve {
	return &solve{s.Solver, s.Features, newBlows(s), newWhirls(s)}
}

func (s *solve) update() {
	s.features.Run(sim.BeforeSolve)
	s.blows.resolve()
	s.whirls.hold()
	s.solver.Solve()
	s.whirls.release()
	s.blows.finish()
}
