package archipelago

import (
	"cmp"
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Ground is what a character stands on.
type Ground struct {
	// Found is false, and the rest is zero, in the air and on a slope too steep to stand on.
	Found bool
	// Entity is zero in a [Tick], which knows no entities.
	Entity ecs.Entity
	Body   BodyID
	// Normal and Velocity are those of the surface under the character.
	Normal, Velocity geom.Vec3
	Material         components.MaterialID
}

func publicGround(g *sim.Ground) Ground {
	return Ground{Found: g.Body != 0, Body: BodyID(g.Body), Normal: g.Normal, Velocity: g.Velocity, Material: g.Material}
}

// SpawnCharacter makes an entity that is a kinematic body and a character. The collider's shape
// must be a capsule along Y. Adding a [components.Character] to such a body does the same.
func (p *Physics) SpawnCharacter(at components.Transform, collider components.Collider, c components.Character) (ecs.Entity, error) {
	if err := p.enterUnlocked(); err != nil {
		return ecs.Entity{}, err
	}
	def := sim.Body{Transform: at, Rigid: components.RigidBody{Type: components.Kinematic}, Collider: collider}
	if err := cmp.Or(p.checkBody(&def), sim.CheckCharacter(c)); err != nil {
		return ecs.Entity{}, refusal(err)
	}
	catalog := p.currentCatalog()
	if err := catalog.CheckWalker(def.Rigid, collider); err != nil {
		return ecs.Entity{}, refusal(err)
	}
	id, err := p.admit(&def)
	if err != nil {
		return ecs.Entity{}, refusal(err)
	}
	p.pending.Add(sim.Command{Op: sim.Spawn, ID: id, Body: def})
	return p.world.NewEntityFn(func(e ecs.Entity) {
		r := p.track(id, e, &def)
		p.show(r)
		p.writeCharacter(r, p.characters.track(id), c)
	}, append([]ecs.ID{p.characters.component}, p.bodies.components...)...), nil
}

// characterOf is bodyOf for a character.
func (p *Physics) characterOf(e ecs.Entity) (*view.Record, *characterRecord, error) {
	r, err := p.bodyOf(e)
	if err != nil {
		return nil, nil, err
	}
	c, err := p.syncCharacter(e)
	if err == nil && c == nil {
		err = fmt.Errorf("%w: the entity has no Character", ErrNoCharacter)
	}
	return r, c, about(e, err)
}

// Walk sets the velocity that a character tries to keep, as a write to its Character.Walk does.
func (p *Physics) Walk(e ecs.Entity, velocity geom.Vec3) error {
	r, c, err := p.characterOf(e)
	if err != nil {
		return err
	}
	def := c.component
	def.Walk = velocity
	if err := cmp.Or(sim.CheckCharacter(def), checkRoom(&p.pending)); err != nil {
		return about(e, err)
	}
	p.writeCharacter(r, c, def)
	return nil
}

// Jump makes a character leave the ground in the next step, at a speed in m/s. It does nothing to
// one that is off the ground by then; [Physics.SetVelocity] throws a character wherever it is.
func (p *Physics) Jump(e ecs.Entity, speed float32) error {
	r, _, err := p.characterOf(e)
	if err != nil {
		return err
	}
	if err := cmp.Or(sim.CheckJump(speed), checkRoom(&p.pending)); err != nil {
		return about(e, err)
	}
	p.pending.Add(sim.Command{Op: sim.Jump, ID: r.ID, Vector: geom.Vec3{Y: speed}})
	return nil
}

// Ground returns what a character stood on after the latest step. It finds nothing under an
// entity that is no character.
func (p *Physics) Ground(e ecs.Entity) Ground {
	if p.enter() != nil {
		return Ground{}
	}
	var ground Ground
	if r := p.recordOf(e); r != nil {
		if c := p.characters.find(r.ID); c != nil {
			ground = publicGround(&c.ground)
			ground.Entity = p.entityOf(c.ground.Body)
		}
	}
	return ground
}

// Walk sets the velocity that a character tries to keep. It does nothing to another body.
func (c *Commands) Walk(id BodyID, velocity geom.Vec3) error {
	return c.toCharacter(id, sim.Walk, velocity, sim.CheckCharacter(components.Character{Walk: velocity}))
}

// Jump makes a character leave the ground. It does nothing to another body.
func (c *Commands) Jump(id BodyID, speed float32) error {
	return c.toCharacter(id, sim.Jump, geom.Vec3{Y: speed}, sim.CheckJump(speed))
}

func (c *Commands) toCharacter(id BodyID, op sim.Op, vector geom.Vec3, bad error) error {
	return c.add(func() (sim.Command, error) {
		if err := cmp.Or(c.checkLive(id), bad); err != nil {
			return sim.Command{}, fmt.Errorf("body %#x: %w", uint64(id), err)
		}
		return sim.Command{Op: op, ID: body.ID(id), Vector: vector}, nil
	})
}

// Ground returns what a character stood on after the last step. It finds nothing under another body.
func (t *Tick) Ground(id BodyID) Ground {
	if slot, ok := t.state.Bodies.Find(body.ID(id)); ok {
		if c := t.state.Character(slot); c != nil {
			return publicGround(&c.Ground)
		}
	}
	return Ground{}
}
