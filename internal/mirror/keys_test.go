package mirror_test

import (
	"bytes"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

func TestLoadOntoKeepsTheGamesEntitiesAndHandles(t *testing.T) {
	played := rig.NewArena(t, archipelago.Config{})
	played.Floor()
	rubber := components.Material{Friction: 1, Restitution: 0.5}
	door, debris := played.Crate(0, 3, 0), played.Crate(5, 3, 0)
	played.OK(played.SetCollider(debris, components.Collider{Shape: rig.Sure(played.AddShape(rig.Sure(shape.Sphere(2)))), Material: rig.Sure(played.AddMaterial(rubber))}))
	hinge := rig.Sure(played.AddJoint(components.Joint{A: debris, B: door, JointDef: components.JointDef{Type: components.NoCollision}}))
	for i, e := range []ecs.Entity{door, debris, hinge} {
		give(played, e, archipelago.Key(i))
	}
	played.Run(20)
	var file bytes.Buffer
	played.OK(played.Save(&file))
	played.Run(60)

	for _, noScan := range []bool{false, true} {
		rig.InlineAndThreaded(t, archipelago.Config{NoScan: noScan}, func(a *rig.Arena) {
			capsule := rig.Sure(shape.Capsule(1, 1))
			pole, ice := rig.Sure(a.AddShape(capsule)), rig.Sure(a.AddMaterial(components.Material{}))
			unsaved, plain, ownDoor, ownHinge := a.Crate(9, 9, 9), a.Crate(7, 7, 7), a.Crate(1, 1, 1), a.World.NewEntity()
			for i, e := range []ecs.Entity{unsaved, ownDoor, ownHinge} {
				give(a, e, health{i})
			}
			give(a, ownDoor, archipelago.Key(0))
			give(a, ownHinge, archipelago.Key(2))

			_, err := a.LoadOnto(bytes.NewReader(file.Bytes()[:file.Len()-1]))
			a.Refused(err, "load")
			a.Same("after a failure", a.Transform(ownDoor), rig.Placed(1, 1, 1))

			var ball components.Collider
			for round := range 3 {
				loaded := rig.Sure(a.LoadOnto(bytes.NewReader(file.Bytes())))
				newDebris := loaded.Entity(debris)
				a.Same("the door", loaded.Entity(door), ownDoor)
				a.Same("the hinge", *rig.ComponentOf[components.Joint](a, ownHinge), components.Joint{A: newDebris, B: ownDoor, JointDef: rig.ComponentOf[components.Joint](played, hinge).JointDef})
				a.Same("the new entity's key", *rig.ComponentOf[archipelago.Key](a, newDebris), archipelago.Key(1))
				for i, e := range []ecs.Entity{unsaved, ownDoor, ownHinge} {
					a.Same("the game's component", *rig.ComponentOf[health](a, e), health{i})
				}
				a.Same("an unsaved body", has[components.RigidBody](a, unsaved) || a.World.Alive(plain), false)
				a.Same("its Transform", *rig.ComponentOf[components.Transform](a, unsaved), rig.Placed(9, 9, 9))

				if round == 0 {
					ball = *rig.ComponentOf[components.Collider](a, newDebris)
				}
				a.Same("the ball's handles", *rig.ComponentOf[components.Collider](a, newDebris), ball)
				a.Same("the door's shape", rig.ComponentOf[components.Collider](a, ownDoor).Shape, a.Cube)
				a.Same("the game's shape", a.Shape(pole), capsule)
				for id, want := range map[components.MaterialID]components.Material{ice: {}, ball.Material: rubber} {
					got, _ := a.Material(id)
					a.Same("a material", got, want)
				}
				a.Run(60)
				a.Same("the hash", rig.Sure(a.Hash()), rig.Sure(played.Hash()))
			}
			give(a, unsaved, archipelago.Key(2))
			_, err = a.LoadOnto(bytes.NewReader(file.Bytes()))
			a.Refused(err, "key 2")
		})
	}
}

func TestLoadOntoRenamesEveryHandle(t *testing.T) {
	played := rig.MatchAfter(t, 3, 90)
	file := played.Saved()
	m := rig.EmptyMatch(t, 3, archipelago.Config{})
	for i := range 5 {
		rig.Sure(m.AddShape(rig.Sure(shape.Sphere(float32(10 + i)))))
		rig.Sure(m.AddMaterial(components.Material{Friction: float32(10 + i)}))
	}
	rig.Sure(m.LoadOnto(bytes.NewReader(file)))
	handles := *rig.ViewOf(m.Physics).Catalog.Current()
	rig.Sure(m.LoadOnto(bytes.NewReader(file)))
	if *rig.ViewOf(m.Physics).Catalog.Current() != handles {
		t.Error("a second load added shapes or materials")
	}
	for range 60 {
		m.OK(m.Step())
		m.OK(played.Step())
	}
	if got, want := rig.Sure(m.Hash()), rig.Sure(played.Hash()); got != want {
		t.Errorf("the hash is %#x, want %#x", got, want)
	}
}
