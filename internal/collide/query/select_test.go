package query_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

func TestSelectorsNarrowEveryQuery(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	var ids []ap.BodyID
	for i, kind := range []components.BodyType{components.Static, components.Dynamic, components.Static, components.Dynamic} {
		ids = append(ids, rig.Sure(a.ID(rig.Sure(a.Spawn(rig.BodyAt(kind, a.Cube, float32(2+2*i), 0, 0))))))
	}
	a.Run(1)
	ray, ball, wide := ap.Ray{Direction: geom.V(1, 0, 0), Length: 99}, rig.Sure(shape.Sphere(0.1)), rig.Sure(shape.Sphere(20))
	rays, hits := []ap.Ray{ray}, make([]ap.QueryHit, 0, 8)
	only := func(hits []ap.QueryHit, err error) ap.BodyID {
		if a.OK(err); len(hits) != 1 {
			t.Fatalf("got %+v, want one hit", hits)
		}
		return hits[0].Body
	}
	far := func(id ap.BodyID) bool {
		e, ok := a.Entity(id)
		return ok && a.Position(e).X > 7
	}
	for _, selector := range []ap.Selector{{Exclude: ids[:3]}, {Accept: far}, {Exclude: ids[1:3], Accept: func(id ap.BodyID) bool { return id != ids[0] }}} {
		f := ap.Filter{Select: &selector}
		var found [7]ap.BodyID
		allocations := testing.AllocsPerRun(3, func() {
			found = [...]ap.BodyID{
				rig.Sure(a.Raycast(ray, f)).Body, only(a.RaycastAll(hits, ray, f)), only(a.RaycastBatch(hits, rays, f)),
				rig.Sure(a.ShapeCast(ball, components.Transform{}, ray.Direction, 99, f)).Body, rig.Sure(a.ClosestPoint(geom.Vec3{}, 99, f)).Body,
				only(a.Overlap(hits, wide, components.Transform{}, f)), only(a.OverlapParts(hits, wide, components.Transform{}, f)),
			}
		})
		a.Same("allocations", allocations, 0.0)
		if slices.ContainsFunc(found[:], func(id ap.BodyID) bool { return id != ids[3] }) {
			t.Errorf("the queries found %x, want only %x", found, ids[3])
		}
		a.Same("any within 7 m", rig.Sure(a.RaycastAny(ap.Ray{Direction: ray.Direction, Length: 7}, f)), false)
	}
	a.Same("allocations of a selector on the stack", testing.AllocsPerRun(3, func() {
		rig.Sure(a.Raycast(ray, ap.Filter{Select: &ap.Selector{Exclude: []ap.BodyID{ids[0]}, Accept: func(id ap.BodyID) bool { return id != ids[1] }}}))
	}), 0.0)

	a.World.Reset()
	a.Same("a hit after a reset", rig.Sure(a.Raycast(ray, ap.Filter{Select: &ap.Selector{Accept: far}})).Found, false)
}

func TestOverlapsHavePointsNormalsAndDepths(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	cube, ball := a.Shape(a.Cube), a.Shape(a.Ball)
	place := func(s *shape.Shape, at components.Transform) ecs.Entity {
		b := rig.BodyAt(components.Static, rig.Sure(a.AddShape(s)), 0, 0, 0)
		b.Transform = at
		return rig.Sure(a.Spawn(b))
	}
	// Turned by a half turn, the cube is at x = 0.8 and the ball at x = −0.9.
	pincer := place(rig.Sure(shape.Compound([]shape.Child{
		{Shape: cube, Position: geom.V(-0.8, 0, 0)}, {Shape: cube, Position: geom.V(0, 9, 0)}, {Shape: ball, Position: geom.V(0.9, 0, 0)},
	})), components.Transform{Position: geom.V(0, 5, 0), Rotation: geom.Quat{Y: 1}})
	hits := rig.Sure(a.OverlapParts(nil, ball, rig.Placed(0, 5, 0), ap.Filter{}))
	if len(hits) != 2 {
		t.Fatalf("got %+v, want two parts", hits)
	}
	for i, want := range []ap.QueryHit{
		{Part: 0, Depth: 0.2, Point: geom.V(0.3, 5, 0), Normal: geom.V(-1, 0, 0)}, {Part: 2, Depth: 0.1, Point: geom.V(-0.4, 5, 0), Normal: geom.V(1, 0, 0)},
	} {
		a.Same("entity and part", [2]any{hits[i].Entity, hits[i].Part}, [2]any{pincer, want.Part})
		a.Near("depth", hits[i].Depth, want.Depth, 1e-5)
		a.NearVec("point", hits[i].Point, want.Point, 1e-5)
		a.NearVec("normal", hits[i].Normal, want.Normal, 1e-5)
	}

	heights := [][]float32{make([]float32, 9)}
	place(rig.Sure(shape.Heightfield(shape.HeightfieldDef{Heights: slices.Repeat(heights, 9), CellX: 1, CellZ: 1})), rig.Placed(-4, 0, -4))
	feet := rig.Sure(shape.Compound([]shape.Child{{Shape: cube, Position: geom.V(0, 0.05, 0)}, {Shape: cube}}))
	for _, s := range []*shape.Shape{cube, feet, ball} {
		hits = rig.Sure(a.OverlapParts(hits[:0], s, rig.Placed(0.49, 0.4, 0.2), ap.Filter{}))
		if len(hits) < 3 || len(slices.CompactFunc(slices.Clone(hits), func(a, b ap.QueryHit) bool { return a.Part == b.Part })) != len(hits) {
			t.Fatalf("got %+v, want several triangles, once each", hits)
		}
		for _, hit := range hits {
			a.NearVec("the normal over a seam", hit.Normal, geom.V(0, 1, 0), 1e-5)
			a.Near("the depth there", hit.Depth, 0.1, 1e-5)
			a.Near("the point's height", hit.Point.Y, 0, 1e-5)
		}
	}
	hits = rig.Sure(a.OverlapParts(hits[:0], ball, rig.Placed(4.4, 0, 0.5), ap.Filter{}))
	a.NearVec("the normal at the rim", hits[0].Normal, geom.V(1, 0, 0), 1e-4)
	_, err := a.OverlapParts(nil, shape.Plane(), components.Transform{}, ap.Filter{})
	a.Refused(err, "plane")
}

func TestMovingByTheDepthFreesAShape(t *testing.T) {
	a, dice := rig.NewArena(t, ap.Config{}), rand.New(rand.NewPCG(1, 2))
	vector := func() geom.Vec3 { return geom.V(dice.Float32()-0.5, dice.Float32()-0.5, dice.Float32()-0.5) }
	pose := func() components.Transform {
		return components.Transform{Position: vector().Scale(0.6), Rotation: geom.AxisAngle(vector(), 6*dice.Float32())}
	}
	shapes := []*shape.Shape{a.Shape(a.Cube), a.Shape(a.Ball), rig.Sure(shape.Capsule(0.4, 0.4)), rig.Sure(shape.Cone(0.9, 0.9))}
	for i := range 64 {
		e := rig.Sure(a.Spawn(ap.Body{Transform: pose(), Collider: components.Collider{Shape: rig.Sure(a.AddShape(shapes[i%4]))}}))
		s, at := shapes[i/4%4], pose()
		hit := rig.Sure(a.OverlapParts(nil, s, at, ap.Filter{}))[0]
		for beyond, want := range map[float32]int{-0.003: 1, 0.003: 0} {
			moved := components.Transform{Position: at.Position.AddScaled(hit.Normal, hit.Depth+beyond), Rotation: at.Rotation}
			a.Same("overlaps after the move", len(rig.Sure(a.Overlap(nil, s, moved, ap.Filter{}))), want)
		}
		a.OK(a.Remove(e))
	}
}

func rain(n int) (rays []ap.Ray) {
	dice := rand.New(rand.NewPCG(3, 4))
	for range n {
		rays = append(rays, ap.Ray{Origin: geom.V(20*dice.Float32()-10, 9, 20*dice.Float32()-10), Direction: geom.V(dice.Float32(), -3, 0), Length: 12 * dice.Float32()})
	}
	return rays
}

func TestBatchGivesWhatSingleRaysDo(t *testing.T) {
	m, rays := rig.NewMatch(t, 1, ap.Config{Workers: 2, Threaded: true}), rain(500)
	twin := rig.NewMatch(t, 1, ap.Config{Workers: 1})
	same := func(q *ap.Queries) {
		hits, found := rig.Sure(q.RaycastBatch(make([]ap.QueryHit, 1), rays, ap.Filter{})), 0
		for i, r := range rays {
			if want := rig.Sure(q.Raycast(r, ap.Filter{})); hits[1+i] != want {
				t.Errorf("ray %d gives %+v, want %+v", i, hits[1+i], want)
			} else if want.Found {
				found++
			}
		}
		if len(hits) != 1+len(rays) || found < 50 || found > 450 {
			t.Errorf("%d of %d hits were found", found, len(hits))
		}
	}
	same(&m.Queries)

	// Batches that compete with the steps for the workers change no bits.
	var others sync.WaitGroup
	for range 2 {
		others.Go(func() {
			for range 20 {
				rig.Sure(m.RaycastBatch(nil, rays, ap.Filter{}))
			}
		})
	}
	for range 30 {
		m.OK(errors.Join(m.Update(m.StepTime()+time.Nanosecond), m.Wait(), twin.Step()))
	}
	if others.Wait(); rig.Sure(m.Hash()) != rig.Sure(twin.Hash()) {
		t.Error("the batches have changed the simulation")
	}
	rig.Sure(m.AddHook(func(t *ap.Tick) { same(&t.Queries) }))
	m.OK(m.Step())

	rays[7].Direction = geom.Vec3{}
	if hits, err := m.RaycastBatch(nil, rays, ap.Filter{}); len(hits) > 0 || err == nil || !strings.Contains(err.Error(), "ray 7: Ray.Direction") {
		t.Errorf("a bad ray gives %d hits and the error %v", len(hits), err)
	}
}

func BenchmarkRaycastBatch(b *testing.B) {
	for _, workers := range []int{1, 2} {
		m, rays, hits := rig.NewMatch(b, 1, ap.Config{Workers: workers}), rain(10000), []ap.QueryHit(nil)
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			for b.Loop() {
				hits = rig.Sure(m.RaycastBatch(hits[:0], rays, ap.Filter{}))
			}
		})
	}
}

func TestSensorListsWhatIsInIt(t *testing.T) {
	rig.InlineAndThreaded(t, ap.Config{}, func(a *rig.Arena) {
		a.Floor()
		zone := rig.BodyAt(components.Static, rig.Sure(a.AddShape(rig.Sure(shape.Box(geom.V(3, 1, 3))))), 0, 1, 0)
		zone.Collider.Sensor = true
		sensor, late, first, second := rig.Sure(a.Spawn(zone)), a.Crate(2, 6, 0), a.Crate(0, 0.5, 0), a.Crate(-2, 0.5, 0)
		a.Crate(3.51, 0.5, 2) // within its bounds, but not in it
		want := func(want ...ecs.Entity) {
			t.Helper()
			if got := rig.Sure(a.AppendSensed(nil, sensor)); !slices.Equal(got, want) {
				t.Errorf("the sensor holds %v, want %v", got, want)
			}
		}
		want()
		a.OK(a.Update(2 * a.StepTime()))
		want(first, second)
		a.Settle()
		want(late, first, second)
		a.Same("what a crate senses", len(rig.Sure(a.AppendSensed(nil, first))), 0)

		var inHook []ap.BodyID
		id := rig.Sure(a.ID(sensor))
		rig.Sure(a.AddHook(func(t *ap.Tick) { inHook = t.AppendSensed(inHook[:0], id) }))
		a.OK(a.Remove(first))
		a.World.RemoveEntity(late)
		want(second)
		a.Run(2)
		a.Same("the hook sees the same", slices.Equal(inHook, []ap.BodyID{rig.Sure(a.ID(second))}), true)
	})
}
