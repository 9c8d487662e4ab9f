package game

import (
	"errors"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// In the player's axes.
var (
	hands         = geom.V(0, 0.35, 0.8) // m
	throwVelocity = geom.V(0, 3.5, 9)    // m/s
)

// InReach returns the crate or the ball that the player would pick up, or the zero entity.
func (g *Game) InReach() ecs.Entity {
	loose := &archipelago.Selector{Accept: func(id archipelago.BodyID) bool {
		e, _ := g.Physics.Entity(id)
		return g.is(e, Crate) || g.is(e, Ball)
	}}
	hit, _ := g.Physics.ClosestPoint(geom.Pose(g.Physics.Transform(g.Player.Entity)).Apply(hands), 1.1, archipelago.Filter{Select: loose})
	return hit.Entity
}

// pickUp leaves what it takes dynamic and steers it by its velocity, so that it still meets walls.
func (g *Game) pickUp() error {
	p, thing := &g.Player, g.InReach()
	if thing.IsZero() {
		return nil
	}
	player, noPlayer := g.Physics.ID(p.Entity)
	held, err := g.Physics.ID(thing)
	if err = errors.Join(err, noPlayer); err != nil {
		return err
	}
	if p.passing, err = g.Physics.IgnorePair(p.Entity, thing); err != nil {
		return err
	}
	p.Held = thing
	// The hook runs on the physics thread, so it uses its Tick and these two IDs, and nothing of the Game.
	p.grip, err = g.Physics.AddHook(func(t *archipelago.Tick) {
		const stiffness = 15 // 1/s
		a, okA := t.Body(player)
		b, okB := t.Body(held)
		if okA && okB {
			way := geom.Pose(a.Transform).Apply(hands).Sub(b.Transform.Position)
			turn := a.Transform.Rotation.Mul(b.Transform.Rotation.Inverse()).RotationVector()
			_ = t.SetVelocity(held, components.Velocity{Linear: a.Velocity.Linear.AddScaled(way, stiffness), Angular: turn.Scale(stiffness / 2)})
		}
	})
	return err
}

func (g *Game) release() error {
	p := &g.Player
	if p.Held.IsZero() {
		return nil
	}
	p.Held = ecs.Entity{}
	return errors.Join(g.Physics.RemoveHook(p.grip), g.Physics.Remove(p.passing))
}

func (g *Game) throw() error {
	thing, facing := g.Player.Held, geom.AxisAngle(up, g.Player.heading)
	g.Done[Throw] = true
	return errors.Join(g.release(), g.Physics.SetVelocity(thing, components.Velocity{
		Linear: facing.Rotate(throwVelocity).AddScaled(g.Player.Walk, 0.5), Angular: facing.Rotate(geom.V(3, 0, 0)),
	}))
}
