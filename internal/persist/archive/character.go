package archive

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// CodeCharacter codes a character's component and what it stands on.
func CodeCharacter(c *wire.Coder, catalog *sim.Catalog, def *components.Character, ground *sim.Ground) {
	codeCharacterDef(c, def)
	CodeID(c, &ground.Body)
	c.VecWithin("the ground's normal", 1.01, &ground.Normal)
	c.VecWithin("the ground's velocity", maxRate, &ground.Velocity)
	c.Within("the ground's height", maxPlace, &ground.Height)
	if wire.U32(c, &ground.Material); int64(ground.Material) >= int64(len(catalog.Materials)) {
		c.Fail(fmt.Errorf("the ground has material %d of %d", ground.Material, len(catalog.Materials)))
	}
}

func codeCharacterDef(c *wire.Coder, def *components.Character) {
	c.Vec(&def.Walk)
	c.Floats(&def.MaxSlope, &def.StepHeight, &def.Strength, &def.Mass)
	c.Fail(sim.CheckCharacter(*def))
}

func codeCharacter(c *wire.Coder, catalog *sim.Catalog, character *sim.Character) {
	CodeID(c, &character.ID)
	CodeCharacter(c, catalog, &character.Def, &character.Ground)
	c.VecWithin("the drift", maxRate, &character.Drift)
}

func (s builder) addCharacter(i int) error {
	c := &s.world.characters[i]
	slot, found := s.Bodies.Find(c.ID)
	if !found || s.Character(slot) != nil {
		return fmt.Errorf("%#x is no body, or is a character twice", uint64(c.ID))
	}
	if _, found := s.Bodies.Find(c.Ground.Body); !found && c.Ground.Body != 0 {
		return fmt.Errorf("its ground %#x is no body", uint64(c.Ground.Body))
	}
	s.SetCharacter(slot, c.Def)
	*s.Character(slot) = *c
	return nil
}
