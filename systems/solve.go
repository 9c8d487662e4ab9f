package systems

import "github.com/archipelago-physics/archipelago/internal/sim"

// solve runs the substeps. Each integrates gravity, forces, damping and the gyroscopic term,
// projects positions and corrects velocities; no other stage is repeated.
type solve struct{ *sim.State }

func (s solve) update() { s.Solver.Solve() }
