package character

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// The commands. Walk and Jump do nothing to a body that is no character.
var (
	Set = &sim.Op[components.Character]{
		About: sim.ToBody,
		Check: func(_ sim.Catalog, def components.Character) error { return checkDef(def) },
		Code:  codeDef,
		Apply: sim.OnBody(func(s *sim.State, slot int32, def *components.Character) { Of(s).set(slot, *def) }),
	}
	Remove = &sim.Op[sim.None]{
		About: sim.ToBody,
		Apply: sim.OnBody(func(s *sim.State, slot int32, _ *sim.None) {
			if Of(s).remove(slot) && s.Bodies.Slots[slot].Kind == body.Kinematic {
				s.SetVelocity(slot, components.Velocity{})
			}
		}),
	}
	Walk = sim.VectorOp(sim.ToBody, "Character.Walk", sim.MaxRate, onCharacter(func(c *Character, walk geom.Vec3) { c.Def.Walk = walk }))
	Jump = &sim.Op[float32]{
		About: sim.ToBody,
		Check: func(_ sim.Catalog, speed float32) error { return checkJump(speed) },
		Code:  codeJump,
		Apply: onCharacter(func(c *Character, speed float32) { c.Jump = speed }),
	}
)

func onCharacter[T any](apply func(*Character, T)) func(*sim.State, *sim.Command, *T) bool {
	return sim.OnBody(func(s *sim.State, slot int32, value *T) {
		if c := Of(s).At(slot); c != nil {
			apply(c, *value)
		}
	})
}

// RemovingBody removes the body's character.
func (s *Characters) RemovingBody(slot int32) { s.remove(slot) }

// TeleportingBody takes a character off its ground, unless it is only turned or nudged.
func (s *Characters) TeleportingBody(slot int32, to geom.Vec3) {
	if c := s.At(slot); c != nil && to.Sub(s.bodies.Transform(slot).Position).Length() > s.bodies.Shape(slot).InnerRadius() {
		c.Ground = Ground{}
	}
}

// SetLinearVelocity throws a character.
func (s *Characters) SetLinearVelocity(slot int32, linear geom.Vec3) {
	if c := s.At(slot); c != nil {
		c.Drift, c.Ground = linear, Ground{}
	}
}
