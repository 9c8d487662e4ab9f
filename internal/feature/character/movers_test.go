package character_test

import (
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

var vehicles = map[string]components.RigidBody{
	"kinematic": {Type: components.Kinematic},
	"dynamic":   {Mass: 1e5, NoGravity: true, Lock: components.AllTurns | components.MoveY},
}

func TestJumpingAgainstTheWallsOfACarriage(t *testing.T) {
	for name, rigid := range vehicles {
		for _, speed := range []float32{10, 25, 90} {
			for _, walk := range []geom.Vec3{{X: 4}, {X: -4}, {X: 3, Z: 3}} {
				inPlainYard(t, []any{name, speed, walk}, func(y *yard) {
					carriage := y.cabin(geom.V(2, 1.3, 1.5), rigid, geom.V(speed, 0, 0))
					hero := y.walker(geom.Vec3{}, geom.Vec3{})
					y.ok(y.SetLinearVelocity(hero, geom.V(speed, 0, 0)))
					y.run(5)
					y.ok(y.Walk(hero, walk))
					y.run(150, func() {
						y.ok(y.Jump(hero, 4))
						y.atMost("its speed in the carriage", y.Velocity(hero).Linear.Sub(y.Velocity(carriage).Linear).Mul(geom.V(1, 0, 1)).Length(), walk.Length()+0.1)
						inside := y.at(hero).Sub(y.at(carriage))
						y.atMost("its distance from the middle", geom.Abs(inside.X), 1.7)
						y.near("its height", inside.Y, 1.3, 0.405)
					})
					y.near("its distance from the middle", geom.Abs(y.at(hero).X-y.at(carriage).X), 1.69, 0.011)
					y.near("the carriage's speed", y.speed(carriage), speed, 0.02)
				})
			}
		}
	}
}

func TestOneSpawnedInACarriageRidesIt(t *testing.T) {
	for name, rigid := range vehicles {
		inPlainYard(t, name, func(y *yard) {
			carriage, hero := y.cabin(geom.V(2, 1.3, 1.5), rigid, geom.V(25, 0, 0)), y.walker(geom.Vec3{}, geom.Vec3{})
			y.run(60, func() { y.standsOn(hero, carriage) })
			y.isAt(hero, y.at(carriage).Add(geom.V(0, heroHeight, 0)), 0.01)
		})
	}
}

func TestItStaysOnADynamicLift(t *testing.T) {
	for _, speed := range []float32{-1, -3, -8, 3} {
		for _, mass := range []float32{10, 1000} {
			inPlainYard(t, []any{speed, mass}, func(y *yard) {
				lift, hero := y.crate(geom.V(0, -0.1, 0), geom.V(3, 0.1, 3), mass), y.walker(geom.Vec3{}, geom.V(1, 0, 0))
				_, err := y.Join(ecs.Entity{}, lift, y.at(lift), geom.V(0, 1, 0),
					components.JointDef{Type: components.Slider, Motor: components.Motor{Speed: speed, MaxForce: 1e5}})
				y.ok(err)
				y.run(120, func() {
					y.standsOn(hero, lift)
					y.near("its height over the lift", y.at(hero).Y-y.at(lift).Y, 0.1+heroHeight, 0.003)
				})
				y.near("its speed", y.Velocity(hero).Linear.Y, speed, 0.05)
				y.near("its X", y.at(hero).X, 2, 0.01)
			})
		}
	}
}

func TestASlabThatComesDownCrushesIt(t *testing.T) {
	for _, c := range []struct {
		speed, half, tilt float32
	}{{0.2, 0.5, 0}, {1, 0.1, 0}, {1, 0.5, 0.1}, {12, 0.25, 0}} {
		inEveryYard(t, func(y *yard) {
			y.floor()
			hero := y.walker(geom.Vec3{}, geom.Vec3{})
			slab := y.platform(geom.V(0, 1.9+c.half, 0), geom.V(3, c.half, 3), components.Velocity{Linear: geom.V(0, -c.speed, 0)})
			y.ok(y.SetRotation(slab, geom.AxisAngle(geom.V(0, 0, 1), c.tilt)))
			counts, count := y.tally(hero, slab)
			stays := func() { y.isAt(hero, geom.V(0, heroHeight, 0), 0.02) }
			y.run(int(min(1.6/c.speed, 3)*60), count, stays)
			if crush := y.Crush(hero); crush.Entity != slab || crush.Normal.Y > -0.99 || counts[archipelago.Crushed] != 1 {
				y.t.Fatalf("%+v: the crush is %+v, after the events %v", c, crush, counts)
			}
			y.ok(y.SetLinearVelocity(slab, geom.V(0, c.speed, 0)))
			if y.run(int(min(1.6/c.speed, 3)*60), stays); y.Crush(hero).Found {
				y.t.Fatalf("%+v: it is still crushed", c)
			}
		})
	}
}

func TestEveryKindOfCrushIsReported(t *testing.T) {
	for name, build := range map[string]func(y *yard) (crusher ecs.Entity, each func()){
		"a wall against a wall": func(y *yard) (ecs.Entity, func()) {
			y.block(geom.V(0.5, 2, 0), geom.V(0.1, 2, 3))
			return y.platform(geom.V(-1.5, 2, 0), geom.V(1, 2, 3), components.Velocity{Linear: geom.V(0.6, 0, 0)}), func() {}
		},
		"a lift under a ceiling": func(y *yard) (ecs.Entity, func()) {
			y.block(geom.V(0, 2, 0), geom.V(3, 0.1, 3))
			return y.platform(geom.V(0, -1, 0), geom.V(1, 1, 1), components.Velocity{Linear: geom.V(0, 0.5, 0)}), func() {}
		},
		"a static slab that is moved": func(y *yard) (ecs.Entity, func()) {
			slab := y.block(geom.V(0, 2.1, 0), geom.V(3, 0.2, 3))
			return slab, func() { y.ok(y.Teleport(slab, components.Transform{Position: y.at(slab).Sub(geom.V(0, 0.02, 0))})) }
		},
		"a weight": func(y *yard) (ecs.Entity, func()) {
			slab := y.crate(geom.V(0, 2.6, 0), geom.V(2, 0.2, 2), 0)
			y.ok(y.SetRigidBody(slab, components.RigidBody{Mass: 500, Lock: components.AllTurns}))
			return slab, func() {}
		},
		"a great weight": func(y *yard) (ecs.Entity, func()) {
			slab := y.crate(geom.V(0, 4, 0), geom.V(2, 0.2, 2), 0)
			y.ok(y.SetRigidBody(slab, components.RigidBody{Mass: 2e4, Lock: components.AllTurns}))
			return slab, func() {}
		},
		"a ram": func(y *yard) (ecs.Entity, func()) {
			y.block(geom.V(0.5, 2, 0), geom.V(0.1, 2, 3))
			ram := y.crate(geom.V(-1.5, 1, 0), geom.V(1, 0.5, 1), 300)
			_, err := y.Join(ecs.Entity{}, ram, y.at(ram), geom.V(1, 0, 0),
				components.JointDef{Type: components.Slider, Motor: components.Motor{Speed: 1, MaxForce: 5000}})
			y.ok(err)
			return ram, func() {}
		},
	} {
		t.Run(name, func(t *testing.T) {
			inEveryYard(t, func(y *yard) {
				y.block(geom.V(0, -1.01, 0), geom.V(9, 1, 9))
				crusher, each := build(y)
				hero := y.walker(geom.Vec3{}, geom.Vec3{})
				y.run(70, each, func() { y.isAt(hero, geom.V(0, heroHeight, 0), 0.105) })
				if crush := y.Crush(hero); crush.Entity != crusher {
					y.t.Fatalf("the crush is %+v, want %v", crush, crusher)
				}
				y.ok(y.Remove(crusher))
				if y.run(1); y.Crush(hero).Found {
					y.t.Fatal("it is still crushed")
				}
			})
		})
	}
}

func TestALightLoadOrAShoveIsNoCrush(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		hero, other := y.walker(geom.Vec3{}, geom.Vec3{}), y.walker(geom.V(0, 0, 5), geom.Vec3{})
		y.crate(geom.V(0, 4, 0), geom.V(0.3, 0.1, 0.3), 20)
		y.platform(geom.V(-2, 1, 5), geom.V(1, 1, 1), components.Velocity{Linear: geom.V(12, 0, 0)})
		y.run(60, func() {
			if y.Crush(hero).Found || y.Crush(other).Found {
				y.t.Fatalf("after %d steps the crushes are %+v and %+v", y.Steps(), y.Crush(hero), y.Crush(other))
			}
		})
		y.isAt(other, geom.V(11.3105, heroHeight, 5), 0.002)
	})
}

// tether joins a crate to a character, 1.2 m behind it.
func (y *yard) tether(hero ecs.Entity, kind components.JointType, height, mass float32) ecs.Entity {
	crate := y.crate(geom.V(-1.2, height, 0), geom.V(0.3, 0.3, 0.3), mass)
	joint := components.Joint{A: hero, B: crate, JointDef: components.JointDef{Type: kind}}
	if joint.FrameA.Position = geom.V(-1.2, height-heroHeight, 0); kind == components.Distance {
		joint.FrameA.Position.X, joint.Limit = 0, components.Limit{Enabled: true, Max: 1.2}
	}
	_, err := y.AddJoint(joint)
	y.ok(err)
	return crate
}

func TestAJointedCrateMovesWithIt(t *testing.T) {
	for kind, height := range map[components.JointType]float32{components.Fixed: 1, components.Ball: 1, components.Distance: 0.3} {
		t.Run(kind.String(), func(t *testing.T) {
			inEveryYard(t, func(y *yard) {
				floor, hero := y.floor(), y.walker(geom.Vec3{}, geom.V(2, 0, 0))
				crate := y.tether(hero, kind, height, 20)
				y.run(60)
				y.run(60, func() {
					y.standsOn(hero, floor)
					y.near("its speed", y.Velocity(hero).Linear.X, 2, 0.05)
					y.near("the crate's speed", y.Velocity(crate).Linear.X, 2, 0.05)
					y.near("their distance", y.at(hero).X-y.at(crate).X, 1.2, 0.01)
				})
				y.ok(y.Walk(hero, geom.Vec3{}))
				y.run(90)
				if y.keepsStill(hero); !y.Asleep(crate) {
					y.t.Fatal("the crate is awake")
				}
			})
		})
	}
}

func TestAJointedCrateIsNotDraggedThroughAWall(t *testing.T) {
	for kind, height := range map[components.JointType]float32{components.Fixed: 1, components.Distance: 0.3} {
		t.Run(kind.String(), func(t *testing.T) {
			inEveryYard(t, func(y *yard) {
				y.floor()
				hero := y.walker(geom.Vec3{}, geom.V(5, 0, 0))
				crate := y.tether(hero, kind, height, 20)
				y.block(geom.V(-0.5, 2, 0), geom.V(0.02, 2, 5))
				y.run(120, func() { y.atMost("the crate's X", y.at(crate).X, -0.76) })
				y.isAt(hero, geom.V(0.38, heroHeight, 0), 0.02)
				// It owes the joint nothing when it stops pulling.
				y.ok(y.Walk(hero, geom.Vec3{}))
				y.run(30)
				y.isAt(hero, geom.V(0.38, heroHeight, 0), 0.03)
			})
		})
	}
}

func TestItCarriesACrateUpStairs(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		for i := range 5 {
			y.block(geom.V(6+0.4*float32(i), 0.1+0.2*float32(i), 0), geom.V(5, 0.1, 2))
		}
		hero := y.walker(geom.Vec3{}, geom.V(2, 0, 0))
		crate := y.tether(hero, components.Fixed, 1.2, 10)
		y.run(150, func() { y.atMost("the crate's speed", y.speed(crate), 4) })
		y.isAt(hero, geom.V(4.9, heroHeight+1, 0), 0.15)
		y.isAt(crate, y.at(hero).Add(geom.V(-1.2, 1.2-heroHeight, 0)), 0.01)
	})
}

func TestARopeHoldsSwingsAndHoistsIt(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		hero := y.walker(geom.V(3, 5, 0), geom.Vec3{})
		hook := y.spawn(archipelago.Body{
			Transform: components.Transform{Position: geom.V(0, 9+heroHeight, 0)}, RigidBody: components.RigidBody{Type: components.Kinematic},
			Collider: components.Collider{Shape: y.handle(shape.Sphere(0.1))},
		})
		_, err := y.AddJoint(components.Joint{A: hook, B: hero, JointDef: components.JointDef{Type: components.Distance, Limit: components.Limit{Enabled: true, Max: 5}}})
		y.ok(err)
		var fastest float32
		y.run(140, func() {
			fastest = max(fastest, y.speed(hero))
			y.near("the rope's length", y.at(hero).Sub(y.at(hook)).Length(), 5, 0.01)
		})
		y.near("its top speed", fastest, geom.Sqrt(2*9.81), 0.1)
		y.near("its X after half a swing", y.at(hero).X, -3, 0.1)

		y.ok(y.Teleport(hook, components.Transform{Position: geom.V(0, 5+heroHeight, 0)}))
		y.ok(y.Teleport(hero, components.Transform{Position: geom.V(0, heroHeight, 0)}))
		y.ok(y.SetLinearVelocity(hero, geom.Vec3{}))
		y.run(10)
		y.ok(y.SetLinearVelocity(hook, geom.V(0, 0.2, 0)))
		y.run(120)
		y.isAt(hero, geom.V(0, heroHeight+0.4, 0), 0.01)
	})
}
