package engine_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// street is a world with a heightfield inside a compound inside a compound.
type street struct {
	*engine.World
	t           *testing.T
	ball, level *shape.Shape
	ground      engine.BodyID
}

// overLawn is 1 m above the triangle with the path toLawn.
var overLawn, toLawn = geom.V(118, 1, 8), []int32{2, 1, 3}

func newStreet(t *testing.T) *street {
	s := &street{t: t}
	s.open()
	t.Cleanup(func() { s.check(s.Close()) })
	s.ball = s.made(shape.Sphere(0.5))
	lawn := s.made(shape.Heightfield(shape.HeightfieldDef{Heights: [][]float32{{0, 0, 0}, {0, 0, 0}}, CellX: 10, CellZ: 10}))
	garden := s.made(shape.Compound([]shape.Child{{Shape: s.ball}, {Shape: lawn}}))
	s.level = s.made(shape.Compound([]shape.Child{{Shape: garden}, {Shape: s.ball}, {Shape: garden, Position: geom.V(100, 0, 0)}}))
	s.ground = s.place(s.level, components.Static, geom.Vec3{})
	return s
}

func (s *street) open() {
	var err error
	s.World, err = engine.New(engine.Config{Workers: 1})
	s.check(err)
}

func (s *street) check(err error) {
	if s.t.Helper(); err != nil {
		s.t.Fatal(err)
	}
}

func (s *street) made(made *shape.Shape, err error) *shape.Shape {
	s.check(err)
	return made
}

func (s *street) place(form *shape.Shape, kind components.BodyType, at geom.Vec3) engine.BodyID {
	added, err := s.AddShape(form)
	s.check(err)
	id, err := s.Spawn(engine.Body{
		Transform: components.Transform{Position: at}, RigidBody: components.RigidBody{Type: kind}, Collider: components.Collider{Shape: added},
	})
	s.check(err)
	return id
}

func (s *street) expect(what string, form *shape.Shape, leaf int64, want []int32) {
	s.t.Helper()
	if got := form.AppendPath(nil, leaf); !slices.Equal(got, want) {
		s.t.Errorf("%s: the path is %v, want %v", what, got, want)
	}
}

func TestQueriesGiveTheWholePath(t *testing.T) {
	s, down := newStreet(t), geom.V(0, -1, 0)
	hit, err := s.Raycast(engine.Ray{Origin: overLawn, Direction: down, Length: 2}, engine.Filter{})
	s.check(err)
	s.expect("ray", s.level, hit.Leaf, toLawn)
	hit, err = s.ShapeCast(s.ball, components.Transform{Position: overLawn}, down, 2, engine.Filter{})
	s.check(err)
	s.expect("cast", s.level, hit.Leaf, toLawn)
	hit, err = s.ClosestPoint(overLawn, 2, engine.Filter{})
	s.check(err)
	s.expect("closest point", s.level, hit.Leaf, toLawn)
	hits, err := s.Overlap(nil, s.ball, components.Transform{Position: overLawn.Add(down)}, engine.Filter{})
	if s.check(err); len(hits) != 1 || hits[0].Body != s.ground {
		t.Fatalf("the ball overlaps %v", hits)
	}
	s.expect("overlap", s.level, hits[0].Leaf, toLawn)
}

func TestContactsGiveTheWholePath(t *testing.T) {
	s := newStreet(t)
	above := shape.Child{Shape: s.ball, Position: geom.V(0, 1, 0)}
	trunk := s.made(shape.Compound([]shape.Child{above, above, {Shape: s.ball}}))
	snowman, toFoot := s.made(shape.Compound([]shape.Child{above, {Shape: trunk}})), []int32{1, 2}
	faller := s.place(snowman, components.Dynamic, overLawn)
	expect := func(what string, a engine.BodyID, c engine.Contact) {
		t.Helper()
		if a == faller {
			c.LeafA, c.LeafB = c.LeafB, c.LeafA
		}
		s.expect(what+", the ground", s.level, c.LeafA, toLawn)
		s.expect(what+", the body", snowman, c.LeafB, toFoot)
	}

	hit := -1
	for step := 0; step < 60 && hit < 0; step++ {
		s.check(s.Step())
		hit = slices.IndexFunc(s.Events(), func(e engine.Event) bool { return e.Kind == engine.Hit })
	}
	if hit < 0 {
		t.Fatal("the body never hits the ground")
	}
	for _, when := range []string{"as it lands", "after a save"} {
		e := s.Events()[hit]
		expect("the event "+when, e.A, e.Contact)
		for _, id := range []engine.BodyID{faller, s.ground} {
			touches, err := s.AppendTouches(nil, id)
			if s.check(err); len(touches) != 1 {
				t.Fatalf("%s, body %v touches %v", when, id, touches)
			}
			expect("the touch "+when, id, touches[0].Contact)
		}
		var file bytes.Buffer
		s.check(s.Save(&file))
		s.check(s.Close())
		s.open()
		s.check(s.Load(&file))
	}
}
