package query_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// scattered is a body as the brute force knows it.
type scattered struct {
	entity ecs.Entity
	center geom.Vec3
	radius float32
	body   archipelago.Body
}

// scatter fills a cube of 24 m with balls of every type and layer.
func scatter(a *rig.Arena, rng *rand.Rand, point func() geom.Vec3) (balls []scattered) {
	for i := range 400 {
		radius, at := 0.2+2*rng.Float32()*rng.Float32(), point()
		b := rig.BodyAt(components.BodyType(i%3), rig.Sure(a.AddShape(rig.Sure(shape.Sphere(radius)))), at.X, at.Y, at.Z)
		b.Collider.Layer, b.Collider.Sensor, b.Velocity.Linear = 1+rng.Uint32N(7), i%11 == 0, point().Scale(0.3)
		balls = append(balls, scattered{rig.Sure(a.Spawn(b)), at, radius, b})
	}
	return balls
}

// reach returns how far a ball of some radius goes along a ray before it meets s, and by how much
// it is clear of doubt: of grazing, and of starting in touch.
func (s *scattered) reach(ray archipelago.Ray, radius float32) (distance, clearance float32, hits bool) {
	to, r := s.center.Sub(ray.Origin), s.radius+radius
	along, across := to.Dot(ray.Direction), to.Cross(ray.Direction).Length()
	distance = along - geom.Sqrt(max(r*r-across*across, 0))
	return distance, min(geom.Abs(across-r), geom.Abs(to.Length()-r)), across < r && distance > 0
}

func TestQueriesAgainstBruteForce(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{NoGravity: true}, func(a *rig.Arena) {
		rng := rand.New(rand.NewPCG(1, 2))
		point := func() geom.Vec3 { return geom.V(rng.Float32()-0.5, rng.Float32()-0.5, rng.Float32()-0.5).Scale(24) }
		balls, hits := scatter(a, rng, point), 0
		for round := range 600 {
			if round%20 == 19 {
				a.OK(a.Update(a.StepTime()))
			}
			a.OK(a.Teleport(balls[rng.IntN(len(balls))].entity, components.Transform{Position: point()}))
			f := archipelago.Filter{
				Ignore: rng.Uint32N(4), Exclude: rig.Sure(a.ID(balls[round%400].entity)), Sensors: round%2 == 0,
				SkipStatic: round%5 == 0, SkipKinematic: round%7 == 0, SkipDynamic: round%9 == 0,
			}
			var seen []scattered
			for i, b := range balls {
				skip := []bool{f.SkipDynamic, f.SkipStatic, f.SkipKinematic}[b.body.RigidBody.Type]
				if b.center = a.Position(b.entity); !skip && i != round%400 && b.body.Collider.Layer&^f.Ignore != 0 && (f.Sensors || !b.body.Collider.Sensor) {
					seen = append(seen, b)
				}
			}
			ray := archipelago.Ray{Origin: point(), Direction: point().Normalize(), Length: rig.Endless}
			hits += compareRays(a, seen, ray, f)
			compareProbes(a, seen, ray, f)
		}
		if hits < 200 {
			a.T.Errorf("only %d hits were compared", hits)
		}
	})
}

func compareRays(a *rig.Arena, balls []scattered, ray archipelago.Ray, f archipelago.Filter) int {
	var want []archipelago.QueryHit
	for _, b := range balls {
		if distance, clearance, hits := b.reach(ray, 0); clearance < 2e-3 {
			return 0
		} else if hits {
			normal := ray.Origin.AddScaled(ray.Direction, distance).Sub(b.center).Normalize()
			want = append(want, archipelago.QueryHit{Entity: b.entity, Distance: distance, Normal: normal})
		}
	}
	slices.SortFunc(want, func(x, y archipelago.QueryHit) int { return cmp.Compare(x.Distance, y.Distance) })
	all := rig.Sure(a.RaycastAll(nil, ray, f))
	if len(all) != len(want) {
		a.T.Fatalf("%+v hits %+v, want %+v", ray, all, want)
	}
	for i, hit := range all {
		a.Same("entity", hit.Entity, want[i].Entity)
		a.Near("distance", hit.Distance, want[i].Distance, 2e-3)
		a.NearVec("normal", hit.Normal, want[i].Normal, 1e-2)
		a.Near("the normal's length", hit.Normal.Length(), 1, 1e-5)
	}
	a.Same("RaycastAny", rig.Sure(a.RaycastAny(ray, f)), len(all) > 0)
	a.Same("Raycast", rig.Sure(a.Raycast(ray, f)), append(all, archipelago.QueryHit{})[0])
	return len(all)
}

func compareProbes(a *rig.Arena, balls []scattered, ray archipelago.Ray, f archipelago.Filter) {
	probe, from := a.Shape(a.Ball), components.Transform{Position: ray.Origin}
	closest, first, overlaps, doubtful := rig.Endless, rig.Endless, 0, false
	for _, b := range balls {
		gap := b.center.Sub(ray.Origin).Length() - b.radius
		closest = min(closest, max(gap, 0))
		distance, clearance, hits := b.reach(ray, 0.5)
		if doubtful = doubtful || clearance < 0.02; hits {
			first = min(first, distance)
		}
		if gap < 0.5 {
			overlaps++
		}
	}
	if hit := rig.Sure(a.ClosestPoint(ray.Origin, rig.Endless, f)); hit.Found || len(balls) > 0 {
		a.Near("ClosestPoint", hit.Distance, closest, 1e-3)
	}
	if doubtful {
		return
	}
	a.Same("overlaps", len(rig.Sure(a.Overlap(nil, probe, from, f))), overlaps)
	if hit := rig.Sure(a.ShapeCast(probe, from, ray.Direction, rig.Endless, f)); overlaps == 0 && (hit.Found || first < rig.Endless) {
		a.Near("ShapeCast", hit.Distance, first, 0.02)
	}
}

func TestQueriesAndStepsDoNotAllocate(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{NoSleep: true}, func(a *rig.Arena) {
		a.Floor()
		for i := range 50 {
			a.Crate(float32(i%10), 0.5+float32(i/10), 0)
		}
		a.Run(100)
		ray, f := archipelago.Ray{Origin: geom.V(-5, 0.6, 0), Direction: geom.V(1, 0, 0), Length: 50}, archipelago.Filter{}
		probe, hits := a.Shape(a.Cube), make([]archipelago.QueryHit, 0, 64)
		a.Same("allocations", testing.AllocsPerRun(20, func() {
			a.OK(a.Step())
			found := rig.Sure(a.Raycast(ray, f)).Found && rig.Sure(a.RaycastAny(ray, f)) && len(rig.Sure(a.RaycastAll(hits, ray, f))) == 10 &&
				rig.Sure(a.ShapeCast(probe, rig.Placed(-5, 1, 0), ray.Direction, 50, f)).Found &&
				len(rig.Sure(a.Overlap(hits, probe, rig.Placed(2.5, 1, 0), f))) == 4 && rig.Sure(a.ClosestPoint(ray.Origin, 9, f)).Found
			if !found {
				a.T.Error("a query missed")
			}
		}), 0.0)
	})
}

func TestQueriesSeeChangesAtOnce(t *testing.T) {
	rig.InlineAndThreaded(t, archipelago.Config{}, func(a *rig.Arena) {
		a.SetPaused(true)
		for _, kind := range []components.BodyType{components.Static, components.Kinematic, components.Dynamic} {
			e := rig.Sure(a.Spawn(rig.BodyAt(kind, a.Cube, 0, 0, 0)))
			onlyAt := func(x float32) {
				a.T.Helper()
				for _, probe := range []float32{0, 5, 10} {
					a.Same(fmt.Sprint(kind, " body found at ", probe), a.Below(probe, 0).Found, probe == x)
				}
			}
			onlyAt(0)
			a.Run(1)
			a.OK(a.Teleport(e, rig.Placed(5, 0, 0)))
			onlyAt(5)
			rig.ComponentOf[components.Transform](a, e).Position.X = 10
			onlyAt(5)
			a.OK(a.Update(time.Second))
			onlyAt(10)
			a.Run(1)
			onlyAt(10)
			a.OK(a.Remove(e))
			onlyAt(-1)
		}
	})
}

func TestRaysFromInsideAndCastsFromTouch(t *testing.T) {
	cube := rig.Sure(shape.Box(geom.V(0.5, 0.5, 0.5)))
	for name, solid := range map[string]*shape.Shape{
		"box": cube, "sphere": rig.Sure(shape.Sphere(0.5)), "capsule": rig.Sure(shape.Capsule(0.3, 0.2)), "cylinder": rig.Sure(shape.Cylinder(0.5, 0.5)),
		"compound": rig.Sure(shape.Compound([]shape.Child{{Shape: cube}, {Shape: cube, Position: geom.V(2, 0, 0)}})),
	} {
		a, f := rig.NewArena(t, archipelago.Config{}), archipelago.Filter{}
		floor := a.Floor()
		e := rig.Sure(a.Spawn(rig.BodyAt(components.Static, rig.Sure(a.AddShape(solid)), 0, 5, 0)))
		hit := rig.Sure(a.Raycast(archipelago.Ray{Origin: geom.V(0, 5, 0), Direction: geom.V(0, -1e-30, 0), Length: 9}, f))
		a.Same(name+": what a ray from inside hits", hit.Entity, floor)
		a.Same(name+": the closest point from inside", rig.Sure(a.ClosestPoint(geom.V(0, 5, 0), 1, f)).Distance, float32(0))
		for gap := float32(0.1); gap > 1e-7; gap /= 3 {
			if hit = rig.Sure(a.Raycast(archipelago.Ray{Origin: geom.V(-9, 5.5-gap, 0), Direction: geom.V(1, 0, 0), Length: 20}, f)); hit.Found || gap > 1e-4 {
				a.Same(name+": what a grazing ray hits", hit.Entity, e)
				a.Near(name+": a grazing normal's length", hit.Normal.Length(), 1, 1e-5)
			}
		}
		for _, dir := range []geom.Vec3{{Y: 1}, {X: 1}, {X: 1, Y: 0.01, Z: -1}, {X: 1, Y: -1}} {
			a.Same(fmt.Sprint(name, ": a cast from the floor along ", dir), rig.Sure(a.ShapeCast(solid, rig.Placed(9, 0.5, 9), dir, 2, f)).Found, dir.Y < 0)
		}
	}
}
