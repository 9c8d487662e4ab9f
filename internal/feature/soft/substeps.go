package soft

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
)

// With one pass a substep, an edge of length L between particles of mass m gives way to a tension T by
// T·h²/m. So the substep follows from the tensions that a body must expect. It does not follow the strain
// that was measured: a body that stiffens under its load gains energy.

const (
	// mostStrain is what an edge that should not stretch may give by.
	mostStrain = 0.01
	// gravity is what a load is taken to weigh, in N/kg.
	gravity = 10
	// A body takes at least leastRate substeps a second, and its own weight asks for at most mostOwnRate.
	leastRate, mostOwnRate = 470, 1900
	// leastMaxSubsteps stands in for a lower MaxSubsteps.
	leastMaxSubsteps = 16
)

// rate returns how many substeps a second the body needs.
func (b *Body) rate() float32 {
	m := b.Model
	// Twice a radian of its stiffest constraints' swing.
	rate := max(leastRate, 2*geom.Sqrt(m.Rigidity/b.mass))
	perTension := float32(len(m.Rest)) / (b.mass * m.Cell * mostStrain)
	tension := m.Pressure * m.Span * m.Cell / 8
	if m.Kind != softshape.Solid && m.Stretch == 0 {
		rate = max(rate, min(geom.Sqrt(gravity*m.Span/mostStrain)/m.Cell, mostOwnRate))
	}
	if len(b.Holds) > 0 {
		bearers := float32(4)
		if m.Kind == softshape.Rope {
			bearers = 1
		}
		tension = max(tension, b.deceleration()*b.heaviestLoad()/bearers)
	}
	return max(rate, geom.Sqrt(tension*perTension))
}

// deceleration returns that of a load which is stopped within a quarter of the body's size. It counts only
// while the load comes in, so what the body stores it gives back more softly.
func (b *Body) deceleration() float32 {
	var thrust float32
	for i := range b.patches {
		thrust = max(thrust, b.patches[i].thrust)
	}
	return gravity + 2*thrust*thrust/b.Model.Span
}

// heaviestLoad returns the greatest mass among the bodies that it pushes.
func (b *Body) heaviestLoad() (heaviest float32) {
	t := b.table
	for _, id := range b.Partners {
		c, row := t.bodies.At(id.Slot())
		inverse := c.Mass[row].InverseMass
		heaviest = max(heaviest, inverseOf(max(inverse.X, inverse.Y, inverse.Z)))
	}
	for i := range b.obstacles {
		if o := &b.obstacles[i]; o.partner != nil && t.bodies.IsWalking(o.slot) {
			heaviest = max(heaviest, t.bodies.CharacterMass(o.slot))
		}
	}
	return heaviest
}
