package character

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

func codeDef(c *sim.Codec, def *components.Character) {
	c.Vec(&def.Walk)
	c.Floats(&def.MaxSlope, &def.StepHeight, &def.Strength, &def.Mass)
	c.Fail(checkDef(*def))
}

func codeJump(c *sim.Codec, speed *float32) {
	c.Floats(speed)
	c.Fail(checkJump(*speed))
}

func (g *Ground) code(c *sim.Codec) {
	c.ID(sim.BodyIDs, &g.Body)
	c.VecWithin("the ground's normal", 1.01, &g.Normal)
	c.VecWithin("the ground's velocity", sim.MaxSavedRate, &g.Velocity)
	c.Within("the ground's height", sim.MaxSavedPlace, &g.Height)
	c.Material(&g.Material)
}

func (character *Character) code(c *sim.Codec) {
	c.ID(sim.BodyIDs, &character.ID)
	codeDef(c, &character.Def)
	character.Ground.code(c)
	c.VecWithin("the drift", sim.MaxSavedRate, &character.Drift)
	codeJump(c, &character.Jump)
}

// Write writes the characters' section.
func (s *Characters) Write(c *sim.Codec) {
	c.Each("character", len(s.All), func(i int) { s.All[i].code(c) })
}

// Read reads it.
func (s *Characters) Read(c *sim.Codec) {
	c.Each("character", 0, func(int) {
		var saved Character
		saved.code(c)
		slot, found := s.bodies.Find(saved.ID)
		if !found || s.At(slot) != nil {
			c.Fail(fmt.Errorf("%#x is no body, or is a character twice", uint64(saved.ID)))
			return
		}
		s.set(slot, saved.Def)
		*s.At(slot) = saved
	})
}

// CodeCache codes nothing: all of a character is logical state.
func (s *Characters) CodeCache(*sim.Codec) {}
