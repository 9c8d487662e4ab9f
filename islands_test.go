package archipelago_test

import (
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func TestIslandsNameWhatKeepsThemAwake(t *testing.T) {
	s := rig.NewArena(t, archipelago.Config{})
	floating := func(x float32, v components.Velocity) ecs.Entity {
		e := addCube(s, components.Dynamic, x, 0)
		s.OK(s.SetRigidBody(e, components.RigidBody{NoGravity: true}))
		s.OK(s.SetVelocity(e, v))
		return e
	}
	belt := addCube(s, components.Kinematic, 0, 0)
	s.OK(s.SetVelocity(belt, components.Velocity{Linear: geom.V(0.001, 0, 0)}))
	rider := addCube(s, components.Dynamic, 0, 1)
	addCube(s, components.Dynamic, 0, 2)
	addCube(s, components.Dynamic, 0, 3)

	axle, wheel := floating(10, components.Velocity{}), floating(12, components.Velocity{Angular: geom.V(2, 0, 0)})
	_, err := s.Join(axle, wheel, geom.V(11, 0, 0), geom.V(1, 0, 0), components.JointDef{Type: components.Hinge})
	s.OK(err)
	drifter, prodded := floating(20, components.Velocity{Linear: geom.V(0, 3, 0)}), floating(30, components.Velocity{})
	floating(40, components.Velocity{}) // falls asleep
	for range 120 {
		s.OK(s.Wake(prodded))
		s.Run(1)
	}

	islands := rig.Sure(s.AppendIslands(nil))
	if len(islands) != 4 {
		t.Fatalf("the islands are %v, want 4", islands)
	}
	for i, want := range []struct {
		bodies int
		keeper ecs.Entity
		reason archipelago.AwakeReason
		text   string
	}{
		{3, rider, archipelago.AwakeCarried, "3 bodies: entity 2.0 rides kinematic entity 1.0"},
		{2, wheel, archipelago.AwakeSpinning, "spins at 2 rad/s"},
		{1, drifter, archipelago.AwakeMoving, "moves at 3 m/s"},
		{1, prodded, archipelago.AwakeResting, "has rested only 0.017 s"},
	} {
		got := islands[i]
		if got.Bodies != want.bodies || got.Restless != 1 || got.Keeper != want.keeper || got.Reason != want.reason || !strings.Contains(got.String(), want.text) {
			t.Errorf("island %d is %q (%v, %d restless), want %+v", i, got, got.Reason, got.Restless, want)
		}
	}
}

func TestIslandsTellOfOverlap(t *testing.T) {
	s := rig.NewArena(t, archipelago.Config{NoGravity: true})
	addCube(s, components.Static, 0, 0)
	s.OK(s.SetRigidBody(addCube(s, components.Dynamic, 0, 0.6), components.RigidBody{Lock: components.AllTurns}))
	s.Run(2)
	if islands := rig.Sure(s.AppendIslands(nil)); len(islands) != 1 || islands[0].Reason != archipelago.AwakePushed {
		t.Errorf("the islands are %v", islands)
	}
}

func TestIslandsTellOfNoSleep(t *testing.T) {
	s := rig.NewArena(t, archipelago.Config{NoGravity: true, NoSleep: true})
	addCube(s, components.Dynamic, 0, 0)
	s.Run(60)
	if islands := rig.Sure(s.AppendIslands(nil)); len(islands) != 1 || islands[0].String() != "1 body: Config.NoSleep is set" {
		t.Errorf("the islands are %v", islands)
	}
}

func addCube(a *rig.Arena, kind components.BodyType, x, y float32) ecs.Entity {
	return rig.Sure(a.Spawn(rig.BodyAt(kind, a.Cube, x, y, 0)))
}
