package sim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Character is all that a character carries from one step to the next. It holds no position, so
// a shift of the origin leaves it alone.
type Character struct {
	// ID is its body's.
	ID  body.ID
	Def components.Character
	// Drift is its velocity apart from walking, while it is off the ground, in m/s.
	Drift geom.Vec3
	// Jump is the speed of the jump that this step's commands ask for. It is zero between steps.
	Jump   float32
	Ground Ground
}

// Ground is what a character stands on. It is zero for one that stands on nothing.
type Ground struct {
	// Body is live between steps.
	Body body.ID
	// Velocity is that of the surface under the character.
	Normal, Velocity geom.Vec3
	// Height is that of the point of support above the capsule's lowest point, in m.
	Height   float32
	Material components.MaterialID
}

// CharacterState is a character after a step.
type CharacterState struct {
	ID     body.ID
	Ground Ground
}

// characterIndex returns where a live body is in Characters, or where it would go.
func (s *State) characterIndex(slot int32) (int, bool) {
	slots := s.Bodies.Slots
	return slices.BinarySearchFunc(s.Characters, slots[slot].Serial, func(c Character, serial uint32) int {
		return cmp.Compare(slots[c.ID.Slot()].Serial, serial)
	})
}

// Character returns a live body's character, or nil.
func (s *State) Character(slot int32) *Character {
	if i, ok := s.characterIndex(slot); ok {
		return &s.Characters[i]
	}
	return nil
}

// SetCharacter makes a body a character, which sets off at the body's velocity, or changes one.
func (s *State) SetCharacter(slot int32, def components.Character) {
	i, ok := s.characterIndex(slot)
	if !ok {
		c := Character{ID: s.Bodies.Slots[slot].ID}
		if columns, row := s.Bodies.At(slot); s.Bodies.Slots[slot].Kind != body.Static {
			c.Drift = columns.Velocity[row].Linear
		}
		s.Characters = slices.Insert(s.Characters, i, c)
	}
	s.Characters[i].Def = def
}

// RemoveCharacter makes a body an ordinary one, and reports whether it was a character.
func (s *State) RemoveCharacter(slot int32) bool {
	i, ok := s.characterIndex(slot)
	if ok {
		s.Characters = slices.Delete(s.Characters, i, i+1)
	}
	return ok
}

// Walks reports whether a body with these properties, which have been checked, can act as a character.
func (c *Catalog) Walks(r components.RigidBody, collider components.Collider) bool {
	return r.Type == components.Kinematic && !collider.Sensor && isUprightCapsule(c.Shapes[collider.Shape])
}

func isUprightCapsule(shape *solid.Shape) bool {
	if !shape.IsConvex() {
		return false
	}
	p := shape.Piece()
	return p.Kind == solid.Capsule && p.Radius > 0 && geom.Abs(p.Basis.Y.Normalize().Y) > 0.99999
}

// CheckWalker names the field that keeps a body, whose properties have been checked, from being a character.
func (c *Catalog) CheckWalker(r components.RigidBody, collider components.Collider) error {
	switch {
	case c.Walks(r, collider):
		return nil
	case r.Type != components.Kinematic:
		return fmt.Errorf("RigidBody.Type is %v: a character must be kinematic", r.Type)
	case collider.Sensor:
		return fmt.Errorf("Collider.Sensor is %v: a character must be solid", collider.Sensor)
	}
	return fmt.Errorf("Collider.Shape is %d: a character must be a capsule along Y", collider.Shape)
}

// CheckCharacter names the field of a Character that is out of range.
func CheckCharacter(c components.Character) error {
	return cmp.Or(
		CheckVector("Character.Walk", c.Walk, MaxRate),
		within("Character.MaxSlope", c.MaxSlope, 0, 1.5),
		within("Character.StepHeight", c.StepHeight, 0, 1000),
		within("Character.Strength", c.Strength, 0, MaxLoad),
		within("Character.Mass", c.Mass, 0, MaxMass),
	)
}

// CheckJump refuses a jump's speed that is out of range.
func CheckJump(speed float32) error { return within("speed", speed, 0, MaxRate) }
