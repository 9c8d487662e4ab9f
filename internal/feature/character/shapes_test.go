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

// fixture makes a static body of a shape, or of its surface as a mesh.
func (y *yard) fixture(s *shape.Shape, err error) {
	if y.ok(err); y.meshes {
		s, err = yardMesh(s.Triangles())
	}
	y.spawn(archipelago.Body{RigidBody: components.RigidBody{Type: components.Static}, Collider: components.Collider{Shape: y.handle(s, err)}})
}

func TestCharacterSlidesOffABall(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.fixture(shape.Sphere(3))
		hero := y.walker(geom.V(2.9, 2, 0.4), geom.Vec3{})
		y.run(90, func() { y.standsOn(hero, ecs.Entity{}) })
		y.near("its speed", y.Velocity(hero).Linear.Y, -9.81*1.5, 0.1)
	})
}

func TestCharacterWalksRoundAPillar(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		floor := y.floor()
		y.fixture(shape.Cylinder(1, 3))
		hero := y.walker(geom.V(-1.5, 0, 0.5), geom.V(3, 0, 0))
		y.run(60, func() { y.standsOn(hero, floor) })
		y.near("its Z", y.at(hero).Z, 1.31, 0.02)
		y.near("its speed", y.Velocity(hero).Linear.X, 3, 0.001)
	})
}

func TestCharacterStandsInAPitAndJumpsOut(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		for i := range 3 {
			y.slab(geom.Vec3{}, geom.AxisAngle(geom.V(0, 1, 0), float32(i)*2*math.Pi/3).Rotate(slopeNormal(75)))
		}
		hero := y.walker(geom.V(0.1, 2, 0.05), geom.Vec3{})
		y.run(60)
		y.isAt(hero, geom.V(0, 0.6+0.3105/slopeNormal(75).Y, 0), 0.005)
		y.keepsStill(hero)
		y.ok(y.Jump(hero, 4.905))
		y.run(1)
		y.near("its rise", y.Velocity(hero).Linear.Y, 4.82, 0.01)
	})
}

func TestCharacterGlancesOffAnOverhang(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		y.slab(geom.V(0.45, 1.5, 0), slopeNormal(110))
		hero := y.walker(geom.Vec3{}, geom.Vec3{})
		y.run(1)
		y.ok(y.Jump(hero, 4.905))
		y.run(30)
		y.isAt(hero, geom.V(-0.29, heroHeight+1.12, 0), 0.03)
	})
}

func TestCharacterKeepsItsFootingWhenTurned(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		y.block(geom.V(3, 0.125, 0), geom.V(2, 0.125, 2))
		hero := y.walker(geom.Vec3{}, geom.V(2, 0, 0))
		y.run(60, func() {
			y.ok(y.Teleport(hero, components.Transform{Position: y.at(hero), Rotation: geom.AxisAngle(geom.V(0, 1, 0), float32(y.Steps()))}))
		})
		y.isAt(hero, geom.V(2, heroHeight+0.25, 0), 0.002)
	})
}

func TestCharacterIsNotChasedByALeaningPlank(t *testing.T) {
	inEveryYard(t, func(y *yard) {
		y.floor()
		hero, plank := y.walker(geom.Vec3{}, geom.Vec3{}), y.crate(geom.Vec3{}, geom.V(0.05, 1, 0.5), 30)
		y.ok(y.Teleport(plank, components.Transform{Position: geom.V(0.5, 1, 0), Rotation: geom.AxisAngle(geom.V(0, 0, 1), 0.25)}))
		y.run(180)
		y.isAt(hero, geom.V(0, heroHeight, 0), 0.01)
		y.near("the plank's height", y.at(plank).Y, 0.98, 0.01)
		if !y.Asleep(plank) {
			y.t.Fatal("the plank is awake")
		}
	})
}
