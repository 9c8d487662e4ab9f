package systems_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/convextest"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

func spawnShape(a *rig.Arena, kind components.BodyType, s *shape.Shape, at geom.Pose) ecs.Entity {
	return rig.Sure(a.Spawn(ap.Body{
		Transform: components.Transform(at), RigidBody: components.RigidBody{Type: kind}, Collider: components.Collider{Shape: rig.Sure(a.AddShape(s))},
	}))
}

// floors are shapes whose tops are level at y = 0, around the origin.
func floors() map[string]*shape.Shape {
	lowered := func(s *shape.Shape, by geom.Vec3) *shape.Shape {
		return rig.Sure(shape.Transformed(s, geom.Pose{Position: by}))
	}
	heights := make([][]float32, 41)
	for z := range heights {
		heights[z] = make([]float32, 41)
	}
	return map[string]*shape.Shape{
		"plane": shape.Plane(), "disc": lowered(rig.Sure(shape.Cylinder(10, 1)), geom.V(0, -1, 0)),
		"terrain":     lowered(rig.Sure(shape.Heightfield(shape.HeightfieldDef{Heights: heights, CellX: 0.5, CellZ: 0.5})), geom.V(-10.1, 0, -10.2)),
		"cone's base": lowered(rig.Sure(shape.Scaled(rig.Sure(shape.Cone(10, 1)), geom.V(1, -1, 1))), geom.V(0, -1, 0)),
	}
}

func aboutZ(y, angle float32) geom.Pose {
	return geom.Pose{Position: geom.V(0, y, 0), Rotation: geom.AxisAngle(geom.V(0, 0, 1), angle)}
}

func TestTaperedShapesComeToRest(t *testing.T) {
	cone, egg, pin := rig.Sure(shape.Cone(0.3, 0.4)), rig.Sure(shape.TaperedCapsule(0.5, 0.2, 0.4)), rig.Sure(shape.TaperedCapsule(0.3, 0.1, 0.5))
	for name, floor := range floors() {
		for i, c := range []struct {
			shape        *shape.Shape
			angle        float32
			height, lean float32
		}{
			{cone, 0.2, 0.4, 1},
			{cone, 2.5, 0.4 * 0.3 / geom.Sqrt(0.73), -0.3 / geom.Sqrt(0.73)},
			{pin, 0.3, 0.2, -0.2},
			{egg, 1, 0.35, -0.375},
		} {
			a := rig.NewArena(t, ap.Config{})
			spawnShape(a, components.Static, floor, geom.Pose{})
			e := spawnShape(a, components.Dynamic, c.shape, aboutZ(1, c.angle))
			a.Settle()
			if at := a.Transform(e); geom.Abs(at.Position.Y-c.height) > 0.003 || geom.Abs(at.Rotation.Rotate(geom.V(0, 1, 0)).Y-c.lean) > 0.005 {
				t.Errorf("shape %d rests on the %s at %v, want a height of %v and an axis that rises by %v", i, name, at, c.height, c.lean)
			}
		}
	}
}

func TestThinBodiesThatSlapTheFloorStayOnIt(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for name, floor := range floors() {
		for _, scale := range []geom.Vec3{{X: 1, Y: 0.1, Z: 1}, {X: 1, Y: 0.25, Z: 1}, {X: 5, Y: 0.5, Z: 0.5}} {
			const radius = 0.025
			a, thin := rig.NewArena(t, ap.Config{}), rig.Sure(shape.Scaled(rig.Sure(shape.Sphere(radius)), scale))
			spawnShape(a, components.Static, floor, geom.Pose{})
			var bodies []ecs.Entity
			for i := range 12 {
				turn := geom.AxisAngle(convextest.Vec(r).Normalize(), 3*r.Float32())
				bodies = append(bodies, spawnShape(a, components.Dynamic, thin, geom.Pose{Position: geom.V(float32(i)-6, 0.4, 0), Rotation: turn}))
			}
			a.Run(200)
			for _, e := range bodies {
				if y, want := a.Transform(e).Position.Y, radius*scale.Y; y < 0.9*want {
					t.Errorf("a ball scaled by %v lies on the %s at a height of %v, want %v", scale, name, y, want)
				}
			}
		}
	}
}

func TestOvalRollersComeToRest(t *testing.T) {
	for name, floor := range floors() {
		for i, round := range []*shape.Shape{rig.Sure(shape.Capsule(0.01, 0.02)), rig.Sure(shape.Cylinder(0.01, 0.02))} {
			a := rig.NewArena(t, ap.Config{})
			spawnShape(a, components.Static, floor, geom.Pose{})
			at := aboutZ(0.1, math.Pi/2)
			at.Rotation = geom.AxisAngle(geom.V(1, 0, 0), 0.5).Mul(at.Rotation)
			e := spawnShape(a, components.Dynamic, rig.Sure(shape.Scaled(round, geom.V(2, 1, 0.7))), at)
			a.Settle()
			if y := a.Transform(e).Position.Y; geom.Abs(y-0.007) > 0.0005 {
				t.Errorf("shape %d rests on the %s at a height of %v, want 0.007", i, name, y)
			}
		}
	}
}

func TestConesRollAboutTheirApex(t *testing.T) {
	// The tapered capsule's side runs on to an apex at y = 1.
	for name, floor := range floors() {
		for _, c := range []struct {
			shape     *shape.Shape
			apex, sin float32
		}{{rig.Sure(shape.Cone(0.3, 0.4)), 0.4, 0.3 / geom.Sqrt(0.73)}, {rig.Sure(shape.TaperedCapsule(0.3, 0.1, 0.5)), 1, 0.2}} {
			for _, spin := range []float32{0.5, 4} {
				a := rig.NewArena(t, ap.Config{NoSleep: true})
				spawnShape(a, components.Static, floor, geom.Pose{})
				at := aboutZ(c.apex*c.sin, math.Pi/2+float32(math.Asin(float64(c.sin))))
				e, apex := spawnShape(a, components.Dynamic, c.shape, at), at.Apply(geom.V(0, c.apex, 0))
				// It turns about the line on which it lies.
				center := rig.Sure(a.MassProperties(e)).WorldCenter
				a.OK(a.SetVelocity(e, components.Velocity{Linear: geom.V(0, 0, spin*center.Y), Angular: geom.V(spin, 0, 0)}))
				a.Run(300)
				a.NearVec("the apex on the "+name, geom.Pose(a.Transform(e)).Apply(geom.V(0, c.apex, 0)), apex, 0.05)
				a.Near("the spin on the "+name, a.Velocity(e).Angular.Length(), spin, 0.1*spin)
			}
		}
	}
}

func TestPlaneIsAFloorNearAndFar(t *testing.T) {
	cube, ball := rig.Sure(shape.Box(geom.V(0.25, 0.25, 0.25))), rig.Sure(shape.Sphere(0.25))
	shapes := []*shape.Shape{
		cube, ball, rig.Sure(shape.Capsule(0.25, 0)), rig.Sure(shape.Cylinder(0.4, 0.25)), rig.Sure(shape.Cone(0.6, 0.25)),
		rig.Sure(shape.Hull([]geom.Vec3{{X: 1, Y: -0.25}, {X: -1, Y: -0.25, Z: 1}, {X: -1, Y: -0.25, Z: -1}, {Y: 0.25}})),
		rig.Sure(shape.Compound([]shape.Child{{Shape: cube, Position: geom.V(0.3, 0, 0)}, {Shape: cube, Position: geom.V(-0.3, 0, 0.1)}})),
	}
	for _, turn := range []geom.Quat{geom.Identity(), geom.AxisAngle(geom.V(1, 2, 3), 1)} {
		for _, far := range []float32{0, 900} {
			ground, up := geom.Pose{Position: geom.V(1, 2, 3), Rotation: turn}, turn.Rotate(geom.V(0, 1, 0))
			a := rig.NewArena(t, ap.Config{Gravity: up.Scale(-9.81)})
			spawnShape(a, components.Static, shape.Plane(), ground)
			var all []ecs.Entity
			for i, s := range shapes {
				for j, height := range []float32{0.6, -1, 20} {
					at := ground.Mul(geom.Pose{Position: geom.V(far+float32(9*i), height, float32(9*j)), Rotation: geom.AxisAngle(geom.V(0, 1, 0), 0.4)})
					if height > 10 {
						hit := rig.Sure(a.ShapeCast(s, components.Transform(at), up.Neg(), 99, ap.Filter{SkipDynamic: true}))
						a.Near("a cast", hit.Distance, height-0.25, 0.002)
						a.NearVec("its normal", hit.Normal, up, 1e-4)
						a.Near("the closest point", rig.Sure(a.ClosestPoint(at.Position, 99, ap.Filter{SkipDynamic: true})).Distance, height, 0.002)
						a.Near("a ray", rig.Sure(a.Raycast(ap.Ray{Origin: at.Position, Direction: up.Neg(), Length: 99}, ap.Filter{})).Distance, height, 0.001)
					}
					all = append(all, spawnShape(a, components.Dynamic, s, at))
				}
				a.OK(a.SetLinearVelocity(all[len(all)-1], up.Scale(-200)))
			}
			a.Run(400)
			for i, e := range all {
				if at := ground.Unapply(a.Position(e)); geom.Abs(at.Y-0.25) > 0.003 {
					t.Errorf("turned by %v and %v m out, shape %d from height %d is at %v", turn, far, i/3, i%3, at)
				}
			}
		}
	}
}

func TestPlaneCarriesSlidersAndWalkers(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	spawnShape(a, components.Static, shape.Plane(), geom.Pose{})
	crate := a.Crate(0, 0.5, 0)
	a.OK(a.SetLinearVelocity(crate, geom.V(6, 0, 8)))
	legs := components.Collider{Shape: rig.Sure(a.AddShape(rig.Sure(shape.Capsule(0.3, 0.6))))}
	walker := rig.Sure(a.SpawnCharacter(rig.Placed(-5, 1, 0), legs, components.Character{Walk: geom.V(-3, 0, 4)}))
	a.Run(180)
	a.NearVec("the crate", a.Position(crate), geom.V(0, 0.5, 0).AddScaled(geom.V(0.6, 0, 0.8), 100/(2*0.6*9.81)), 0.05)
	a.NearVec("the walker", a.Position(walker), geom.V(-14, 0.9, 12), 0.05)
	a.Same("on the ground", a.Ground(walker).Found, true)
	_, err := a.Spawn(ap.Body{Collider: components.Collider{Shape: rig.Sure(a.AddShape(shape.Plane()))}})
	a.Refused(err, "plane")
}

func TestHeapOfTaperedShapesLasts(t *testing.T) {
	rig.Story{
		Steps: 90,
		Build: func(a *rig.Arena) (bodies []ap.BodyID) {
			spawnShape(a, components.Static, shape.Plane(), geom.Pose{})
			for i := range 8 {
				s := []*shape.Shape{rig.Sure(shape.Cone(0.4, 0.3)), rig.Sure(shape.TaperedCapsule(0.3, 0.15, 0.2))}[i%2]
				bodies = append(bodies, rig.Sure(a.ID(spawnShape(a, components.Dynamic, s, aboutZ(0.6+float32(i), float32(i))))))
			}
			return bodies
		},
		Act:  func(*rig.Arena, []ap.BodyID, int) {},
		Read: func(a *rig.Arena, bodies []ap.BodyID) any { return a.Transform(a.Of(bodies[7])) },
	}.Check(t, 45)
}
