package main

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/ragdoll"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRunTellsTheStory(t *testing.T) {
	var out strings.Builder
	check(t, run(&out, archipelago.Config{}))
	var fallen int
	_, err := fmt.Sscanf(out.String(), `the player pushes the door open
the player trips the trigger on the dais
the guard is shot, and flies into the crates
all is still
%d of 10 crates fell
`, &fallen)
	if err != nil || fallen < 3 {
		t.Fatalf("%v in:\n%s", err, &out)
	}
}

func TestTheEndIsTheSameInlineAndThreaded(t *testing.T) {
	var hashes [2]uint64
	for i, config := range []archipelago.Config{{Workers: 1}, {Workers: 3, Threaded: true}} {
		world := ecs.NewWorld()
		physics, err := archipelago.New(&world, config)
		check(t, err)
		g, err := newGame(physics, io.Discard)
		check(t, err)
		check(t, g.play())

		if at := physics.Transform(g.player).Position; !physics.Ground(g.player).Found || geom.Abs(at.X-3.2) > 0.05 || geom.Abs(at.Y-1.11) > 0.002 {
			t.Errorf("the player is at %v, want it on the dais at the trigger's edge", at)
		}
		if at := physics.Transform(g.guard.Bodies[ragdoll.Chest]).Position; at.X < 8.5 || at.Y > 1 {
			t.Errorf("the guard's chest is at %v, want it down among the crates", at)
		}
		hinge, err := physics.JointState(g.hinge)
		if check(t, err); geom.Abs(hinge.Coordinate) > 0.05 {
			t.Errorf("the door stands at %v rad, want it closed", hinge.Coordinate)
		}
		hashes[i], err = physics.Hash()
		check(t, err)
		check(t, physics.Close())
	}
	if hashes[0] != hashes[1] {
		t.Errorf("the hash is %#x inline and %#x threaded", hashes[0], hashes[1])
	}
}
