package engine

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Blast strikes each body near a point where the body is nearest to it, and straight away from it.
// A body that holds the point is struck at its centre of mass. Sensors are left alone.
type Blast struct {
	Center geom.Vec3
	// A body at the centre gets Impulse, in N·s, and one whose nearest point is Radius metres away
	// gets none; between them it falls evenly. A negative one pulls.
	Radius, Impulse float32
	// MaxSpeed, if set, lowers Impulse for a light body to what gives it that speed, in m/s.
	MaxSpeed float32
	// Ignore skips the bodies whose layers are all among its bits.
	Ignore uint32
	// Shielded spares a body whose centre of mass is hidden behind a static body.
	Shielded bool
}

// AddBlast strikes the bodies that are near a point at the start of the next step.
func (w *World) AddBlast(b Blast) error {
	if err := w.beginEdit(); err != nil {
		return err
	}
	return refusal(view.Send(w.view, sim.Explode, 0, sim.Blast(b)))
}

// AddBlast strikes the bodies that are near a point.
func (c *Commands) AddBlast(b Blast) error { return give(c, sim.Explode, BodyID(0), sim.Blast(b)) }
