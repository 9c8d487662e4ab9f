package character_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// sheet makes a one-sided square of two triangles in each of cells² cells, whose front faces up.
func (y *yard) sheet(at components.Transform, half float32, cells int) ecs.Entity {
	var triangles [][3]geom.Vec3
	corner := func(x, z int) geom.Vec3 {
		return geom.V(float32(2*x-cells), 0, float32(2*z-cells)).Scale(half / float32(cells))
	}
	for i := range cells * cells {
		x, z := i%cells, i/cells
		triangles = append(triangles,
			[3]geom.Vec3{corner(x, z), corner(x, z+1), corner(x+1, z+1)}, [3]geom.Vec3{corner(x, z), corner(x+1, z+1), corner(x+1, z)})
	}
	return y.spawn(archipelago.Body{
		Transform: at, RigidBody: components.RigidBody{Type: components.Static}, Collider: components.Collider{Shape: y.handle(yardMesh(triangles))},
	})
}

func TestAJumpThroughAOneSidedMeshKeepsItsArc(t *testing.T) {
	for _, c := range []struct {
		jump, pace float32
		lands      bool
	}{{7, 0, true}, {7, 3, true}, {5.5, 0, false}, {5.5, 3, false}, {3, 0, false}} {
		for _, cells := range []int{1, 40} {
			inPlainYard(t, []any{c, cells}, func(y *yard) {
				ground, sheet := y.floor(), y.sheet(components.Transform{Position: geom.V(0, 2, 0)}, 10, cells)
				hero := y.walker(geom.Vec3{}, geom.V(c.pace, 0, 0.1))
				y.run(1)
				y.ok(y.Jump(hero, c.jump))
				y.run(100, func() {
					if time := float32(y.Steps()-1) / 60; !y.Ground(hero).Found {
						y.near("its height", y.at(hero).Y, heroHeight+time*(c.jump-9.81/2*time), 0.035)
					}
				})
				if c.lands {
					ground = sheet
				}
				y.standsOn(hero, ground)
				y.near("its X", y.at(hero).X, c.pace*101/60, 0.002)
			})
		}
	}
}

func TestItWalksThroughTheBackOfAWallAtItsPace(t *testing.T) {
	y := newYard(t, archipelago.Config{Workers: 1}, false)
	y.floor()
	y.sheet(components.Transform{Position: geom.V(1, 0, 0), Rotation: geom.Between(geom.V(0, 1, 0), geom.V(1, 0, 0))}, 4, 8)
	hero := y.walker(geom.Vec3{}, geom.V(2, 0, 0))
	y.run(60, func() { y.near("its X", y.at(hero).X, float32(y.Steps())/30, 0.035) })
	y.ok(y.Walk(hero, geom.V(-2, 0, 0)))
	y.run(60)
	y.isAt(hero, geom.V(1.3105, heroHeight, 0), 0.002)
}

func TestItJumpsInTheStepOfASpawnOrATeleport(t *testing.T) {
	for _, height := range []float32{-0.0105, 0, 0.09, 2} {
		inEveryYard(t, func(y *yard) {
			y.floor()
			hero, want := y.walker(geom.V(0, height, 0), geom.Vec3{}), float32(5)
			if height > 0.3 {
				want = 0
			}
			for range 2 {
				y.ok(y.Jump(hero, 5))
				y.run(2)
				y.near("its rise", y.Velocity(hero).Linear.Y, want-1.5*9.81/60, 0.001)
				y.run(90)
				y.ok(y.Teleport(hero, components.Transform{Position: geom.V(5, heroHeight+height, 0)}))
			}
		})
	}
}

func TestCharactersOnOnePointPart(t *testing.T) {
	for _, count := range []int{2, 5, 30, 150} {
		inPlainYard(t, count, func(y *yard) {
			floor, heroes := y.floor(), make([]ecs.Entity, count)
			for i := range heroes {
				heroes[i] = y.walker(geom.Vec3{}, geom.Vec3{})
			}
			y.run(60+2*count, func() {
				for _, hero := range heroes {
					y.atMost("its speed", y.speed(hero), 2.01)
					y.standsOn(hero, floor)
				}
			})
			for i, a := range heroes {
				for _, b := range heroes[:i] {
					y.atMost("their overlap", 0.6-y.at(a).Sub(y.at(b)).Length(), 0)
				}
			}
		})
	}
}

func BenchmarkCharactersOnOnePoint(b *testing.B) {
	for _, c := range []struct {
		count  int
		ignore uint32
	}{{500, 0}, {4000, 0}, {500, 2}, {4000, 2}} {
		count := c.count
		b.Run(fmt.Sprintf("%d,ghosts=%v", count, c.ignore != 0), func(b *testing.B) {
			const steps = 60
			for b.Loop() {
				y := newYard(b, archipelago.Config{Workers: 1}, false)
				y.floor()
				capsule := y.capsule()
				capsule.Layer, capsule.Ignore = 2, c.ignore
				for range count {
					_, err := y.SpawnCharacter(components.Transform{Position: geom.V(0, heroHeight, 0)}, capsule, components.Character{})
					y.ok(err)
				}
				y.run(steps)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count*steps), "ns/character")
		})
	}
}

func TestCommandsSpawnACharacter(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		floor, def := y.floor(), components.Character{Walk: geom.V(2, 0, 0), Mass: 60}
		id, err := y.Commands(1).SpawnCharacter(components.Transform{Position: geom.V(0, heroHeight, 0)}, y.capsule(), def)
		y.ok(err)
		y.ok(y.Commands(1).Jump(id, 3))
		y.run(1)
		hero, _ := y.Entity(id)
		if *y.character(hero) != def || y.Velocity(hero).Linear.Y < 2.9 {
			y.t.Fatalf("the component is %+v, and the velocity %v", *y.character(hero), y.Velocity(hero))
		}
		y.character(hero).Walk.X = 1
		y.run(60)
		y.standsOn(hero, floor)
		y.isAt(hero, geom.V(1+2.0/60, heroHeight, 0), 0.001)

		_, err = y.Commands(1).SpawnCharacter(components.Transform{}, components.Collider{Shape: y.handle(shape.Sphere(1))}, def)
		y.refuses(err, "capsule")
		_, err = y.Commands(1).SpawnCharacter(components.Transform{}, y.capsule(), components.Character{Mass: -1})
		y.refuses(err, "Character.Mass")
		y.run(1)
		y.near("the kinematic bodies", float32(y.Stats().Kinematic), 1, 0)
	})
}

func TestItCrouchesAndStandsOnlyWhereThereIsRoom(t *testing.T) {
	for _, queued := range []bool{false, true} {
		inEveryYard(t, func(y *yard) {
			floor, hero := y.floor(), y.walker(geom.Vec3{}, geom.V(2, 0, 0))
			y.block(geom.V(2, 1.5, 0), geom.V(1, 0.2, 2))
			y.crate(geom.V(4, 1.5, 0), geom.V(0.2, 0.2, 0.2), 0)
			id, err := y.ID(hero)
			y.ok(err)
			tall, low := y.capsule().Shape, y.handle(shape.Capsule(heroRadius, 0.25))
			become := func(capsule components.ShapeID, fits bool) {
				if queued {
					y.ok(y.Commands(0).SetCharacterShape(id, capsule))
				} else if err := y.SetCharacterShape(hero, capsule); fits && err != nil || !fits && !errors.Is(err, archipelago.ErrNoRoom) {
					y.t.Fatalf("at %v the error is %v", y.at(hero), err)
				}
				y.run(1)
				y.standsOn(hero, floor)
				if got := (*components.Collider)(y.world.Get(hero, ecs.ComponentID[components.Collider](&y.world))).Shape; got == capsule != fits {
					y.t.Fatalf("at %v the shape is %d, after asking for %d", y.at(hero), got, capsule)
				}
			}
			y.run(30)
			y.isAt(hero, geom.V(0.6895, heroHeight, 0), 0.002)
			become(low, true)
			y.near("its rise", y.Velocity(hero).Linear.Y, 0, 0.001)
			y.run(29)
			y.isAt(hero, geom.V(1.6895, heroHeight-0.35, 0), 0.002)
			become(tall, false)
			y.run(49)
			become(tall, true)
			y.near("its height", y.at(hero).Y, heroHeight, 0.001)
			y.refuses(y.SetCharacterShape(hero, y.handle(shape.Sphere(1))), "capsule")
			y.refuses(y.Commands(0).SetCharacterShape(id, 999), "Collider.Shape is 999")
			if err := y.SetCharacterShape(floor, low); !errors.Is(err, archipelago.ErrNoCharacter) {
				y.t.Fatalf("a floor that crouches gives %v", err)
			}
		})
	}
}

func TestOnlyWhatItCannotLiftKeepsItDown(t *testing.T) {
	for _, mass := range []float32{1, 500} {
		inPlainYard(t, mass, func(y *yard) {
			y.floor()
			hero := y.walker(geom.Vec3{}, geom.Vec3{})
			y.ok(y.SetCharacterShape(hero, y.handle(shape.Capsule(heroRadius, 0.25))))
			load := y.crate(geom.V(0, 1.3, 0), geom.V(0.5, 0.1, 0.5), 0)
			y.ok(y.SetRigidBody(load, components.RigidBody{Mass: mass, Lock: components.AllTurns}))
			y.run(30)
			if err := y.SetCharacterShape(hero, y.capsule().Shape); errors.Is(err, archipelago.ErrNoRoom) != (mass > 50) {
				y.t.Fatalf("the error is %v", err)
			}
			y.run(60, func() { y.atMost("the load's speed", y.speed(load), 6) })
		})
	}
}
