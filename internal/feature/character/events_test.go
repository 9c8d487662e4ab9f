package character_test

import (
	"maps"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

type counts = map[archipelago.EventKind]int

func (y *yard) counted(got, want counts) {
	if !maps.Equal(got, want) {
		y.t.Helper()
		y.t.Fatalf("after %d steps the events are %v, want %v", y.Steps(), got, want)
	}
}

// touch returns a body's one touch of another.
func (y *yard) touch(e, other ecs.Entity) (found archipelago.Touch) {
	y.t.Helper()
	touches, err := y.AppendTouches(nil, e)
	y.ok(err)
	count := 0
	for _, touch := range touches {
		if touch.Other == other {
			found, count = touch, count+1
		}
	}
	if count != 1 {
		y.t.Fatalf("the touches are %+v, want one of %v", touches, other)
	}
	return found
}

func TestItReportsWhatItWalksInto(t *testing.T) {
	center, half := geom.V(1.5, 1, 0), geom.V(0.5, 1, 1)
	for name, build := range map[string]func(y *yard) ecs.Entity{
		"wall":      func(y *yard) ecs.Entity { return y.block(center, half) },
		"door":      func(y *yard) ecs.Entity { return y.platform(center, half, components.Velocity{}) },
		"boulder":   func(y *yard) ecs.Entity { return y.crate(center, half, 5000) },
		"character": func(y *yard) ecs.Entity { return y.walker(geom.V(1.3, 0, 0), geom.Vec3{}) },
	} {
		t.Run(name, func(t *testing.T) {
			inEveryYard(t, func(y *yard) {
				floor, other, hero := y.floor(), build(y), y.walker(geom.Vec3{}, geom.V(3, 0, 0))
				got, count := y.tally(hero, other)
				y.run(60, count, func() {
					for _, e := range y.Events() {
						if met, _ := e.Other(hero); e.Kind == archipelago.Hit && met == other {
							y.near("the hit's speed", e.Contact.Speed, 3, 0.01)
							y.near("the hit's X", e.Contact.Point.X, 1, 0.011)
							y.near("the hit's impulse", e.Contact.Impulse, 240, 5)
						}
					}
				})
				y.ok(y.Walk(hero, geom.Vec3{}))
				y.run(60, count)
				y.counted(got, counts{archipelago.Begin: 1, archipelago.Hit: 1})
				y.near("the normal of its touch", y.touch(hero, other).Normal.X, 1, 1e-3)
				y.near("the normal of the other's", y.touch(other, hero).Normal.X, -1, 1e-3)
				y.near("the impulse on the floor", y.touch(floor, hero).Impulse, 80*9.81/60, 0.1)

				y.ok(y.Walk(hero, geom.V(-0.5, 0, 0)))
				y.run(10, count)
				y.counted(got, counts{archipelago.Begin: 1, archipelago.Hit: 1, archipelago.End: 1})
				y.ok(y.Walk(hero, geom.V(0.5, 0, 0)))
				y.run(30, count)
				y.ok(y.Remove(other))
				y.run(1, count)
				y.counted(got, counts{archipelago.Begin: 2, archipelago.Hit: 1, archipelago.End: 2})
			})
		})
	}
}

func TestPushingACrateIsOneTouch(t *testing.T) {
	for _, mass := range []float32{1, 20, 60} {
		inPlainYard(t, mass, func(y *yard) {
			y.floor()
			crate, hero := y.crate(geom.V(1.5, 0.5, 0), geom.V(0.5, 0.5, 0.5), mass), y.walker(geom.Vec3{}, geom.V(2, 0, 0))
			got, count := y.tally(hero, crate)
			y.run(180, count)
			y.counted(got, counts{archipelago.Begin: 1, archipelago.Hit: 1})
		})
	}
}

func TestItReportsItsGroundAndItsLandings(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		floor, step, hero := y.floor(), y.block(geom.V(3, 0.1, 0), geom.V(2, 0.1, 2)), y.walker(geom.Vec3{}, geom.V(3, 0, 0))
		onFloor, countFloor := y.tally(hero, floor)
		onStep, countStep := y.tally(hero, step)
		y.run(40, countFloor, countStep)
		y.counted(onFloor, counts{archipelago.Begin: 1, archipelago.End: 1})
		y.counted(onStep, counts{archipelago.Begin: 1})
		y.ok(y.Jump(hero, 2))
		y.run(30, countStep)
		y.counted(onStep, counts{archipelago.Begin: 2, archipelago.End: 1, archipelago.Hit: 1})
		y.world.Remove(hero, y.characterID())
		y.run(1, countStep)
		y.counted(onStep, counts{archipelago.Begin: 2, archipelago.End: 2, archipelago.Hit: 1})
	})
}

func TestItReportsAWallAndACeilingOfItsOwnGround(t *testing.T) {
	y := newYard(t, archipelago.Config{Workers: 1}, false)
	room := y.cabin(geom.V(2, 1.1, 2), components.RigidBody{Type: components.Static}, geom.Vec3{})
	hero := y.walker(geom.Vec3{}, geom.V(3, 0, 0))
	got, count := y.tally(hero, room)
	y.run(60, count)
	y.counted(got, counts{archipelago.Begin: 1, archipelago.Hit: 1})
	y.ok(y.Jump(hero, 5))
	y.run(60, count)
	y.counted(got, counts{archipelago.Begin: 1, archipelago.Hit: 3})
}
