package vehicle

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// The commands. Remove and Drive do nothing to a body that is no vehicle.
var (
	Set = &sim.Op[*Model]{
		About: sim.About{IDs: sim.BodyIDs, Boxed: true},
		Code:  codeModel,
		Apply: sim.OnBody(func(s *sim.State, slot int32, m **Model) { Of(s).set(slot, *m) }),
	}
	Remove = &sim.Op[sim.None]{
		About: sim.ToBody,
		Apply: sim.OnBody(func(s *sim.State, slot int32, _ *sim.None) { Of(s).remove(slot) }),
	}
	Drive = &sim.Op[components.Controls]{
		About: sim.ToBody,
		Check: func(_ sim.Catalog, c components.Controls) error { return checkControls(&c) },
		Code:  codeControls,
		Apply: sim.OnBody(func(s *sim.State, slot int32, c *components.Controls) {
			if v := Of(s).At(slot); v != nil && v.Controls != *c {
				v.Controls = *c
				s.Islands.Wake(slot)
			}
		}),
	}
)
