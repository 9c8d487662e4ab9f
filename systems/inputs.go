package systems

import "github.com/archipelago-physics/archipelago/internal/state/sim"

// inputs applies the step's commands in order. A command may edit any table, so this stage alone
// has the whole state.
type inputs struct {
	state *sim.State
	batch *sim.Batch
}

func (s *inputs) update() {
	s.state.Apply(s.batch)
	s.state.InputsBegun = false
	if s.state.Settings.Sleep {
		s.state.Islands.ExpectSleep()
	}
	s.state.Features.Run(sim.AfterInputs)
}
