package game

import (
	"errors"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// PlayerHeight is in metres. The player's position is halfway up.
const PlayerHeight = 1.7

const (
	playerRadius = 0.33 // m
	walkSpeed    = 4.5  // m/s
	jumpSpeed    = 5    // m/s
	agility      = 12   // 1/s: how fast its pace and its heading follow the stick
)

var up, forward = geom.V(0, 1, 0), geom.V(0, 0, 1)

// Player is a character, except while it drives.
type Player struct {
	Entity  ecs.Entity // zero while it drives
	Driving bool
	Walk    geom.Vec3 // m/s
	Held    ecs.Entity

	heading    float32 // rad
	collider   components.Collider
	checkpoint geom.Vec3 // on the ground
	grip       archipelago.HookID
	passing    ecs.Entity // keeps what it holds from bumping into it
}

func (g *Game) walk(seconds float32, in Input) error {
	p, ease := &g.Player, 1-geom.Exp(-agility*seconds)
	// A character changes pace at once, so inertia is the game's to add.
	if p.Walk = p.Walk.Lerp(in.Move.Scale(walkSpeed), ease); in.Move == (geom.Vec3{}) && p.Walk.Length() < 0.05 {
		p.Walk = geom.Vec3{}
	}
	if way := geom.AxisAngle(up, p.heading).Unrotate(in.Move); in.Move != (geom.Vec3{}) {
		p.heading += ease * geom.Atan2(way.X, way.Z)
	}
	err := errors.Join(g.Physics.Walk(p.Entity, p.Walk), g.Physics.SetRotation(p.Entity, geom.AxisAngle(up, p.heading)))
	if in.Jump {
		err = errors.Join(err, g.Physics.Jump(p.Entity, jumpSpeed))
	}
	switch holding := !p.Held.IsZero(); {
	case holding && in.Throw:
		return errors.Join(err, g.throw())
	case holding && (in.Use || g.distanceTo(p.Held) > 3): // it has snagged
		return errors.Join(err, g.release())
	case in.Use && g.NearCar():
		return errors.Join(err, g.getIn())
	case in.Use:
		return errors.Join(err, g.pickUp())
	}
	return err
}

func (g *Game) distanceTo(e ecs.Entity) float32 {
	return g.Physics.Transform(e).Position.Sub(g.Physics.Transform(g.Avatar()).Position).Length()
}

// respawn puts the player at the checkpoint, and a car that it was driving back at its start.
func (g *Game) respawn() (err error) {
	if g.Player.Driving {
		err = errors.Join(g.Physics.Drive(g.Car, parked), g.place(g.Car, g.things.Get(g.Car).Home))
	} else if !g.Player.Entity.IsZero() {
		err = errors.Join(g.release(), g.Physics.Remove(g.Player.Entity))
	}
	return errors.Join(err, g.appear(g.Player.checkpoint.AddScaled(up, PlayerHeight/2+0.02), 0))
}

func (g *Game) appear(at geom.Vec3, heading float32) (err error) {
	p := &g.Player
	p.Driving, p.heading, p.Walk = false, heading, geom.Vec3{}
	clear(g.pushes)
	p.Entity, err = g.Physics.SpawnCharacter(
		components.Transform{Position: at, Rotation: geom.AxisAngle(up, heading)}, p.collider, components.Character{})
	return err
}
