package character_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func (y *yard) characterID() ecs.ID { return ecs.ComponentID[components.Character](&y.world) }

func (y *yard) character(e ecs.Entity) *components.Character {
	return (*components.Character)(y.world.Get(e, y.characterID()))
}

func (y *yard) refuses(err error, field string) {
	if err == nil || !strings.Contains(err.Error(), field) {
		y.t.Helper()
		y.t.Fatalf("the error is %v, want one that names %s", err, field)
	}
}

func TestCharacterIsAComponent(t *testing.T) {
	for _, noScan := range []bool{false, true} {
		y := newYard(t, archipelago.Config{Workers: 1, NoScan: noScan}, false)
		floor := y.floor()
		// This capsule's origin is at its foot.
		capsule := y.Shape(y.capsule().Shape)
		hero := y.spawn(archipelago.Body{
			RigidBody: components.RigidBody{Type: components.Kinematic},
			Collider:  components.Collider{Shape: y.handle(shape.Transformed(capsule, geom.Pose{Position: geom.V(0, 0.9, 0)}))},
		})
		run := func() {
			if noScan {
				y.ok(y.Changed(hero))
			}
			y.run(60)
		}
		y.world.Add(hero, y.characterID())
		run()
		y.standsOn(hero, floor)
		y.character(hero).Walk.X = 2
		run()
		y.isAt(hero, geom.V(2, 0.0105, 0), 0.001)
		y.world.Remove(hero, y.characterID())
		run()
		y.isAt(hero, geom.V(2, 0.0105, 0), 0.001)
		y.standsOn(hero, ecs.Entity{})
		if err := y.Jump(hero, 1); !errors.Is(err, archipelago.ErrNoCharacter) {
			t.Fatalf("a jump gives %v", err)
		}
	}
}

func TestCharacterIsIdleWhileItsBodyIsDynamic(t *testing.T) {
	y := newYard(t, archipelago.Config{Workers: 1}, false)
	floor, hero := y.floor(), y.walker(geom.Vec3{}, geom.V(1, 0, 0))
	y.ok(y.SetRigidBody(hero, components.RigidBody{Lock: components.AllTurns}))
	y.run(60)
	y.isAt(hero, geom.V(0, 0.9, 0), 0.002)
	y.standsOn(hero, ecs.Entity{})
	y.ok(y.SetRigidBody(hero, components.RigidBody{Type: components.Kinematic}))
	y.run(60)
	y.isAt(hero, geom.V(1, heroHeight, 0), 0.002)
	y.standsOn(hero, floor)
}

func TestCharacterIsSteeredByCommandsAndTheHook(t *testing.T) {
	var id archipelago.BodyID
	jumps := 0
	y := newYard(t, archipelago.Config{Threaded: true, Hook: func(tick *archipelago.Tick) {
		if tick.Ground(id).Found && tick.Jump(id, 2.4) == nil {
			jumps++
		}
	}}, false)
	y.floor()
	hero := y.walker(geom.Vec3{}, geom.Vec3{})
	id, err := y.ID(hero)
	y.ok(err)
	sent := make(chan error)
	go func() { sent <- y.Commands(1).Walk(id, geom.V(0, 0, 2)) }()
	y.ok(<-sent)
	y.run(120)
	y.near("its Z", y.at(hero).Z, 4, 0.001)
	y.near("its component's Walk", y.character(hero).Walk.Z, 2, 0)
	y.near("the number of jumps", float32(jumps), 4, 0)
}

func TestCharacterRefusesBadValues(t *testing.T) {
	y := newYard(t, archipelago.Config{Workers: 1}, false)
	floor, good := y.floor(), components.Character{Walk: geom.V(1, 0, 0)}
	hero, nan := y.hero(geom.Vec3{}, good), float32(math.NaN())
	id, err := y.ID(hero)
	y.ok(err)
	for field, bad := range map[string]components.Character{
		"Walk": {Walk: geom.V(nan, 0, 0)}, "MaxSlope": {MaxSlope: 45}, "StepHeight": {StepHeight: -1}, "Strength": {Strength: nan}, "Mass": {Mass: -1},
	} {
		_, err := y.SpawnCharacter(components.Transform{}, y.capsule(), bad)
		y.refuses(err, "Character."+field)
		*y.character(hero) = bad
		if y.refuses(y.Sync(), "Character."+field); *y.character(hero) != good {
			t.Fatalf("the component is %+v after a bad %s", *y.character(hero), field)
		}
	}
	sensor := y.capsule()
	sensor.Sensor = true
	for field, collider := range map[string]components.Collider{
		"Collider.Shape is 0": {}, "Collider.Shape": {Shape: y.handle(shape.Sphere(1))}, "Collider.Sensor": sensor,
	} {
		_, err := y.SpawnCharacter(components.Transform{}, collider, good)
		y.refuses(err, field)
	}
	y.refuses(y.Walk(hero, geom.V(0, nan, 0)), "Character.Walk")
	y.refuses(y.Commands(0).Walk(id, geom.V(0, 0, 1e9)), "Character.Walk")
	y.refuses(y.Jump(hero, -1), "speed")
	y.refuses(y.Commands(0).Jump(id, nan), "speed")
	y.refuses(y.Commands(0).Jump(0, 1), "no such body")

	y.world.Add(floor, y.characterID())
	y.refuses(y.Sync(), "RigidBody.Type")
	y.world.Remove(floor, y.characterID())
	bodiless := y.world.NewEntity(y.characterID())
	y.refuses(y.Sync(), "needs a Transform")
	y.world.RemoveEntity(bodiless)
	y.run(60)
	y.isAt(hero, geom.V(1, heroHeight, 0), 0.001)
}

// crowd fills a walled yard with tilted blocks, crates and characters, and returns a function that
// sends the characters off in new directions.
func (y *yard) crowd(seed uint64, size int) (heroes []ecs.Entity, wander func()) {
	random := rand.New(rand.NewPCG(seed, 5))
	within := func(x, h, z float32) geom.Vec3 {
		return geom.V(random.Float32()-0.5, random.Float32()-0.5, random.Float32()-0.5).Mul(geom.V(2*x, 2*h, 2*z))
	}
	y.floor()
	for _, normal := range []geom.Vec3{{X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
		y.slab(normal.Scale(-6), normal)
	}
	for range 25 {
		b := y.blockBody(within(6, 0.5, 6), within(0.4, 0.4, 0.4).Add(geom.V(0.6, 0.5, 0.6)))
		b.Transform.Rotation = geom.AxisAngle(within(1, 1, 1), 2*random.Float32())
		y.spawn(b)
	}
	for i := range size {
		at := geom.V(float32(i%5*2-4), 2.5, float32(i/5*2-4))
		heroes = append(heroes, y.walker(at, geom.Vec3{}))
		y.crate(at.Add(geom.V(1, 0, 1)), geom.V(0.3, 0.3, 0.3), 10)
	}
	return heroes, func() {
		for _, hero := range heroes {
			y.ok(y.Walk(hero, within(6, 0, 6)))
			if random.IntN(4) == 0 {
				y.ok(y.Jump(hero, 4))
			}
		}
	}
}

func TestCharactersInACrowdNeverOverlapTheLevel(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		heroes, wander := y.crowd(1, 10)
		capsule := y.Shape(y.capsule().Shape)
		for range 15 {
			wander()
			y.run(20, func() {
				for _, hero := range heroes {
					hits, err := y.Overlap(nil, capsule, y.Transform(hero), archipelago.Filter{SkipDynamic: true})
					if y.ok(err); len(hits) != 1 {
						y.t.Fatalf("at %v after %d steps a character overlaps %+v", y.at(hero), y.Steps(), hits)
					}
					y.near("its height", y.at(hero).Y, 3.9, 3)
				}
			})
		}
	})
}

func TestCharactersAllocateNothing(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		_, wander := y.crowd(2, 5)
		for range 20 {
			wander()
			y.run(20)
		}
		y.near("the allocations of 10 steps", float32(testing.AllocsPerRun(10, func() { wander(); y.run(10) })), 0, 0)
	})
}

func BenchmarkCharacters(b *testing.B) {
	y := newYard(b, archipelago.Config{Workers: 1}, true)
	heroes, wander := y.crowd(3, 25)
	for i := 0; b.Loop(); i++ {
		if i%20 == 0 {
			wander()
		}
		y.run(1)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(heroes)), "ns/character")
}
