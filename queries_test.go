package archipelago_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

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
func (a *arena) scatter(rng *rand.Rand, point func() geom.Vec3) (balls []scattered) {
	for i := range 400 {
		radius, at := 0.2+2*rng.Float32()*rng.Float32(), point()
		b := bodyAt(components.BodyType(i%3), sure(a.AddShape(sure(shape.Sphere(radius)))), at.X, at.Y, at.Z)
		b.Collider.Layer, b.Collider.Sensor, b.Velocity.Linear = 1+rng.Uint32N(7), i%11 == 0, point().Scale(0.3)
		balls = append(balls, scattered{sure(a.Spawn(b)), at, radius, b})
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
	inlineAndThreaded(t, archipelago.Config{NoGravity: true}, func(a *arena) {
		rng := rand.New(rand.NewPCG(1, 2))
		point := func() geom.Vec3 { return geom.V(rng.Float32()-0.5, rng.Float32()-0.5, rng.Float32()-0.5).Scale(24) }
		balls, hits := a.scatter(rng, point), 0
		for round := range 600 {
			if round%20 == 19 {
				a.ok(a.Update(a.StepTime()))
			}
			a.ok(a.Teleport(balls[rng.IntN(len(balls))].entity, components.Transform{Position: point()}))
			f := archipelago.Filter{
				Ignore: rng.Uint32N(4), Exclude: sure(a.ID(balls[round%400].entity)), Sensors: round%2 == 0,
				SkipStatic: round%5 == 0, SkipKinematic: round%7 == 0, SkipDynamic: round%9 == 0,
			}
			var seen []scattered
			for i, b := range balls {
				skip := []bool{f.SkipDynamic, f.SkipStatic, f.SkipKinematic}[b.body.RigidBody.Type]
				if b.center = a.position(b.entity); !skip && i != round%400 && b.body.Collider.Layer&^f.Ignore != 0 && (f.Sensors || !b.body.Collider.Sensor) {
					seen = append(seen, b)
				}
			}
			ray := archipelago.Ray{Origin: point(), Direction: point().Normalize(), Length: endless}
			hits += a.compareRays(seen, ray, f)
			a.compareProbes(seen, ray, f)
		}
		if hits < 200 {
			a.t.Errorf("only %d hits were compared", hits)
		}
	})
}

func (a *arena) compareRays(balls []scattered, ray archipelago.Ray, f archipelago.Filter) int {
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
	all := sure(a.RaycastAll(nil, ray, f))
	if len(all) != len(want) {
		a.t.Fatalf("%+v hits %+v, want %+v", ray, all, want)
	}
	for i, hit := range all {
		a.same("entity", hit.Entity, want[i].Entity)
		a.near("distance", hit.Distance, want[i].Distance, 2e-3)
		a.nearVec("normal", hit.Normal, want[i].Normal, 1e-2)
		a.near("the normal's length", hit.Normal.Length(), 1, 1e-5)
	}
	a.same("RaycastAny", sure(a.RaycastAny(ray, f)), len(all) > 0)
	a.same("Raycast", sure(a.Raycast(ray, f)), append(all, archipelago.QueryHit{})[0])
	return len(all)
}

func (a *arena) compareProbes(balls []scattered, ray archipelago.Ray, f archipelago.Filter) {
	probe, from := a.Shape(a.ball), components.Transform{Position: ray.Origin}
	closest, first, overlaps, doubtful := endless, endless, 0, false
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
	if hit := sure(a.ClosestPoint(ray.Origin, endless, f)); hit.Found || len(balls) > 0 {
		a.near("ClosestPoint", hit.Distance, closest, 1e-3)
	}
	if doubtful {
		return
	}
	a.same("overlaps", len(sure(a.Overlap(nil, probe, from, f))), overlaps)
	if hit := sure(a.ShapeCast(probe, from, ray.Direction, endless, f)); overlaps == 0 && (hit.Found || first < endless) {
		a.near("ShapeCast", hit.Distance, first, 0.02)
	}
}

func TestQueriesAndStepsDoNotAllocate(t *testing.T) {
	inlineAndThreaded(t, archipelago.Config{NoSleep: true}, func(a *arena) {
		a.floor()
		for i := range 50 {
			a.crate(float32(i%10), 0.5+float32(i/10), 0)
		}
		a.steps(100)
		ray, f := archipelago.Ray{Origin: geom.V(-5, 0.6, 0), Direction: geom.V(1, 0, 0), Length: 50}, archipelago.Filter{}
		probe, hits := a.Shape(a.cube), make([]archipelago.QueryHit, 0, 64)
		a.same("allocations", testing.AllocsPerRun(20, func() {
			a.ok(a.Step())
			found := sure(a.Raycast(ray, f)).Found && sure(a.RaycastAny(ray, f)) && len(sure(a.RaycastAll(hits, ray, f))) == 10 &&
				sure(a.ShapeCast(probe, placed(-5, 1, 0), ray.Direction, 50, f)).Found &&
				len(sure(a.Overlap(hits, probe, placed(2.5, 1, 0), f))) == 4 && sure(a.ClosestPoint(ray.Origin, 9, f)).Found
			if !found {
				a.t.Error("a query missed")
			}
		}), 0.0)
	})
}

func TestQueriesSeeChangesAtOnce(t *testing.T) {
	inlineAndThreaded(t, archipelago.Config{}, func(a *arena) {
		a.SetPaused(true)
		for _, kind := range []components.BodyType{components.Static, components.Kinematic, components.Dynamic} {
			e := sure(a.Spawn(bodyAt(kind, a.cube, 0, 0, 0)))
			onlyAt := func(x float32) {
				a.t.Helper()
				for _, probe := range []float32{0, 5, 10} {
					a.same(fmt.Sprint(kind, " body found at ", probe), a.below(probe, 0).Found, probe == x)
				}
			}
			onlyAt(0)
			a.steps(1)
			a.ok(a.Teleport(e, placed(5, 0, 0)))
			onlyAt(5)
			componentOf[components.Transform](a, e).Position.X = 10
			onlyAt(5)
			a.ok(a.Update(time.Second))
			onlyAt(10)
			a.steps(1)
			onlyAt(10)
			a.ok(a.Remove(e))
			onlyAt(-1)
		}
	})
}

func TestRaysFromInsideAndCastsFromTouch(t *testing.T) {
	cube := sure(shape.Box(geom.V(0.5, 0.5, 0.5)))
	for name, solid := range map[string]*shape.Shape{
		"box": cube, "sphere": sure(shape.Sphere(0.5)), "capsule": sure(shape.Capsule(0.3, 0.2)), "cylinder": sure(shape.Cylinder(0.5, 0.5)),
		"compound": sure(shape.Compound([]shape.Child{{Shape: cube}, {Shape: cube, Position: geom.V(2, 0, 0)}})),
	} {
		a, f := newArena(t, archipelago.Config{}), archipelago.Filter{}
		floor := a.floor()
		e := sure(a.Spawn(bodyAt(components.Static, sure(a.AddShape(solid)), 0, 5, 0)))
		hit := sure(a.Raycast(archipelago.Ray{Origin: geom.V(0, 5, 0), Direction: geom.V(0, -1e-30, 0), Length: 9}, f))
		a.same(name+": what a ray from inside hits", hit.Entity, floor)
		a.same(name+": the closest point from inside", sure(a.ClosestPoint(geom.V(0, 5, 0), 1, f)).Distance, float32(0))
		for gap := float32(0.1); gap > 1e-7; gap /= 3 {
			if hit = sure(a.Raycast(archipelago.Ray{Origin: geom.V(-9, 5.5-gap, 0), Direction: geom.V(1, 0, 0), Length: 20}, f)); hit.Found || gap > 1e-4 {
				a.same(name+": what a grazing ray hits", hit.Entity, e)
				a.near(name+": a grazing normal's length", hit.Normal.Length(), 1, 1e-5)
			}
		}
		for _, dir := range []geom.Vec3{{Y: 1}, {X: 1}, {X: 1, Y: 0.01, Z: -1}, {X: 1, Y: -1}} {
			a.same(fmt.Sprint(name, ": a cast from the floor along ", dir), sure(a.ShapeCast(solid, placed(9, 0.5, 9), dir, 2, f)).Found, dir.Y < 0)
		}
	}
}
