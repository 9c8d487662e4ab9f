package character_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func TestCharacterWalksAndStands(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		floor, hero := y.floor(), y.walker(geom.Vec3{}, geom.V(3, 7, -1))
		y.run(60, func() { y.standsOn(hero, floor) })
		y.isAt(hero, geom.V(3, heroHeight, -1), 0.001)
		y.near("the error of its velocity", y.Velocity(hero).Linear.Sub(geom.V(3, 0, -1)).Length(), 0, 0.001)
		y.near("the ground's normal", y.Ground(hero).Normal.Y, 1, 1e-6)
		y.ok(y.Walk(hero, geom.Vec3{}))
		y.keepsStill(hero)
		y.near("its speed", y.Velocity(hero).Linear.Length(), 0, 0)
	})
}

func TestCharacterSlidesAlongAWall(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		y.slab(geom.V(1, 0, 0), geom.V(-1, 0, 0))
		hero := y.walker(geom.Vec3{}, geom.V(3, 0, 2))
		y.run(120)
		y.isAt(hero, geom.V(0.6895, heroHeight, 4), 0.002)
	})
}

func TestCharacterRestsInCorners(t *testing.T) {
	for _, degrees := range []float32{20, 60, 90, 120, 160} {
		t.Run(fmt.Sprint(degrees), func(t *testing.T) {
			inEveryYard(t, func(y *yard) {
				y.floor()
				n := slopeNormal(degrees / 2)
				y.slab(geom.V(3, 0, 0), geom.V(n.X, 0, n.Y))
				y.slab(geom.V(3, 0, 0), geom.V(n.X, 0, -n.Y))
				hero := y.walker(geom.V(0, 0, 0.1), geom.V(4, 0, 0.2))
				y.run(90)
				y.isAt(hero, geom.V(3+0.3105/n.X, heroHeight, 0), 0.005)
				y.keepsStill(hero)
			})
		})
	}
}

func TestCharacterDoesNotFeelSeams(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		for i := range 24 {
			x := float32(i) / 2
			y.block(geom.V(x, -0.25, 0), geom.V(0.25, 0.25, 2))
			y.block(geom.V(x, 0.5, 1.25), geom.V(0.25, 0.5, 0.25))
			y.block(geom.V(x, 1.5, 1.25), geom.V(0.25, 0.5, 0.25))
		}
		hero := y.walker(geom.V(0, 0, 0.6), geom.V(3.1, 0, 2))
		y.run(10)
		y.run(200, func() {
			y.near("the error of its velocity", y.Velocity(hero).Linear.Sub(geom.V(3.1, 0, 0)).Length(), 0, 0.02)
			y.near("the ground's normal", y.Ground(hero).Normal.Y, 1, 1e-4)
		})
	})
}

func TestCharacterKeepsItsPaceOverTerrain(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	def := shape.HeightfieldDef{CellX: 1, CellZ: 1, Heights: make([][]float32, 24)}
	for z := range def.Heights {
		for range 24 {
			def.Heights[z] = append(def.Heights[z], 0.5*random.Float32())
		}
	}
	y := newYard(t, archipelago.Config{Workers: 1}, false)
	terrain := y.spawn(archipelago.Body{
		RigidBody: components.RigidBody{Type: components.Static},
		Collider:  components.Collider{Shape: y.handle(shape.Heightfield(def))},
	})
	for _, walk := range []geom.Vec3{{X: 4}, {X: 3, Z: 3}, {X: 1, Z: 5}, {X: 0.5, Z: 0.2}} {
		hero := y.walker(geom.V(2, 1, 2), geom.Vec3{})
		y.run(40)
		y.ok(y.Walk(hero, walk))
		y.run(200, func() {
			y.standsOn(hero, terrain)
			y.near("the error of its pace", y.Velocity(hero).Linear.Mul(geom.V(1, 0, 1)).Sub(walk).Length(), 0, 0.01)
		})
		y.ok(y.Remove(hero))
	}
}

func TestCharacterClimbsStepsUpToItsLimit(t *testing.T) {
	for _, c := range []struct {
		limit, height float32
		climbs        bool
	}{{0, 0.05, true}, {0, 0.2, true}, {0, 0.3, true}, {0, 0.31, false}, {0.5, 0.5, true}, {0.5, 0.52, false}, {0.15, 0.17, false}} {
		for _, walk := range []geom.Vec3{{X: 0.3}, {X: 3}, {X: 9}, {X: 1, Z: 3}} {
			t.Run(fmt.Sprint(c, walk), func(t *testing.T) {
				inEveryYard(t, func(y *yard) {
					floor, step := y.floor(), y.block(geom.V(10.4, c.height/2, 0), geom.V(10, c.height/2, 10))
					hero := y.hero(geom.Vec3{}, components.Character{StepHeight: c.limit})
					y.run(1)
					y.ok(y.Walk(hero, walk))
					steps := int(0.9 * 60 / walk.X)
					y.run(steps)
					want := walk.Scale(float32(steps) / 60).Add(geom.V(0, heroHeight+c.height, 0))
					if c.climbs {
						y.standsOn(hero, step)
						y.isAt(hero, want, 0.005)
					} else {
						y.standsOn(hero, floor)
						y.isAt(hero, geom.V(0.1, heroHeight, want.Z), 0.03)
					}
				})
			})
		}
	}
}

func TestCharacterClimbsASlantingKerb(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		var corners []geom.Vec3
		for _, z := range []float32{-2, 2} {
			corners = append(corners, geom.V(1, 0, z), geom.V(1.15, 0.28, z), geom.V(5, 0.28, z), geom.V(5, 0, z))
		}
		y.fixture(shape.Hull(corners))
		hero := y.walker(geom.Vec3{}, geom.V(1, 0, 0))
		y.run(120)
		y.isAt(hero, geom.V(2, heroHeight+0.28, 0), 0.005)
	})
}

func TestCharacterKeepsToStairs(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		for i := range 10 {
			y.block(geom.V(6+0.25*float32(i), 0.1+0.2*float32(i), 0), geom.V(5, 0.1, 2))
		}
		hero := y.walker(geom.Vec3{}, geom.V(3, 0, 0))
		level := func() { y.near("the ground's normal", y.Ground(hero).Normal.Y, 1, 1e-4) }
		y.run(40, level)
		y.ok(y.Walk(hero, geom.Vec3{}))
		y.keepsStill(hero)
		y.ok(y.Walk(hero, geom.V(3, 0, 0)))
		y.run(40, level)
		y.isAt(hero, geom.V(4, heroHeight+2, 0), 0.005)
		y.ok(y.Walk(hero, geom.V(-6, 0, 0)))
		y.run(40, level)
		y.isAt(hero, geom.V(0, heroHeight, 0), 0.005)
	})
}

func TestCharacterRespectsItsSlopeLimit(t *testing.T) {
	for _, c := range []struct {
		limit, degrees float32
		climbs         bool
	}{{0, 10, true}, {0, 49, true}, {0, 52, false}, {0, 80, false}, {0.5, 28, true}, {0.5, 30, false}, {1.2, 65, true}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			inEveryYard(t, func(y *yard) {
				n := slopeNormal(c.degrees)
				floor, ramp := y.floor(), y.slab(geom.V(1, 0, 0), n)
				hero := y.hero(geom.Vec3{}, components.Character{Walk: geom.V(3, 0, 0), MaxSlope: c.limit})
				y.run(60)
				if !c.climbs {
					y.standsOn(hero, floor)
					y.near("its height", y.at(hero).Y, heroHeight, 0.001)
					y.keepsStill(hero)
					return
				}
				y.standsOn(hero, ramp)
				y.isAt(hero, geom.V(3, 0.6+(0.3105-2*n.X)/n.Y, 0), 0.003)
				y.near("the error of the normal", y.Ground(hero).Normal.Sub(n).Length(), 0, 1e-3)
				y.ok(y.Walk(hero, geom.Vec3{}))
				y.keepsStill(hero)
				y.ok(y.Walk(hero, geom.V(-9, 0, 0)))
				y.run(20, func() { y.near("the ground's normal", y.Ground(hero).Normal.Length(), 1, 1e-4) })
				y.isAt(hero, geom.V(0, heroHeight, 0), 0.003)
			})
		})
	}
}

func TestCharacterSlidesDownASteepSlope(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.slab(geom.Vec3{}, slopeNormal(60))
		hero := y.walker(geom.V(0, 0.3105, 0), geom.V(3, 0, 0))
		start := y.at(hero)
		y.run(60, func() { y.standsOn(hero, ecs.Entity{}) })
		y.near("the distance that it slid", y.at(hero).Sub(start).Length(), 9.81/2*0.866, 0.02)
	})
}

func TestCharacterStandsInAGully(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.slab(geom.Vec3{}, slopeNormal(60))
		y.slab(geom.Vec3{}, slopeNormal(-60))
		hero := y.walker(geom.V(0.3, 1.5, 0), geom.Vec3{})
		y.run(60)
		y.keepsStill(hero)
		y.near("the ground's normal", y.Ground(hero).Normal.Y, 1, 1e-4)
		y.ok(y.Walk(hero, geom.V(0, 0, 2)))
		y.run(60)
		y.isAt(hero, geom.V(0, 0.6+2*0.3105, 2), 0.005)
	})
}

func TestCharacterFallsOffACliff(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		floor := y.floor()
		y.block(geom.V(0, 1, 0), geom.V(1, 1, 1))
		hero, falling := y.walker(geom.V(0, 2, 0), geom.V(2, 0, 0)), 0
		y.run(90, func() {
			if !y.Ground(hero).Found {
				falling++
			}
		})
		y.near("the time of its fall", float32(falling)/60, 0.61, 0.04)
		y.standsOn(hero, floor)
		y.isAt(hero, geom.V(3, heroHeight, 0), 0.005)
	})
}

func TestCharacterJumps(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		floor, hero := y.floor(), y.walker(geom.Vec3{}, geom.Vec3{})
		y.run(1)
		y.ok(y.Jump(hero, 4.905))
		y.run(30, func() { y.standsOn(hero, ecs.Entity{}) })
		y.isAt(hero, geom.V(0, heroHeight+4.905/4, 0), 0.001)
		y.ok(y.Jump(hero, 10)) // in the air, so in vain
		y.run(31)
		y.standsOn(hero, floor)
		y.keepsStill(hero)

		y.ok(y.SetVelocity(hero, components.Velocity{Linear: geom.V(2, 4.905, 0)}))
		y.run(90)
		y.isAt(hero, geom.V(2, heroHeight, 0), 0.04)
	})
}

func TestCharacterHitsCeilings(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		floor, hero := y.floor(), y.walker(geom.Vec3{}, geom.Vec3{})
		y.block(geom.V(0, 2.5, 0), geom.V(2, 0.3, 2))
		y.block(geom.V(3, 2, 0), geom.V(1, 0.5, 2))
		y.run(1)
		y.ok(y.Jump(hero, 10))
		y.run(3)
		y.isAt(hero, geom.V(0, 2.2-heroHeight, 0), 0.001)
		y.run(17) // the time of a fall of 0.38 m from rest
		y.standsOn(hero, floor)
		y.ok(y.Walk(hero, geom.V(3, 0, 0)))
		y.run(60)
		y.isAt(hero, geom.V(2-0.3105, heroHeight, 0), 0.002)
	})
}

func TestCharacterPassesThroughNothingAtSpeed(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.block(geom.V(0, -0.005, 0), geom.V(30, 0.005, 30))
		y.block(geom.V(20.005, 30, 0), geom.V(0.005, 30, 30))
		hero := y.walker(geom.V(0, 50, 0), geom.V(1e6, 0, 0))
		y.ok(y.SetVelocity(hero, components.Velocity{Linear: geom.V(0, -1e6, 0)}))
		y.run(20)
		y.isAt(hero, geom.V(20-0.3105, heroHeight, 0), 0.002)
	})
}

func TestCharacterGetsOutOfOverlap(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.block(geom.V(-5, -1, 0), geom.V(5, 1, 10))
		y.block(geom.V(5, -1, 0), geom.V(5, 1, 10))
		y.block(geom.V(6, 2, 0), geom.V(1, 2, 10))
		sunk, cornered := y.walker(geom.V(-3, -0.5, 0), geom.Vec3{}), y.walker(geom.V(4.9, -0.2, 0), geom.Vec3{})
		inSeam := y.walker(geom.V(0, -0.7, 0), geom.Vec3{})
		y.run(20)
		y.isAt(sunk, geom.V(-3, heroHeight, 0), 0.002)
		y.isAt(cornered, geom.V(5-0.3105, heroHeight, 0), 0.002)
		y.near("its height over the seam", y.at(inSeam).Y, heroHeight, 0.002)
		y.keepsStill(cornered)
	})
}

func TestCharacterWalksFarFromTheOriginAndOnItsSide(t *testing.T) {
	y := newYard(t, archipelago.Config{Workers: 1, Gravity: geom.V(-9.81, 0, 0)}, true)
	wall := y.block(geom.V(1999, 0, 2000), geom.V(1, 10, 10))
	y.block(geom.V(2000, 0, 2006), geom.V(0.25, 5, 5))
	upright := components.Transform{Position: geom.V(2001, 0, 2000), Rotation: geom.Between(geom.V(0, 1, 0), geom.V(1, 0, 0))}
	hero, err := y.SpawnCharacter(upright, y.capsule(), components.Character{})
	y.ok(err)
	y.run(20)
	y.standsOn(hero, wall)
	y.keepsStill(hero)
	y.ok(y.Walk(hero, geom.V(0, 0, 2)))
	y.run(60)
	y.isAt(hero, geom.V(2000.25+heroHeight, 0, 2002), 0.01)
}
