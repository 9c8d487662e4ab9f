package systems

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// resetSleepTimers restarts the wait of the bodies that are slow enough to sleep but will not stop: those
// that a belt is moving, and those that are falling.
func (s *update) resetSleepTimers() {
	s.conveying.Reserve(cap(s.graph.Edges))
	s.falling.Reserve(len(s.graph.CanSleep))
	if !slices.Contains(s.graph.CanSleep, true) {
		return
	}
	s.conveying.Run(len(s.graph.Edges))
	for i := range s.conveying.Passed {
		s.islands.Wake(s.graph.Edges[i].A)
		s.islands.Wake(s.graph.Edges[i].B)
	}
	s.falling.Run(len(s.graph.CanSleep))
	for row := range s.falling.Passed {
		s.islands.Wake(s.bodies.Of[body.Awake].Identity[row].Slot)
	}
}

func (s *update) findConveying(first, end int) (found uint64) {
	for i := first; i < end; i++ {
		if e := &s.graph.Edges[i]; e.Class == graph.General && conveys(&s.graph.Manifolds[e.Row]) {
			found |= 1 << (i - first)
		}
	}
	return found
}

func (s *update) findFalling(first, end int) (found uint64) {
	awake := &s.bodies.Of[body.Awake]
	for row := first; row < end; row++ {
		if s.graph.CanSleep[row] && s.isFalling(&awake.Mass[row], awake.Velocity[row].Linear) {
			found |= 1 << (row - first)
		}
	}
	return found
}

// conveys reports whether a manifold has a surface velocity, and does not slip.
func conveys(m *kernel.Manifold) bool {
	const slipping = 0.99
	load := m.Lambda[0] + m.Lambda[1] + m.Lambda[2] + m.Lambda[3]
	along := m.Belt.AddScaled(m.Normal, -m.Belt.Dot(m.Normal))
	return along.LengthSq() > 1e-6*m.Belt.LengthSq() && m.Tangent.Length() < slipping*m.Material.Friction*load
}

// isFalling reports whether a body yields to its gravity. Under that of the earth, no resting one does.
func (s *update) isFalling(m *kernel.Mass, velocity geom.Vec3) bool {
	const moment = 1.0 / 120 // s of free fall
	fall := s.settings.Gravity.Scale(m.GravityScale)
	return velocity.Dot(fall) > moment*fall.LengthSq()
}
