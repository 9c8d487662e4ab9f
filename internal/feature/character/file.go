package character

import (
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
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
	c.VecWithin("the pace", sim.MaxSavedRate, &character.Pace)
	c.Flags(&character.Knocked, &character.Placed, &character.Passing)
	character.Crush.code(c)
	c.Within("the squeeze", sim.MaxSavedLoad, &character.Squeeze)
	touches := &character.Touches
	c.Each("touch", touches.Count, func(i int) {
		if i >= len(touches.list) {
			c.Fail(fmt.Errorf("it is one too many: want at most %d", len(touches.list)))
			return
		}
		if touches.list[i].code(c); c.Reading {
			touches.Count = i + 1
		}
	})
}

func (crush *Crush) code(c *sim.Codec) {
	c.ID(sim.BodyIDs, &crush.Body)
	c.VecWithin("the crush's normal", 1.01, &crush.Normal)
}

func (t *Touch) code(c *sim.Codec) {
	c.ID(sim.BodyIDs, &t.Other)
	c.VecWithin("the point", sim.MaxSavedPlace, &t.Point)
	c.VecWithin("the normal", 1.01, &t.Normal)
	c.Within("the gap", sim.MaxSavedPlace, &t.Gap)
	c.Within("the load", math.MaxFloat32, &t.Speed, &t.Impulse, &t.Load)
	c.Material(&t.Material)
	wire.U32(c.Coder, &t.Part)
	wire.U64(c.Coder, &t.Leaf)
	c.ID(sim.ColliderIDs, (*body.ID)(&t.Collider))
}

// Write writes the characters' section.
func (s *Characters) Write(c *sim.Codec) {
	s.sort()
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
		for _, t := range saved.Touches.All() {
			if _, found := s.bodies.Find(t.Other); !found || t.Other == saved.ID {
				c.Fail(fmt.Errorf("it touches %#x, which is no other body", uint64(t.Other)))
				return
			}
		}
		s.insert(&saved)
		if s.bodies.Distributions.Find(slot) != nil {
			pose := s.bodies.Transform(slot)
			s.refit(slot)
			s.bodies.Pose(slot).Position = pose.Apply(s.bodies.Shape(slot).Center())
		}
	})
}

// CodeCache codes nothing: all of a character is logical state.
func (s *Characters) CodeCache(*sim.Codec) {}
