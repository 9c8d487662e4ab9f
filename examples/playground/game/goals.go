package game

import (
	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/geom"
)

// The places of the goals in [Goals] and [Game.Done].
const (
	Push = iota
	Throw
	Ride
	Cross
	Part
	Drive
)

// Goals are what there is to do.
var Goals = [...]string{
	Push: "Push a crate", Throw: "Pick one up and throw it", Ride: "Ride the lift", Cross: "Cross the rope bridge",
	Part: "Walk through the curtain", Drive: "Drive into the crates",
}

// score reads what the latest update took in.
func (g *Game) score() {
	for _, e := range g.Physics.Events() {
		other, ok := e.Other(g.Avatar())
		switch {
		case !ok || !g.is(other, Crate):
		case g.Player.Driving:
			g.Done[Drive] = g.Done[Drive] || e.Kind == archipelago.Hit
		case e.Kind == archipelago.Begin:
			g.pushes[other] = g.Physics.Transform(other).Position
		case e.Kind == archipelago.End:
			delete(g.pushes, other)
		}
	}
	if g.Player.Driving {
		return
	}
	for crate, from := range g.pushes {
		g.Done[Push] = g.Done[Push] || g.Physics.Transform(crate).Position.Sub(from).Length() > 0.5
	}
	at, ground := g.Physics.Transform(g.Player.Entity).Position, g.Physics.Ground(g.Player.Entity)
	g.Done[Ride] = g.Done[Ride] || ground.Entity == g.Lift && at.Y > TowerHeight
	if ground.Found && at.Y > TowerHeight && at.Z > BridgeTo {
		g.Done[Cross], g.Player.checkpoint = true, geom.V(0, TowerHeight, BridgeTo+1)
		g.Done[Part] = g.Done[Part] || at.Z > GateZ+0.5
	}
}
