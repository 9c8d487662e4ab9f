package character_test

import (
	"math"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// litter makes the small things that lie about a level, each at rest on the floor at a point.
var litter = map[string]func(y *yard, at geom.Vec3, mass float32) ecs.Entity{
	"can": func(y *yard, at geom.Vec3, mass float32) ecs.Entity {
		return y.prop(shape.Cylinder(0.04, 0.1))(at.Add(geom.V(0, 0.1, 0)), mass)
	},
	"lying can": func(y *yard, at geom.Vec3, mass float32) ecs.Entity {
		can := y.prop(shape.Cylinder(0.05, 0.1))(at.Add(geom.V(0, 0.05, 0)), mass)
		y.ok(y.SetRotation(can, geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2)))
		return can
	},
	"football": func(y *yard, at geom.Vec3, mass float32) ecs.Entity {
		return y.prop(shape.Sphere(0.11))(at.Add(geom.V(0, 0.11, 0)), mass)
	},
	"brick": func(y *yard, at geom.Vec3, mass float32) ecs.Entity {
		return y.crate(at.Add(geom.V(0, 0.04, 0)), geom.V(0.1, 0.04, 0.05), mass)
	},
	"carton": func(y *yard, at geom.Vec3, mass float32) ecs.Entity {
		return y.crate(at.Add(geom.V(0, 0.12, 0)), geom.V(0.3, 0.12, 0.2), mass)
	},
	"pipe": func(y *yard, at geom.Vec3, mass float32) ecs.Entity {
		pipe := y.prop(shape.Capsule(0.08, 0.6))(at.Add(geom.V(0, 0.08, 0)), mass)
		y.ok(y.SetRotation(pipe, geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2)))
		return pipe
	},
}

func TestWalkingOverLitterFlingsNothing(t *testing.T) {
	for name, drop := range litter {
		for _, mass := range []float32{0.015, 0.4, 5} {
			for _, c := range []struct{ pace, aside float32 }{{1.5, 0}, {1.5, 0.07}, {0.5, 0.02}, {5, 0.15}} {
				inPlainYard(t, []any{name, mass, c}, func(y *yard) {
					y.floor()
					prop, hero := drop(y, geom.V(1, 0, c.aside), mass), y.walker(geom.Vec3{}, geom.V(c.pace, 0, 0))
					steps := int(180 / c.pace)
					y.run(steps, func() {
						y.atMost("the prop's speed", y.speed(prop), 1.5*c.pace+1)
						y.atMost("its level speed", y.Velocity(hero).Linear.Mul(geom.V(1, 0, 1)).Length(), 1.5*c.pace+1)
						y.atMost("its height", y.at(hero).Y, heroHeight+0.4)
					})
					y.near("its X", y.at(hero).X, 3, 0.7)
				})
			}
		}
	}
}

func TestStandingOnLitterGoesNowhere(t *testing.T) {
	for name, drop := range litter {
		for _, mass := range []float32{0.015, 0.43, 5} {
			for _, foot := range []geom.Vec3{{Y: 0.25}, {X: 0.03, Y: 0.3, Z: 0.02}, {X: 0.15, Y: 0.25}, {X: 0.02, Y: 3}} {
				inPlainYard(t, []any{name, mass, foot}, func(y *yard) {
					y.floor()
					prop, hero := drop(y, geom.Vec3{}, mass), y.walker(foot, geom.Vec3{})
					fall := geom.Sqrt(2 * 9.81 * foot.Y)
					y.run(180, func() {
						y.atMost("the prop's speed", y.speed(prop), fall)
						y.atMost("the prop's depth", -y.at(prop).Y, 0)
						y.atMost("its speed", y.speed(hero), fall+0.2)
					})
					y.atMost("its distance", y.at(hero).Mul(geom.V(1, 0, 1)).Length(), 0.5)
					y.keepsStill(hero)
				})
			}
		}
	}
}

func TestABlowSharesMomentum(t *testing.T) {
	for _, c := range []struct{ mass, speed float32 }{{1200, 20}, {1200, 3}, {80, 10}, {20, 10}, {1e5, 45}} {
		for _, people := range []int{1, 3} {
			inPlainYard(t, []any{c, people}, func(y *yard) {
				y.floor()
				box := y.crate(geom.V(-3, 1, 0), geom.V(1, 0.7, 1), 0)
				y.ok(y.SetRigidBody(box, components.RigidBody{Mass: c.mass, NoGravity: true, Lock: components.AllTurns}))
				y.ok(y.SetLinearVelocity(box, geom.V(c.speed, 0, 0)))
				var heroes []ecs.Entity
				for i := range people {
					heroes = append(heroes, y.walker(geom.V(0.611*float32(i), 0, 0), geom.Vec3{}))
				}
				counts, count := y.tally(heroes[0], box)
				for y.Steps() < 100 && y.speed(box) > c.speed-1e-3 {
					y.run(1, count)
				}
				y.run(15, count)
				total := c.mass + 80*float32(people)
				want := c.mass * c.speed / total
				braking := min(500*float32(people)*16/60/total, want)
				y.near("the box's speed", y.speed(box), want-braking, 0.1*braking+0.01*want)
				for _, hero := range heroes {
					y.near("its speed", y.Velocity(hero).Linear.X, want-braking, 0.1*braking+0.03*want)
					y.near("its height", y.at(hero).Y, heroHeight, 0.002)
				}
				y.near("the hits", float32(min(counts[archipelago.Hit], 1)), 1, 0)
			})
		}
	}
}

func TestABallBarelyMovesIt(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		hero, ball := y.walker(geom.Vec3{}, geom.Vec3{}), y.prop(shape.Sphere(0.11))(geom.V(-2, 1, 0), 0.43)
		y.ok(y.SetLinearVelocity(ball, geom.V(15, 0, 0)))
		y.run(60, func() { y.atMost("its speed", y.speed(hero), 0.2) })
		y.isAt(hero, geom.V(0, heroHeight, 0), 0.01)
		y.atMost("the ball's X", y.at(ball).X, 0)
	})
}

func TestAJumpInACabinKeepsMomentum(t *testing.T) {
	for _, mass := range []float32{1e6, 800} {
		inPlainYard(t, mass, func(y *yard) {
			cabin := y.cabin(geom.V(2, 1.1, 2), components.RigidBody{Mass: mass, GravityScale: -80 / mass}, geom.Vec3{})
			hero := y.walker(geom.Vec3{}, geom.Vec3{})
			y.run(30)
			y.ok(y.Jump(hero, 5))
			y.run(90, func() {
				y.atMost("the cabin's speed", y.speed(cabin), 80*5.2/mass)
				y.atMost("its height", y.at(hero).Y-y.at(cabin).Y, 2.2-0.9+0.01)
			})
			y.standsOn(hero, cabin)
			y.atMost("the cabin's speed", y.speed(cabin), 80*0.5/mass)
		})
	}
}

func TestAJumpLiftsWhatIsOnItsHead(t *testing.T) {
	for _, mass := range []float32{0.05, 20, 80} {
		inPlainYard(t, mass, func(y *yard) {
			y.floor()
			hero, hat := y.walker(geom.Vec3{}, geom.Vec3{}), y.crate(geom.V(0, 1.92, 0), geom.V(0.1, 0.1, 0.1), 0)
			y.ok(y.SetRigidBody(hat, components.RigidBody{Mass: mass, Lock: components.AllTurns}))
			y.run(90)
			if y.isAt(hero, geom.V(0, heroHeight, 0), 0.001); !y.Asleep(hat) {
				y.t.Fatal("the hat is awake")
			}
			y.ok(y.Jump(hero, 5))
			var top float32
			y.run(60, func() { top = max(top, y.at(hero).Y-heroHeight) })
			speed := 5 * 80 / (80 + mass)
			y.near("the height of its jump", top, speed*speed/2/9.81, 0.03)
		})
	}
}

func TestAJumpLiftsACharacterOnItsHead(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		hero, rider := y.walker(geom.Vec3{}, geom.Vec3{}), y.hero(geom.V(0, 2, 0), components.Character{Mass: 20})
		y.run(30)
		y.standsOn(rider, hero)
		y.ok(y.Jump(hero, 5))
		var top float32
		y.run(70, func() { top = max(top, y.at(hero).Y-heroHeight) })
		y.near("the height of its jump", top, 4*4/2/9.81, 0.03)
		y.isAt(rider, geom.V(0, heroHeight+1.8105, 0), 0.002)
	})
}

func TestItWeighsItsMassOnASpring(t *testing.T) {
	for _, pan := range []float32{2, 200} {
		inPlainYard(t, pan, func(y *yard) {
			scale := y.crate(geom.V(0, -0.1, 0), geom.V(1, 0.1, 1), pan)
			hertz := geom.Sqrt(8000/pan) / 2 / math.Pi // 8 kN/m
			_, err := y.Join(ecs.Entity{}, scale, y.at(scale), geom.V(0, 1, 0),
				components.JointDef{Type: components.Slider, Spring: components.Spring{Hertz: hertz, DampingRatio: 2}})
			y.ok(err)
			hero := y.walker(geom.Vec3{}, geom.Vec3{})
			y.run(240, func() { y.standsOn(hero, scale) })
			y.near("the sag", -0.1-y.at(scale).Y, (pan+80)*9.81/8000, 0.006)
		})
	}
}

func TestImpulsesForcesAndThrowsMoveIt(t *testing.T) {
	// Its feet brake it with its strength: 500 N on 80 kg stop 5 m/s in 2 m.
	for name, knock := range map[string]func(y *yard, hero ecs.Entity) error{
		"impulse": func(y *yard, hero ecs.Entity) error { return y.AddImpulse(hero, geom.V(400, 0, 0)) },
		"impulse at a point": func(y *yard, hero ecs.Entity) error {
			return y.AddImpulseAt(hero, geom.V(400, 0, 0), geom.V(0, 1.5, 0.3))
		},
		"force": func(y *yard, hero ecs.Entity) error { return y.AddForce(hero, geom.V(400*60, 0, 0)) },
		"throw": func(y *yard, hero ecs.Entity) error { return y.SetLinearVelocity(hero, geom.V(5, 0, 0)) },
		"blast": func(y *yard, hero ecs.Entity) error {
			return y.AddBlast(archipelago.Blast{Center: geom.V(-0.31, heroHeight, 0), Radius: 100, Impulse: 1e4, MaxSpeed: 5})
		},
	} {
		t.Run(name, func(t *testing.T) {
			inEveryYard(t, func(y *yard) {
				floor, hero := y.floor(), y.walker(geom.Vec3{}, geom.Vec3{})
				y.run(2)
				y.ok(knock(y, hero))
				y.run(60, func() { y.standsOn(hero, floor) })
				y.isAt(hero, geom.V(2, heroHeight, 0), 0.06)
				y.keepsStill(hero)
				if got := y.Transform(hero).Rotation; got != geom.Identity() {
					y.t.Fatalf("it has turned to %v", got)
				}
			})
		})
	}
}

func TestAKnockFollowsItsMassAndEndsAtAWall(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		y.block(geom.V(5.01, 5, 0), geom.V(0.01, 5, 5))
		hero := y.hero(geom.Vec3{}, components.Character{Mass: 40})
		y.run(1)
		y.ok(y.AddImpulse(hero, geom.V(4000, 200, 0)))
		y.run(1)
		y.isAt(hero, geom.V(100.0/60, heroHeight+4.918/60, 0), 0.001)
		y.run(90)
		y.isAt(hero, geom.V(5-0.3105, heroHeight, 0), 0.002)
	})
}

func TestASteadyForceLiftsItOnlyBeyondItsWeight(t *testing.T) {
	for _, share := range []float32{0.8, 1.2} {
		inPlainYard(t, share, func(y *yard) {
			y.floor()
			hero := y.walker(geom.Vec3{}, geom.Vec3{})
			y.run(61, func() { y.ok(y.AddForce(hero, geom.V(0, share*80*9.81, 0))) })
			y.near("its rise", y.at(hero).Y-heroHeight, max(share-1, 0)*9.81/2, 0.03)
		})
	}
}

func TestWritingBackItsVelocityChangesNothing(t *testing.T) {
	course := func(y *yard) ecs.Entity {
		y.floor()
		y.block(geom.V(3, 0.1, 0), geom.V(1, 0.1, 2))
		y.slab(geom.V(5, 0, 0), slopeNormal(20))
		y.platform(geom.V(0, 0, 0), geom.V(1, 0.05, 1), components.Velocity{Linear: geom.V(0, 0, 0.3)})
		return y.walker(geom.V(0, 0.2, 0), geom.V(4, 0, 0))
	}
	for _, threaded := range []bool{false, true} {
		var ends [2]geom.Vec3
		for i := range ends {
			y := newYard(t, archipelago.Config{Workers: 1, Threaded: threaded}, false)
			hero := course(y)
			for frame := range 150 {
				if y.ok(y.Update(y.StepTime())); i == 1 {
					y.ok(y.SetVelocity(hero, y.Velocity(hero)))
				}
				if frame%50 == 30 {
					y.ok(y.Jump(hero, 3))
				}
				y.ok(y.Wait())
			}
			ends[i] = y.at(hero)
		}
		if ends[0] != ends[1] || ends[0].X < 9 {
			t.Errorf("threaded=%v: it ends at %v, and at %v if its velocity is written back", threaded, ends[0], ends[1])
		}
	}
}

func TestWritingOnlyItsRiseKeepsItsPace(t *testing.T) {
	for name, write := range map[string]func(v geom.Vec3) geom.Vec3{
		"read and changed": func(v geom.Vec3) geom.Vec3 { return geom.V(v.X, 3, v.Z) },
		"only up":          func(geom.Vec3) geom.Vec3 { return geom.V(0, 3, 0) },
		"damped":           func(v geom.Vec3) geom.Vec3 { return geom.V(0.9*v.X, 3, 0) },
	} {
		t.Run(name, func(t *testing.T) {
			inEveryYard(t, func(y *yard) {
				y.floor()
				hero := y.walker(geom.Vec3{}, geom.V(4, 0, 0))
				for range 5 {
					y.run(5)
					y.ok(y.SetLinearVelocity(hero, write(y.Velocity(hero).Linear)))
					y.run(1)
					y.near("the error of its velocity", y.Velocity(hero).Linear.Sub(geom.V(4, 2.918, 0)).Length(), 0, 0.002)
				}
				y.ok(y.Walk(hero, geom.Vec3{}))
				y.run(1)
				y.near("its pace", y.Velocity(hero).Linear.X, 0, 0.001)
			})
		})
	}
}
