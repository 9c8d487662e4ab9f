package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/ragdoll"
)

const (
	walkSpeed   = 2   // m/s
	shotImpulse = 450 // N·s: a film's idea of a bullet
	// patience is how many steps the game waits for anything to happen.
	patience = 20 * 60
)

type game struct {
	level
	physics *archipelago.Physics
	guard   ragdoll.Ragdoll
	log     *log.Logger
}

func newGame(physics *archipelago.Physics, out io.Writer) (*game, error) {
	l, err := buildLevel(physics)
	return &game{level: l, physics: physics, log: log.New(out, "", 0)}, err
}

// play runs the story. Each beat does something, and then the world runs until it has had its effect.
func (g *game) play() error {
	for _, beat := range []struct {
		act   func() error
		until func() bool
		tell  string
	}{
		{g.setOff, g.doorIsOpen, "the player pushes the door open"},
		{nil, g.triggerIsTripped, "the player trips the trigger on the dais"},
		{g.duel, g.guardHitsCrate, "the guard is shot, and flies into the crates"},
		{nil, g.guardIsAtRest, "all is still"},
	} {
		if beat.act != nil {
			if err := beat.act(); err != nil {
				return err
			}
		}
		if err := g.runUntil(beat.until); err != nil {
			return fmt.Errorf("waiting until %s: %w", beat.tell, err)
		}
		g.log.Print(beat.tell)
	}
	return nil
}

// runUntil is the main loop. With a window it would call Update with each frame's time, and draw.
func (g *game) runUntil(done func() bool) error {
	for range patience {
		if err := g.physics.Step(); err != nil || done() {
			return err
		}
	}
	return errors.New("it never happened")
}

func (g *game) setOff() error { return g.physics.Walk(g.player, geom.V(walkSpeed, 0, 0)) }

func (g *game) doorIsOpen() bool {
	hinge, err := g.physics.JointState(g.hinge)
	return err == nil && hinge.Coordinate > math.Pi/4
}

func (g *game) triggerIsTripped() bool {
	return slices.ContainsFunc(g.physics.Events(), func(e archipelago.Event) bool {
		return e.Kind == archipelago.Enter && e.A == g.trigger && e.B == g.player
	})
}

// duel stops the player, calls up the guard and shoots at its chest.
func (g *game) duel() error {
	if err := g.physics.Walk(g.player, geom.Vec3{}); err != nil {
		return err
	}
	guards, err := ragdoll.NewBuilder(g.physics, ragdoll.Def{})
	if err != nil {
		return err
	}
	facingPlayer := geom.AxisAngle(geom.V(0, 1, 0), -math.Pi/2)
	g.guard, err = guards.Spawn(ragdoll.Pose{Transform: components.Transform{Position: geom.V(7.8, 0, 0), Rotation: facingPlayer}})
	if err != nil {
		return err
	}
	return g.shoot(g.physics.Transform(g.guard.Bodies[ragdoll.Chest]).Position)
}

// shoot strikes the first thing between the player and the target. A ray does not hit the solid
// that it starts in, so the player is safe from it.
func (g *game) shoot(target geom.Vec3) error {
	muzzle := g.physics.Transform(g.player).Position
	aim := target.Sub(muzzle).Normalize()
	hit, err := g.physics.Raycast(archipelago.Ray{Origin: muzzle, Direction: aim, Length: 100}, archipelago.Filter{})
	if err != nil || !hit.Found {
		return err
	}
	return g.physics.AddImpulseAt(hit.Entity, aim.Scale(shotImpulse), hit.Point)
}

func (g *game) guardHitsCrate() bool {
	for _, e := range g.physics.Events() {
		for crate := range g.crates {
			if other, ok := e.Other(crate); ok && e.Kind == archipelago.Hit && slices.Contains(g.guard.Bodies[:], other) {
				return true
			}
		}
	}
	return false
}

// guardIsAtRest needs to look at one part only, since joined bodies sleep together.
func (g *game) guardIsAtRest() bool { return g.physics.Asleep(g.guard.Bodies[ragdoll.Pelvis]) }

func (g *game) fallenCrates() (fallen int) {
	for crate, height := range g.crates {
		if g.physics.Transform(crate).Position.Y < height-0.25 {
			fallen++
		}
	}
	return fallen
}
