package engine

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/character"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Ground is what a character stands on.
type Ground struct {
	// Found is false, and the rest is zero, in the air and on a slope too steep to stand on.
	Found bool
	Body  BodyID
	// Normal and Velocity are those of the surface under the character.
	Normal, Velocity geom.Vec3
	Material         components.MaterialID
}

func publicGround(g *character.Ground) Ground {
	return Ground{g.Body != 0, BodyID(g.Body), g.Normal, g.Velocity, g.Material}
}

// Crush is what a character is caught by: a body that it cannot get out of the way of, or that presses
// it against something harder than it can bear.
type Crush struct {
	// Found is false, and the rest is zero, if it is not being crushed.
	Found bool
	Body  BodyID
	// Normal is the way in which the body presses.
	Normal geom.Vec3
}

func publicCrush(c *character.Crush) Crush { return Crush{c.Body != 0, BodyID(c.Body), c.Normal} }

// characterBody returns the body of a new character, or what is wrong with either.
func characterBody(v *view.View, at components.Transform, collider components.Collider, c components.Character) (Body, error) {
	b := Body{Transform: at, RigidBody: components.RigidBody{Type: components.Kinematic}, Collider: collider}
	err := cmp.Or(view.Check(v, sim.Spawn, sim.Body(b)), view.Check(v, character.Set, c))
	if err == nil {
		err = character.CheckBody(v.Catalog.Current(), b.RigidBody, collider)
	}
	return b, refusal(err)
}

// SpawnCharacter makes a kinematic body that is a character. The collider's shape must be a capsule along Y.
func (w *World) SpawnCharacter(at components.Transform, collider components.Collider, c components.Character) (BodyID, error) {
	if err := w.view.Gate.Enter(); err != nil {
		return 0, err
	}
	b, err := characterBody(w.view, at, collider, c)
	if err != nil {
		return 0, err
	}
	id, err := w.Spawn(b)
	if err != nil {
		return 0, err
	}
	return id, w.SetCharacter(id, c)
}

// SetCharacter makes a kinematic capsule along Y a character, or changes one.
func (w *World) SetCharacter(id BodyID, c components.Character) error {
	r, err := w.record(id)
	if err != nil {
		return err
	}
	return id.blame(w.characters.Set(r, c))
}

// RemoveCharacter makes a character an ordinary kinematic body, at rest.
func (w *World) RemoveCharacter(id BodyID) error {
	_, err := w.character(id)
	if err == nil {
		w.characters.Remove(body.ID(id))
	}
	return err
}

// Character returns a character's settings.
func (w *World) Character(id BodyID) (components.Character, bool) {
	if e := w.characters.Find(body.ID(id)); e != nil {
		return e.Value.Def, true
	}
	return components.Character{}, false
}

func (w *World) character(id BodyID) (components.Character, error) {
	_, err := w.record(id)
	c, ok := w.Character(id)
	if err == nil && !ok {
		err = id.blame(ErrNoCharacter)
	}
	return c, err
}

// Walk sets the velocity that a character tries to keep.
func (w *World) Walk(id BodyID, velocity geom.Vec3) error {
	if err := w.beginEdit(); err != nil {
		return err
	}
	c, err := w.character(id)
	if err != nil {
		return err
	}
	c.Walk = velocity
	return w.SetCharacter(id, c)
}

// Jump makes a character leave the ground in the next step, at a speed in m/s. It does nothing to
// one that is off the ground by then; [World.SetVelocity] throws a character wherever it is.
func (w *World) Jump(id BodyID, speed float32) error {
	if _, err := w.character(id); err != nil {
		return err
	}
	return send(w, character.Jump, id, speed)
}

// Ground returns what a character stood on after the latest step. It finds nothing under another body.
func (w *World) Ground(id BodyID) Ground {
	if e := w.characters.Find(body.ID(id)); e != nil {
		return publicGround(&e.Value.Ground)
	}
	return Ground{}
}

// Crush returns what was crushing a character after the latest step. It finds nothing for another body.
func (w *World) Crush(id BodyID) Crush {
	if e := w.characters.Find(body.ID(id)); e != nil {
		return publicCrush(&e.Value.Crush)
	}
	return Crush{}
}

// SpawnCharacter is [Commands.Spawn] for a character.
func (c *Commands) SpawnCharacter(at components.Transform, collider components.Collider, def components.Character) (BodyID, error) {
	b, err := characterBody(c.queue.View(), at, collider, def)
	if err != nil {
		return 0, err
	}
	id, err := c.Spawn(b)
	if err != nil {
		return 0, err
	}
	return id, give(c, character.Set, id, def)
}

// Walk sets the velocity that a character tries to keep. It does nothing to another body.
func (c *Commands) Walk(id BodyID, velocity geom.Vec3) error {
	return give(c, character.Walk, id, velocity)
}

// Jump makes a character leave the ground. It does nothing to another body.
func (c *Commands) Jump(id BodyID, speed float32) error { return give(c, character.Jump, id, speed) }

// Ground returns what a character stood on after the last step. It finds nothing under another body.
func (t *Tick) Ground(id BodyID) Ground {
	if c := t.character(id); c != nil {
		return publicGround(&c.Ground)
	}
	return Ground{}
}

// Crush returns what was crushing a character after the last step. It finds nothing for another body.
func (t *Tick) Crush(id BodyID) Crush {
	if c := t.character(id); c != nil {
		return publicCrush(&c.Crush)
	}
	return Crush{}
}

func (t *Tick) character(id BodyID) *character.Character {
	if slot, ok := t.state.Bodies.Find(body.ID(id)); ok {
		return character.Of(t.state).At(slot)
	}
	return nil
}
