package character_test

import (
	"math"
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func TestCharacterRidesPlatforms(t *testing.T) {
	for name, v := range map[string]geom.Vec3{"level": {X: 5, Z: -1}, "up": {Y: 8}, "down": {X: 1, Y: -8}} {
		t.Run(name, func(t *testing.T) {
			inEveryYard(t, func(y *yard) {
				platform := y.platform(geom.V(0, -0.1, 0), geom.V(2, 0.1, 2), components.Velocity{})
				hero, neighbour := y.walker(geom.Vec3{}, geom.Vec3{}), y.walker(geom.V(0.62, 0, 0), geom.Vec3{})
				y.run(1)
				y.ok(y.SetVelocity(platform, components.Velocity{Linear: v}))
				y.run(60, func() { y.standsOn(hero, platform) })
				y.isAt(hero, v.Add(geom.V(0, heroHeight, 0)), 0.002)
				y.isAt(neighbour, v.Add(geom.V(0.62, heroHeight, 0)), 0.002)
				y.near("the error of the ground's velocity", y.Ground(hero).Velocity.Sub(v).Length(), 0, 0.001)
				y.near("the error of its velocity", y.Velocity(hero).Linear.Sub(v).Length(), 0, 0.01)

				// A jump keeps the platform's velocity, and so lands where it began.
				y.ok(y.Jump(hero, 3))
				y.run(35, func() { y.standsOn(hero, ecs.Entity{}) })
				y.run(5)
				y.standsOn(hero, platform)
				y.isAt(hero, y.at(platform).Add(geom.V(0, 0.1+heroHeight, 0)), 0.005)
			})
		})
	}
}

func TestCharacterRidesARoundabout(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		disc, hero := y.platform(geom.V(0, -0.1, 0), geom.V(4, 0.1, 4), components.Velocity{}), y.walker(geom.V(3, 0, 0), geom.Vec3{})
		y.run(1)
		y.ok(y.SetVelocity(disc, components.Velocity{Angular: geom.V(0, math.Pi/2, 0)}))
		y.run(300)
		y.isAt(hero, geom.V(0, heroHeight, -3), 0.003)
		y.near("its facing", y.Transform(hero).Rotation.Rotate(geom.V(1, 0, 0)).Z, -1, 1e-4)
		y.near("the ground's speed", y.Ground(hero).Velocity.Length(), 3*math.Pi/2, 0.01)
	})
}

func TestCharacterIsSweptOffAPlatformByAWall(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.platform(geom.V(0, -0.1, 0), geom.V(10, 0.1, 2), components.Velocity{Linear: geom.V(3, 0, 0)})
		y.block(geom.V(2, 1, 0), geom.V(1, 0.9, 2))
		hero := y.walker(geom.Vec3{}, geom.Vec3{})
		y.run(60)
		y.isAt(hero, geom.V(1-0.3105, heroHeight, 0), 0.002)
	})
}

func TestCharacterIsShovedButNotThroughAWall(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		y.platform(geom.V(-2, 1, 0), geom.V(1, 1, 2), components.Velocity{Linear: geom.V(2, 0, 0)})
		y.block(geom.V(3.01, 2, 0), geom.V(0.01, 2, 5))
		hero := y.walker(geom.Vec3{}, geom.Vec3{})
		y.run(60)
		y.isAt(hero, geom.V(1.3105, heroHeight, 0), 0.002)
		y.run(90, func() { y.near("its X", y.at(hero).X, 0, 2.691) })
	})
}

func TestCharacterReportsItsGroundAndRidesABelt(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		material, err := y.AddMaterial(components.Material{Friction: 1, SurfaceVelocity: geom.V(2, 0, 0)})
		y.ok(err)
		b := y.blockBody(geom.V(0, -1, 0), geom.V(10, 1, 10))
		b.Collider.Material = material
		belt, hero := y.spawn(b), y.walker(geom.Vec3{}, geom.Vec3{})
		y.run(61)
		y.isAt(hero, geom.V(2, heroHeight, 0), 0.001)
		id, err := y.ID(belt)
		y.ok(err)
		want := archipelago.Ground{Found: true, Entity: belt, Body: id, Normal: geom.V(0, 1, 0), Velocity: geom.V(2, 0, 0), Material: material}
		if got := y.Ground(hero); got != want {
			y.t.Fatalf("the ground is %+v, want %+v", got, want)
		}
		y.ok(y.Remove(belt))
		y.run(1)
		y.standsOn(hero, ecs.Entity{})
	})
}

func TestCharacterPushesWhatItsStrengthCanMove(t *testing.T) {
	// Friction holds a crate with 5.9 N for each kg.
	for name, c := range map[string]struct{ mass, strength, moved, tolerance float32 }{
		"light": {20, 0, 3.5, 0.2}, "heavy": {100, 0, 0, 0.002}, "strong": {100, 3000, 3.5, 0.2}, "ten tonnes": {1e4, 0, 0, 0.001},
	} {
		t.Run(name, func(t *testing.T) {
			inEveryYard(t, func(y *yard) {
				y.floor()
				crate := y.crate(geom.V(1, 0.5, 0), geom.V(0.5, 0.5, 0.5), c.mass)
				hero := y.hero(geom.Vec3{}, components.Character{Walk: geom.V(2, 0, 0), Strength: c.strength})
				y.run(120)
				y.isAt(crate, geom.V(1+c.moved, 0.5, 0), c.tolerance)
				y.near("the gap", y.at(crate).X-y.at(hero).X-0.8, 0.03, 0.025)
			})
		})
	}
}

func TestCharacterPushesWithJustItsStrength(t *testing.T) {
	y := newYard(t, archipelago.Config{Workers: 1}, false)
	y.floor()
	block := y.crate(geom.V(0.82, 1, 0), geom.V(0.5, 0.5, 0.5), 1e4)
	y.ok(y.SetRigidBody(block, components.RigidBody{Mass: 1e4, NoGravity: true}))
	y.walker(geom.Vec3{}, geom.V(8, 0, 0))
	y.run(120)
	y.near("the momentum", 1e4*y.Velocity(block).Linear.X, 500*2, 1)
}

func TestCharacterDoesNotCrushACrate(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		y.block(geom.V(2.01, 1, 0), geom.V(0.01, 1, 5))
		crate, hero := y.crate(geom.V(1, 0.4, 0), geom.V(0.4, 0.4, 0.4), 5), y.walker(geom.Vec3{}, geom.V(5, 0, 0))
		y.run(180, func() { y.near("the crate's X", y.at(crate).X, 1, 0.65) })
		y.isAt(crate, geom.V(1.6, 0.4, 0), 0.005)
		y.near("the gap", y.at(crate).X-y.at(hero).X-0.7, 0.005, 0.007) // from touching to the skin
	})
}

func TestCharacterStepsOntoAHeavyBlockWithoutShovingIt(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		block := y.crate(geom.V(3, 0.14, 0), geom.V(2, 0.14, 2), 1e4)
		hero := y.walker(geom.Vec3{}, geom.V(6, 0, 0))
		y.run(30)
		y.standsOn(hero, block)
		y.isAt(block, geom.V(3, 0.14, 0), 0.001)
	})
}

func TestCharacterRidesAndWeighsOnDynamicBodies(t *testing.T) {
	y := newYard(t, archipelago.Config{Workers: 1}, false)
	raft := y.crate(geom.V(0, -0.1, 0), geom.V(2, 0.1, 2), 800)
	y.ok(y.SetRigidBody(raft, components.RigidBody{Mass: 800, NoGravity: true, Lock: components.AllTurns}))
	hero := y.walker(geom.Vec3{}, geom.Vec3{})
	y.run(1)
	y.ok(y.SetVelocity(raft, components.Velocity{Linear: geom.V(2, 0.5, 0)}))
	y.run(60, func() { y.standsOn(hero, raft) })
	y.near("the raft's rise", y.Velocity(raft).Linear.Y, (800*0.5-80*9.81)/880, 0.002)
	y.near("the raft's speed", y.Velocity(raft).Linear.X, 2*800/880.0, 0.001)
	y.isAt(hero, y.at(raft).Add(geom.V(0, 0.1+heroHeight, 0)), 0.01)
}

func TestCharacterLetsItsNeighboursSleep(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		under, beside := y.crate(geom.V(0, 0.5, 0), geom.V(0.5, 0.5, 0.5), 20), y.crate(geom.V(3.805, 0.5, 0), geom.V(0.5, 0.5, 0.5), 20)
		above, next := y.walker(geom.V(0.2, 1.2, 0), geom.Vec3{}), y.walker(geom.V(3, 0, 0), geom.Vec3{})
		y.run(90)
		y.standsOn(above, under)
		if !y.Asleep(under) || !y.Asleep(beside) {
			y.t.Fatalf("asleep: %v under it and %v beside it", y.Asleep(under), y.Asleep(beside))
		}
		y.keepsStill(above)
		y.ok(y.Walk(next, geom.V(1, 0, 0)))
		y.run(60)
		y.near("the crate's X", y.at(beside).X, 4.7, 0.1)
	})
}

func TestCharacterTripsSensors(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		gate := y.spawn(archipelago.Body{
			Transform: components.Transform{Position: geom.V(2, 1, 0)},
			RigidBody: components.RigidBody{Type: components.Static},
			Collider:  components.Collider{Shape: y.handle(shape.Box(geom.V(0.025, 1, 1))), Sensor: true},
		})
		hero := y.walker(geom.Vec3{}, geom.V(3, 0, 0))
		var got []uint64
		y.run(60, func() {
			for _, e := range y.Events() {
				if e.A == gate && e.B == hero {
					got = append(got, uint64(e.Kind), y.Steps())
				}
			}
		})
		if want := []uint64{uint64(archipelago.Enter), 34, uint64(archipelago.Exit), 47}; !slices.Equal(got, want) {
			y.t.Fatalf("the kinds and steps of the events are %v, want %v", got, want)
		}
	})
}

func TestCharactersCollide(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		a, b := y.walker(geom.V(-1, 0, 0), geom.V(6, 0, 0)), y.walker(geom.V(1, 0, 0), geom.V(-6, 0, 0))
		c, d := y.walker(geom.V(-2, 0, 3), geom.V(3, 0, 0)), y.walker(geom.V(2, 0, 3.2), geom.V(-3, 0, 0))
		twin, other := y.walker(geom.V(0, 0, -3), geom.Vec3{}), y.walker(geom.V(0, 0, -3), geom.Vec3{})
		y.run(90, func() { y.near("the distance of two that pass", y.at(c).Sub(y.at(d)).Length(), 5.6, 5) })
		y.near("the distance of two that meet", y.at(b).X-y.at(a).X, 0.6105, 0.001)
		y.near("the distance of two that overlapped", y.at(twin).Sub(y.at(other)).Length(), 0.6105, 0.001)
		y.near("the X of one that passed", y.at(c).X, 2.3, 0.2)
		y.keepsStill(a)
	})
}

func TestCharacterHeedsLayersAndIgnoredPairs(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		b := y.blockBody(geom.V(1, 1, 0), geom.V(0.1, 1, 1))
		b.Collider.Ignore = 1
		y.spawn(b)
		hero := y.walker(geom.Vec3{}, geom.V(3, 0, 0))
		_, err := y.IgnorePair(y.block(geom.V(2, 1, 0), geom.V(0.1, 1, 1)), hero)
		y.ok(err)
		y.run(60)
		y.isAt(hero, geom.V(3, heroHeight, 0), 0.001)
	})
}

func TestABulletStrikesACharacterHoweverItWalks(t *testing.T) {
	for _, speed := range []float32{40, 300} {
		for _, walk := range []geom.Vec3{{}, {X: -3}, {X: 1.5}, {X: 6}, {Z: 2}, {X: 3, Z: 1}} {
			y := newYard(t, archipelago.Config{}, false)
			y.floor()
			hero := y.walker(geom.Vec3{}, geom.Vec3{})
			y.run(3)
			bullet := y.spawn(archipelago.Body{
				Transform: rig.Placed(-2, 1, 0), Velocity: rig.Heading(speed, 0, 0), RigidBody: components.RigidBody{CCD: true},
				Collider: components.Collider{Shape: y.handle(shape.Sphere(0.02))},
			})
			y.ok(y.Walk(hero, walk))
			struck := false
			y.run(8, func() {
				struck = struck || slices.ContainsFunc(y.Events(), func(e archipelago.Event) bool {
					other, _ := e.Other(hero)
					return e.Kind == archipelago.Hit && other == bullet
				})
			})
			// Only one that is struck off centre lets the bullet glance on.
			if v := y.Velocity(bullet).Linear; !struck || walk.Z == 0 && v.Length() > 4 {
				t.Errorf("at %v m/s on a walk of %v: struck is %v, and the bullet goes on at %v", speed, walk, struck, v)
			}
		}
	}
}
