package systems

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// applyToCharacter applies what a command means to a character, if the body is one.
func (s *inputs) applyToCharacter(slot int32, c *sim.Command) {
	character := s.Character(slot)
	if character == nil {
		return
	}
	switch c.Op {
	case sim.RemoveCharacter:
		if s.RemoveCharacter(slot); s.Bodies.Slots[slot].Kind == body.Kinematic {
			s.SetVelocity(slot, components.Velocity{})
		}
	case sim.Walk:
		character.Def.Walk = c.Vector
	case sim.Jump:
		character.Jump = c.Vector.Y
	case sim.Teleport:
		// One that is only turned, or nudged, keeps its footing.
		if c.Body.Transform.Position.Sub(s.Bodies.Transform(slot).Position).Length() > s.Bodies.Shape(slot).InnerRadius() {
			character.Ground = sim.Ground{}
		}
	case sim.SetVelocity, sim.SetLinear:
		character.Drift, character.Ground = c.Body.Velocity.Linear, sim.Ground{}
	}
}
