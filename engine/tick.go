package engine

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Tick is what [Config.Hook] may use, and only until it returns. Its commands apply to the step
// that is about to run. Its queries and readings show the simulation as the last step left it,
// whatever the owner is doing. They know no tags.
type Tick struct {
	*Commands
	Queries
	state *sim.State
}

// Steps counts the steps before the one that is about to run.
func (t *Tick) Steps() uint64 { return t.state.Steps }

// Body returns a body's components. It reports false for one that is gone or has had no step yet.
func (t *Tick) Body(id BodyID) (Body, bool) {
	s := t.state
	slot, ok := s.Bodies.Find(body.ID(id))
	if !ok {
		return Body{}, false
	}
	c, row := s.Bodies.At(slot)
	b := Body{Transform: components.Transform(s.Bodies.Transform(slot)), RigidBody: c.Rigid[row], Collider: c.Collider[row]}
	if b.RigidBody.Type != components.Static {
		b.Velocity = components.Velocity{Linear: c.Velocity[row].Linear, Angular: c.Velocity[row].Angular}
	}
	return b, true
}
