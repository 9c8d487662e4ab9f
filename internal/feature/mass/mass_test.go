package mass_test

import (
	"errors"
	"math"
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

type distribution = components.MassDistribution

func weighted(a *rig.Arena, s components.ShapeID, at components.Transform, mass float32, d distribution) ecs.Entity {
	e := rig.Sure(a.Spawn(ap.Body{Transform: at, RigidBody: components.RigidBody{Mass: mass}, Collider: components.Collider{Shape: s}}))
	a.OK(a.SetMassDistribution(e, d))
	return e
}

func TestReadsMassAndTheVelocityOfAPoint(t *testing.T) {
	var id ap.BodyID
	var inHook components.MassProperties
	var pointInHook geom.Vec3
	hook := func(t *ap.Tick) {
		inHook, _ = t.MassProperties(id)
		pointInHook = t.VelocityAt(id, geom.V(0, 3, 0))
	}
	rig.InlineAndThreaded(t, ap.Config{NoGravity: true, Hook: hook}, func(a *rig.Arena) {
		brick := rig.Sure(shape.Transformed(rig.Sure(shape.Box(geom.V(0.5, 1, 1.5))), geom.Pose{Position: geom.V(1, 0, 0)}))
		b := rig.BodyAt(components.Dynamic, rig.Sure(a.AddShape(brick)), 5, 0, 0)
		b.Transform.Rotation, b.Velocity = geom.AxisAngle(geom.V(0, 0, 1), math.Pi/2), components.Velocity{Linear: geom.V(1, 0, 0), Angular: geom.V(0, 0, 2)}
		e := rig.Sure(a.Spawn(b))
		id = rig.Sure(a.ID(e))
		m := rig.Sure(a.MassProperties(e))
		a.Near("mass", m.Mass, 6000, 0.01)
		a.NearVec("centre", m.Center, geom.V(1, 0, 0), 0)
		a.NearVec("centre in the world", m.WorldCenter, geom.V(5, 1, 0), 1e-6)
		a.NearVec("inertia", m.Axes.Rotate(m.Inertia).Abs(), geom.V(4+9, 1+9, 1+4).Scale(6000.0/12), 0.01)
		a.NearVec("velocity 2 m above the centre", rig.Sure(a.VelocityAt(e, geom.V(5, 3, 0))), geom.V(-3, 0, 0), 1e-5)

		a.OK(a.SetMassDistribution(e, distribution{CenterAtOrigin: true, Inertia: geom.V(2, 3, 4)}))
		a.NearVec("the same point's velocity", rig.Sure(a.VelocityAt(e, geom.V(5, 3, 0))), geom.V(-3, 0, 0), 1e-5)
		a.NearVec("the new centre's velocity", a.Velocity(e).Linear, geom.V(3, 0, 0), 1e-5)
		a.Run(1)
		a.NearVec("the simulation's", a.Velocity(e).Linear, geom.V(3, 0, 0), 1e-5)
		m, point := rig.Sure(a.MassProperties(e)), rig.Sure(a.VelocityAt(e, geom.V(0, 3, 0)))
		a.NearVec("given inertia", m.Inertia, geom.V(2, 3, 4), 0)
		a.Run(1)
		a.Same("the hook's reading", inHook, m)
		a.Same("the hook's velocity", pointInHook, point)

		a.Same("a static body's mass", rig.Sure(a.MassProperties(a.Floor())).Mass, float32(0))
		a.OK(a.Remove(e))
		_, err := a.MassProperties(e)
		a.Same("ErrNoBody after removal", errors.Is(err, ap.ErrNoBody), true)
	})
}

func TestBlowsActAboutTheGivenCentreAndAxes(t *testing.T) {
	a := rig.NewArena(t, ap.Config{NoGravity: true})
	// The principal X axis lies along the body's Y.
	axes := geom.AxisAngle(geom.V(0, 0, 1), math.Pi/2)
	spun := weighted(a, a.Cube, rig.Placed(0, 0, 0), 5, distribution{Center: geom.V(0.3, 0, 0), Inertia: geom.V(2, 3, 4), Axes: axes})
	struck := weighted(a, a.Ball, rig.Placed(9, 0, 0), 5, distribution{Center: geom.V(0, 0.2, 0)})
	a.OK(errors.Join(a.AddAngularImpulse(spun, geom.V(0, 2*math.Pi, 0)), a.AddImpulseAt(struck, geom.V(0, 0, 5), geom.V(9, 0, 0))))
	a.Run(60)
	a.NearVec("spin", a.Velocity(spun).Angular, geom.V(0, math.Pi, 0), 1e-3)
	a.NearVec("the origin after half a turn about the centre", a.Position(spun), geom.V(0.6, 0, 0), 1e-3)
	a.NearVec("velocity", a.Velocity(struck).Linear, geom.V(0, 0, 1), 1e-4)
	a.NearVec("spin with the ball's own inertia", a.Velocity(struck).Angular, geom.V(-0.2*5/(0.4*5*0.25), 0, 0), 1e-3)
}

// period returns the time between the first and the third change of a value's sign.
func period(a *rig.Arena, value func() float32) float32 {
	var crossings []float32
	for step, last := 0, value(); len(crossings) < 3 && step < 1200; step++ {
		a.Run(1)
		now := value()
		if now*last < 0 {
			crossings = append(crossings, (float32(step)+last/(last-now))/60)
		}
		last = now
	}
	if len(crossings) < 3 {
		a.T.Fatal("it does not swing")
	}
	return crossings[2] - crossings[0]
}

func TestWeightedShapesRockWithTheRightPeriod(t *testing.T) {
	const mass, inertia, radius, low = 10, 1, 0.5, 0.25
	ball := rig.Sure(shape.Sphere(radius))
	alongZ := func(s *shape.Shape) *shape.Shape {
		return rig.Sure(shape.Transformed(s, geom.Pose{Rotation: geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2)}))
	}
	for name, s := range map[string]*shape.Shape{
		"ball": ball, "capsule": alongZ(rig.Sure(shape.Capsule(radius, 1))), "cylinder": alongZ(rig.Sure(shape.Cylinder(radius, 1))),
		"compound": rig.Sure(shape.Compound([]shape.Child{{Shape: ball, Position: geom.V(0, 0, 1)}, {Shape: ball, Position: geom.V(0, 0, -1)}})),
	} {
		for _, ground := range []components.BodyType{components.Static, components.Dynamic} {
			a := rig.NewArena(t, ap.Config{NoSleep: true})
			floor := rig.BodyAt(ground, a.Slab, 0, -0.5, 0)
			floor.RigidBody.NoGravity = true
			rig.Sure(a.Spawn(floor))
			at := components.Transform{Position: geom.V(0, radius, 0), Rotation: geom.AxisAngle(geom.V(0, 0, 1), 0.15)}
			e := weighted(a, rig.Sure(a.AddShape(s)), at, mass, distribution{Center: geom.V(0, -low, 0), Inertia: geom.V(inertia, inertia, inertia)})
			want := 2 * math.Pi * geom.Sqrt((inertia+mass*(radius-low)*(radius-low))/(mass*9.81*low))
			a.Near(name+"'s period", period(a, func() float32 { return a.Transform(e).Rotation.Z }), want, 0.02*want)
			a.Near(name+"'s height", a.Position(e).Y, radius, 0.003)
		}
	}
}

func TestHingedBodySwingsAboutItsAnchor(t *testing.T) {
	const mass, inertia, arm = 4, 2, 1.5
	a := rig.NewArena(t, ap.Config{NoSleep: true})
	e := rig.Sure(a.Spawn(ap.Body{
		Transform: components.Transform{Rotation: geom.AxisAngle(geom.V(0, 0, 1), 0.1)},
		RigidBody: components.RigidBody{Mass: mass}, Collider: components.Collider{Shape: a.Cube},
	}))
	rig.Sure(a.Join(ecs.Entity{}, e, geom.Vec3{}, geom.V(0, 0, 1), components.JointDef{Type: components.Hinge}))
	a.Run(5)
	// The centre moves after the joint is made, and lies outside the shape.
	a.OK(a.SetMassDistribution(e, distribution{Center: geom.V(0, -arm, 0), Inertia: geom.V(inertia, inertia, inertia)}))
	want := 2 * math.Pi * geom.Sqrt((inertia+mass*arm*arm)/(mass*9.81*arm))
	a.Near("period", period(a, func() float32 { return a.Transform(e).Rotation.Z }), want, 0.01*want)
	a.NearVec("the anchor", a.Position(e), geom.Vec3{}, 0.002)
}

func TestCrateFallsOnlyIfItsCentreOverhangs(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	a.Floor()
	held := weighted(a, a.Cube, rig.Placed(50.2, 0.5, 0), 10, distribution{Center: geom.V(-0.4, 0, 0)})
	tipped := weighted(a, a.Cube, rig.Placed(49.8, 0.5, 5), 10, distribution{Center: geom.V(0.4, 0, 0)})
	a.Run(180)
	a.NearVec("the crate that is weighted inwards", a.Position(held), geom.V(50.2, 0.5, 0), 0.005)
	a.Same("the other fell", a.Position(tipped).Y < -1, true)
	a.Same("asleep", a.Asleep(held), true)
	a.OK(a.SetMassDistribution(held, distribution{}))
	a.Run(180)
	a.Same("without the weight it fell", a.Position(held).Y < -1, true)
}

func TestFastWeightedBodyIsStoppedByAThinWall(t *testing.T) {
	a := rig.NewArena(t, ap.Config{NoGravity: true})
	rig.Sure(a.Spawn(rig.BodyAt(components.Static, rig.Sure(a.AddShape(rig.Sure(shape.Box(geom.V(0.01, 500, 500))))), 10, 0, 0)))
	for i, s := range []components.ShapeID{a.Ball, a.Cube} {
		e := weighted(a, s, rig.Placed(0, float32(20*i), 0), 1, distribution{Center: geom.V(-0.4, 0.1, 0)})
		a.OK(a.SetVelocity(e, components.Velocity{Linear: geom.V(200, 0, 0), Angular: geom.V(0, 0, 20)}))
		for range 20 {
			if a.Run(1); a.Position(e).X > 9.7 {
				t.Fatalf("shape %d is at %v, in or beyond the wall", s, a.Position(e))
			}
		}
	}
}

func TestAnyAllowedInertiaStaysFinite(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	a.Floor()
	var all []ecs.Entity
	for _, mass := range []float32{1e-9, 1, 1e15} {
		for _, inertia := range []geom.Vec3{{X: 1e-15, Y: 1e-15, Z: 1e-15}, {X: 1e21, Y: 1e21, Z: 1e21}, {X: 1, Y: 100, Z: 1e4}, {X: 1e-15, Y: 1, Z: 1e21}} {
			e := weighted(a, a.Cube, rig.Placed(float32(4*len(all)-24), 1, 0), mass, distribution{Inertia: inertia})
			a.OK(a.SetAngularVelocity(e, geom.V(200, 200, 200)))
			all = append(all, e)
		}
	}
	a.Run(120)
	for _, e := range all {
		if !a.Position(e).IsFinite() || !a.Velocity(e).Angular.IsFinite() {
			t.Errorf("%+v has left a body at %v", rig.Sure(a.MassProperties(e)), a.Position(e))
		}
	}
}

func TestBadDistributionsAreRefused(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	good := distribution{Center: geom.V(0, 0.1, 0)}
	e := weighted(a, a.Cube, rig.Placed(0, 0, 0), 1, good)
	for word, bad := range map[string]distribution{
		"Center is":      {Center: geom.V(rig.NotANumber, 0, 0)},
		"CenterAtOrigin": {Center: geom.V(1, 0, 0), CenterAtOrigin: true},
		"Inertia is":     {Inertia: geom.V(1, 0, 1)},
		"three moments":  {Inertia: geom.V(1, rig.NotANumber, 1)},
		"Axes is set":    {Axes: geom.Quat{X: 1}},
		"quaternion":     {Inertia: geom.V(1, 1, 1), Axes: geom.Quat{X: rig.Endless}},
	} {
		a.Refused(a.SetMassDistribution(e, bad), word)
		a.Refused(a.Commands(0).SetMassDistribution(rig.Sure(a.ID(e)), bad), word)
	}
	a.Refused(a.AddAngularImpulse(e, geom.V(0, rig.Endless, 0)), "angular impulse")
	a.Same("the distribution", rig.Sure(a.MassDistribution(e)), good)
}

func TestDistributionsLast(t *testing.T) {
	rig.Story{
		Steps: 60,
		Build: func(a *rig.Arena) (bodies []ap.BodyID) {
			a.OK(a.SetMassDistribution(a.Floor(), distribution{Center: geom.V(3, 0, 0)}))
			for _, i := range []float32{0, 1, 2, 3} {
				e := weighted(a, a.Cube, rig.Placed(0.3*i, 0.6+1.1*i, 0), 10, distribution{Center: geom.V(0.1*i, 0.2, 0)})
				bodies = append(bodies, rig.Sure(a.ID(e)))
			}
			rig.Sure(a.Join(a.Of(bodies[2]), a.Of(bodies[3]), geom.V(1, 3.3, 0), geom.V(0, 0, 1), components.JointDef{Type: components.Ball}))
			return bodies
		},
		Act: func(a *rig.Arena, bodies []ap.BodyID, step int) {
			switch step {
			case 20:
				a.OK(a.Commands(1).SetMassDistribution(bodies[0], distribution{Inertia: geom.V(2, 3, 4)}))
				a.OK(a.SetMassDistribution(a.Of(bodies[1]), distribution{Center: geom.V(0, 0, 0.3)}))
				a.OK(a.Commands(1).AddBlast(ap.Blast{Center: geom.V(-1, 0.2, 0), Radius: 5, Impulse: 40, MaxSpeed: 3, Shielded: true}))
				a.OK(a.Commands(1).AddAngularImpulse(bodies[3], geom.V(0, 2, 0)))
			case 30:
				a.OK(a.SetCollider(a.Of(bodies[2]), components.Collider{Shape: a.Ball}))
				a.OK(a.ShiftOrigin(geom.V(1, 0, 0)))
			case 40:
				a.OK(a.Remove(a.Of(bodies[1])))
			case 45:
				a.Same("the distribution of a body in a used slot", rig.Sure(a.MassDistribution(a.Crate(5, 1, 0))), distribution{})
			}
		},
		Read: func(a *rig.Arena, bodies []ap.BodyID) any {
			var all [4]distribution
			for i, id := range bodies {
				all[i], _ = a.MassDistribution(a.Of(id))
			}
			return all
		},
	}.Check(t, 20)
}

func TestChangesInEveryStepDoNotAllocate(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	a.Floor()
	e, fuel := a.Crate(0, 0.5, 0), float32(0)
	a.WantNoAllocation(func() {
		fuel += 0.001
		a.OK(a.SetMassDistribution(e, distribution{Center: geom.V(0, fuel, 0)}))
		a.OK(a.AddBlast(ap.Blast{Center: geom.V(0, 2, 0), Radius: 3, Impulse: 1, Shielded: true}))
	})
}
