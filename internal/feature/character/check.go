package character

import (
	"cmp"
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// The limits of a Character, in rad and m.
const MaxSlope, MaxStepHeight = 1.5, 1000

// walks reports whether a body with these properties, which have been checked, can act as a character.
func walks(c *sim.Catalog, r components.RigidBody, collider components.Collider) bool {
	return r.Type == components.Kinematic && !collider.Sensor && IsUprightCapsule(c.Shape(collider.Shape))
}

// IsUprightCapsule reports whether a character may have a shape.
func IsUprightCapsule(shape *solid.Shape) bool {
	if !shape.IsConvex() {
		return false
	}
	p := shape.Piece()
	return p.Kind == solid.Capsule && p.Radius > 0 && geom.Abs(p.Basis.Y.Normalize().Y) > 0.99999
}

// CheckBody names the field that keeps a body, whose properties have been checked, from being a character.
func CheckBody(c *sim.Catalog, r components.RigidBody, collider components.Collider) error {
	switch {
	case walks(c, r, collider):
		return nil
	case r.Type != components.Kinematic:
		return fmt.Errorf("RigidBody.Type is %v: a character must be kinematic", r.Type)
	case collider.Sensor:
		return fmt.Errorf("Collider.Sensor is %v: a character must be solid", collider.Sensor)
	}
	return fmt.Errorf("Collider.Shape is %d: a character must be a capsule along Y", collider.Shape)
}

// checkDef names the field of a Character that is out of range.
func checkDef(c components.Character) error {
	return cmp.Or(
		sim.CheckVector("Character.Walk", c.Walk, sim.MaxRate),
		sim.Within("Character.MaxSlope", c.MaxSlope, 0, MaxSlope),
		sim.Within("Character.StepHeight", c.StepHeight, 0, MaxStepHeight),
		sim.Within("Character.Strength", c.Strength, 0, sim.MaxLoad),
		sim.Within("Character.Mass", c.Mass, 0, sim.MaxMass),
	)
}

// checkJump refuses a jump's speed that is out of range.
func checkJump(speed float32) error { return sim.Within("speed", speed, 0, sim.MaxRate) }
