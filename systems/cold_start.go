package systems

import (
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Prime finds the pairs and manifolds of a simulation that was read without its cache. It moves and
// wakes nothing and raises no event. Sleepers need their manifolds too: they are what makes an
// island wake as one, and wake when its support is taken away.
func (p *Pipeline) Prime() {
	p.stages[sim.BroadPhase].update()
	p.stages[sim.NarrowPhase].update()
	p.graph.adopt()
}

// adopt is apply without its consequences. What would have one is left for the next step to find again.
func (s *constraintGraph) adopt() {
	wakes := func(a, b int32) bool { return s.bodies.Slots[a].Moving && s.bodies.Slots[b].Kind == body.Asleep }
	for i := range s.pairs.Active {
		e := &s.pairs.Active[i]
		if p := &s.pairs.All[e.Pair]; e.Count > 0 && !wakes(p.A, p.B) && !wakes(p.B, p.A) {
			p.Count = e.Count
			s.islands.Link(p.A, p.B)
		} else {
			e.Count, s.pairs.CachedPose[e.Pair].Budget = 0, -1
			if s.pairs.Vacate(p); p.Composite {
				s.pairs.Children.Clear(e.Pair)
			}
		}
		e.Change = pair.Same
	}
	s.pairs.DropIdle()
}
