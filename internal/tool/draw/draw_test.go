package draw_test

import (
	"errors"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// sketch is a canvas that keeps what is drawn on it.
type sketch struct {
	shapes map[archipelago.BodyID]sketchedShape
	boxes  []geom.AABB
	lines  [][2]geom.Vec3
	points []geom.Vec3
}

type sketchedShape struct {
	at     components.Transform
	colour color.NRGBA
}

func (s *sketch) Shape(id archipelago.BodyID, _ *shape.Shape, at components.Transform, c color.NRGBA) {
	s.shapes[id] = sketchedShape{at, c}
}
func (s *sketch) Box(box geom.AABB, _ color.NRGBA)   { s.boxes = append(s.boxes, box) }
func (s *sketch) Line(a, b geom.Vec3, _ color.NRGBA) { s.lines = append(s.lines, [2]geom.Vec3{a, b}) }
func (s *sketch) Point(at geom.Vec3, _ color.NRGBA)  { s.points = append(s.points, at) }

func (s *sketch) reaches(want geom.Vec3) bool {
	return slices.ContainsFunc(s.lines, func(l [2]geom.Vec3) bool {
		return l[0].Sub(want).Length() < 0.01 || l[1].Sub(want).Length() < 0.01
	})
}

// sitter is a world of metre cubes.
type sitter struct {
	*archipelago.Physics
	t    testing.TB
	cube components.ShapeID
}

func newSitter(t testing.TB, config archipelago.Config) *sitter {
	world := ecs.NewWorld()
	config.Workers = 1
	p, err := archipelago.New(&world, config)
	s := &sitter{Physics: p, t: t}
	s.ok(err)
	t.Cleanup(func() { _ = p.Close() })
	cube, err := shape.Box(geom.V(0.5, 0.5, 0.5))
	s.ok(err)
	s.cube, err = p.AddShape(cube)
	s.ok(err)
	return s
}

func (s *sitter) ok(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *sitter) add(kind components.BodyType, x, y, z float32) ecs.Entity {
	e, err := s.Spawn(archipelago.Body{
		Transform: components.Transform{Position: geom.V(x, y, z)},
		RigidBody: components.RigidBody{Type: kind}, Collider: components.Collider{Shape: s.cube},
	})
	s.ok(err)
	return e
}

func (s *sitter) run(steps int) {
	for range steps {
		s.ok(s.Step())
	}
}

func (s *sitter) sketch(overlays archipelago.Overlays) *sketch {
	return s.sketchWithin(overlays, geom.AABB{})
}

func (s *sitter) sketchWithin(overlays archipelago.Overlays, box geom.AABB) *sketch {
	c := &sketch{shapes: map[archipelago.BodyID]sketchedShape{}}
	s.ok(s.Draw(c, archipelago.DrawOptions{Overlays: overlays, Within: box}))
	return c
}

func (s *sitter) in(c *sketch, e ecs.Entity) sketchedShape {
	id, err := s.ID(e)
	s.ok(err)
	return c.shapes[id]
}

func TestDrawShowsBodiesWhereTheyAre(t *testing.T) {
	for _, threaded := range []bool{false, true} {
		s := newSitter(t, archipelago.Config{Threaded: threaded})
		all := []ecs.Entity{s.add(components.Static, 0, 0, 0), s.add(components.Kinematic, 3, 0, 0), s.add(components.Dynamic, 6, 0, 0)}
		s.ok(s.Update(3 * s.StepTime()))
		c := s.sketch(archipelago.DrawShapes | archipelago.DrawBounds)
		for _, e := range all {
			if got, want := s.in(c, e).at, s.Transform(e); got != want {
				t.Errorf("threaded %v: drawn at %v, is at %v", threaded, got, want)
			}
		}
		if len(c.boxes) != 2 || len(s.sketch(archipelago.DrawStatic).shapes) != 1 || len(s.sketch(archipelago.DrawMoving).shapes) != 2 {
			t.Errorf("threaded %v: static and moving bodies are not told apart", threaded)
		}
		tree, grid := s.sketch(archipelago.DrawTree).boxes, s.sketch(archipelago.DrawGrid).boxes
		if len(tree) == 0 || !tree[0].Contains(c.boxes[0].Union(c.boxes[1])) || len(grid) != 1 || grid[0].Center().Length() > 1e-6 {
			t.Errorf("threaded %v: the tree is %v and the grid %v", threaded, tree, grid)
		}
	}
}

func TestDrawColoursIslandsAndSleep(t *testing.T) {
	s := newSitter(t, archipelago.Config{})
	s.add(components.Static, 0, 0, 0)
	low, high, falling := s.add(components.Dynamic, 0, 1, 0), s.add(components.Dynamic, 0, 2, 0), s.add(components.Dynamic, 5, 0, 0)
	s.run(90)
	plain, islands := s.sketch(archipelago.DrawMoving), s.sketch(archipelago.DrawMoving|archipelago.DrawIslands)
	if s.in(islands, low).colour != s.in(islands, high).colour || s.in(islands, low).colour == s.in(islands, falling).colour {
		t.Errorf("colours by island are %v", islands.shapes)
	}
	sleep := s.sketch(archipelago.DrawMoving | archipelago.DrawSleep)
	if s.in(sleep, low) == s.in(plain, low) || s.in(sleep, falling) != s.in(plain, falling) {
		t.Errorf("colours by sleep are %v, and otherwise %v", sleep.shapes, plain.shapes)
	}
}

func TestDrawPutsContactsOnTheSurface(t *testing.T) {
	s := newSitter(t, archipelago.Config{})
	s.add(components.Static, 0, 0, 0)
	s.add(components.Dynamic, 0, 1, 0)
	s.run(90)
	c := s.sketch(archipelago.DrawContacts)
	if len(c.points) != 4 || len(c.lines) != 4 {
		t.Fatalf("%d points and %d normals, want 4 of each", len(c.points), len(c.lines))
	}
	for i, at := range c.points {
		if normal := c.lines[i][1].Sub(at).Normalize(); geom.Abs(at.Y-0.5) > 0.01 || geom.Abs(normal.Y) < 0.999 {
			t.Errorf("a contact is at %v with normal %v", at, normal)
		}
	}
}

func TestDrawShowsJointLimits(t *testing.T) {
	quarter := components.Limit{Enabled: true, Max: math.Pi / 2}
	size := geom.Sqrt(0.75) / 2
	for _, test := range []struct {
		def  components.JointDef
		want geom.Vec3
	}{
		{components.JointDef{Type: components.Hinge, Limit: quarter}, geom.V(0, 0, size)},
		{components.JointDef{Type: components.Ball, Swing: quarter}, geom.V(0, 0, -size)},
		{components.JointDef{Type: components.Ball, Limit: quarter}, geom.V(0, 0, size/2)},
		{components.JointDef{Type: components.Slider, Limit: components.Limit{Enabled: true, Min: -2, Max: 3}}, geom.V(3, 0, 0)},
		{components.JointDef{
			Type: components.Distance, Limit: components.Limit{Enabled: true, Max: 5},
			FrameA: components.Transform{Position: geom.V(0, 1, 0)},
		}, geom.V(0, -4, 0)},
	} {
		s := newSitter(t, archipelago.Config{NoGravity: true})
		_, err := s.AddJoint(components.Joint{B: s.add(components.Dynamic, 0, 0, 0), JointDef: test.def})
		s.ok(err)
		s.run(1)
		if c := s.sketch(archipelago.DrawJoints); !c.reaches(test.want) {
			t.Errorf("%v: no line reaches the limit at %v: %v", test.def.Type, test.want, c.lines)
		}
	}
}

func TestDrawFollowsASweptBodyWhileOthersFallAsleep(t *testing.T) {
	s := newSitter(t, archipelago.Config{NoGravity: true})
	idle, fast := s.add(components.Dynamic, 0, 5, 0), s.add(components.Dynamic, 0, 0, 0)
	s.ok(s.SetVelocity(fast, components.Velocity{Linear: geom.V(60, 0, 0)}))
	for step := range 60 {
		before := s.Transform(fast).Position
		s.run(1)
		if c := s.sketch(archipelago.DrawSweeps); len(c.lines) != 1 || !c.reaches(before) || !c.reaches(s.Transform(fast).Position) {
			t.Fatalf("step %d from %v: the sweeps are %v", step, before, c.lines)
		}
	}
	if !s.Asleep(idle) {
		t.Error("the idle body never slept")
	}
}

func TestDrawWithinAgreesWithBruteForce(t *testing.T) {
	s, random := newSitter(t, archipelago.Config{}), rand.New(rand.NewPCG(1, 2))
	point := func() geom.Vec3 { return geom.V(random.Float32(), random.Float32(), random.Float32()).Scale(50) }
	for range 500 {
		at := point()
		s.add(components.Static, at.X, at.Y, at.Z)
	}
	s.run(1)
	all := s.sketch(archipelago.DrawStatic)
	for range 50 {
		a, b := point(), point()
		box := geom.AABB{Min: a.Min(b), Max: a.Max(b)}
		part := s.sketchWithin(archipelago.DrawStatic, box)
		for id, body := range all.shapes {
			want := box.Overlaps(geom.AABB{Min: body.at.Position, Max: body.at.Position}.Expand(0.5))
			if _, got := part.shapes[id]; got != want {
				t.Fatalf("within %v: the body at %v is drawn: %v", box, body.at.Position, got)
			}
		}
	}
}

// blotter is a canvas that only counts.
type blotter struct{ marks int }

func (b *blotter) Shape(archipelago.BodyID, *shape.Shape, components.Transform, color.NRGBA) {
	b.marks++
}
func (b *blotter) Box(geom.AABB, color.NRGBA)         { b.marks++ }
func (b *blotter) Line(_, _ geom.Vec3, _ color.NRGBA) { b.marks++ }
func (b *blotter) Point(geom.Vec3, color.NRGBA)       { b.marks++ }

const everyOverlay = archipelago.DrawGrid<<1 - 1

func sitterStacks(t testing.TB, stacks int) *sitter {
	s := newSitter(t, archipelago.Config{})
	for i := range stacks {
		x, z := float32(i%32*2), float32(i/32*2)
		s.add(components.Static, x, 0, z)
		for y := range 10 {
			s.add(components.Dynamic, x, float32(y+1), z)
		}
	}
	s.run(2)
	return s
}

func TestDrawAndIslandsDoNotAllocate(t *testing.T) {
	s, c := sitterStacks(t, 4), &blotter{}
	islands := make([]archipelago.Island, 0, 40)
	allocations := testing.AllocsPerRun(3, func() {
		s.ok(s.Draw(c, archipelago.DrawOptions{Overlays: everyOverlay, Within: geom.AABB{Max: geom.V(9, 9, 9)}}))
		islands, _ = s.AppendIslands(islands[:0])
	})
	if allocations != 0 || c.marks == 0 || len(islands) != 4 {
		t.Errorf("%v allocations for %d marks and %d islands", allocations, c.marks, len(islands))
	}
}

func TestDrawRefusesBadInput(t *testing.T) {
	s := newSitter(t, archipelago.Config{})
	for _, test := range []struct {
		err  error
		want string
	}{
		{s.Draw(nil, archipelago.DrawOptions{}), "canvas is nil"},
		{s.Draw(&blotter{}, archipelago.DrawOptions{Overlays: 1 << 20}), "Overlays is 0x100000"},
		{s.Draw(&blotter{}, archipelago.DrawOptions{Within: geom.AABB{Min: geom.V(1, 0, 0)}}), "Within"},
		{s.Draw(&blotter{}, archipelago.DrawOptions{Within: geom.AABB{Max: geom.V(float32(math.NaN()), 0, 0)}}), "Within"},
	} {
		if test.err == nil || !strings.Contains(test.err.Error(), test.want) {
			t.Errorf("got %v, want %q", test.err, test.want)
		}
	}
	s.ok(s.Close())
	if err := s.Draw(&blotter{}, archipelago.DrawOptions{}); !errors.Is(err, archipelago.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func BenchmarkDraw(b *testing.B) {
	s, c := sitterStacks(b, 1000), &blotter{}
	for b.Loop() {
		s.ok(s.Draw(c, archipelago.DrawOptions{Overlays: everyOverlay}))
	}
}

func TestCentresAreDrawnWhereTheyWereGiven(t *testing.T) {
	s := newSitter(t, archipelago.Config{NoGravity: true})
	e, err := s.Spawn(archipelago.Body{Transform: components.Transform{Position: geom.V(1, 2, 3)}, Collider: components.Collider{Shape: s.cube}})
	s.ok(errors.Join(err, s.SetMassDistribution(e, components.MassDistribution{Center: geom.V(0, -0.25, 0)}), s.Step()))
	drawn := sketch{shapes: map[archipelago.BodyID]sketchedShape{}}
	s.ok(s.Draw(&drawn, archipelago.DrawOptions{Overlays: archipelago.DrawCenters | archipelago.DrawMoving}))
	id, _ := s.ID(e)
	if !slices.Equal(drawn.points, []geom.Vec3{geom.V(1, 1.75, 3)}) || len(drawn.lines) != 3 || drawn.shapes[id].at.Position != geom.V(1, 2, 3) {
		t.Errorf("got %+v, want the shape at its origin, and a point and three axes 25 cm below", drawn)
	}
}

func TestLiquidsAreDrawn(t *testing.T) {
	s, water := newSitter(t, archipelago.Config{NoGravity: true}), components.Fluid{Density: 1000}
	pool, err := s.Spawn(archipelago.Body{RigidBody: components.RigidBody{Type: components.Static}, Collider: components.Collider{Shape: s.cube, Sensor: true}})
	s.ok(errors.Join(err, s.SetFluid(pool, water)))
	boat, err := s.Spawn(archipelago.Body{Collider: components.Collider{Shape: s.cube}})
	s.ok(errors.Join(err, s.SetFluidSurface(boat, components.FluidSurface{Point: geom.V(9, 7, 0), Fluid: water}), s.Step()))
	drawn := sketch{shapes: map[archipelago.BodyID]sketchedShape{}}
	s.ok(s.Draw(&drawn, archipelago.DrawOptions{Overlays: archipelago.DrawCenters | archipelago.DrawStatic}))
	id, _ := s.ID(pool)
	if c := drawn.shapes[id].colour; c.A == 255 || c.B/2 < c.R {
		t.Errorf("the pool is %v, want a translucent blue", c)
	}
	if sides := slices.DeleteFunc(drawn.lines, func(l [2]geom.Vec3) bool { return l[0].Y != 7 || l[1].Y != 7 }); len(sides) != 4 {
		t.Errorf("%d lines lie in the surface, want a square", len(sides))
	}
}

func TestDrawShowsLinkages(t *testing.T) {
	s := newSitter(t, archipelago.Config{NoGravity: true})
	add := func(a, b ecs.Entity, def components.JointDef) ecs.Entity {
		e, err := s.AddJoint(components.Joint{A: a, B: b, JointDef: def})
		s.ok(err)
		return e
	}
	at := func(x float32) (ecs.Entity, components.Transform) {
		return s.add(components.Dynamic, x, 0, 0), components.Transform{Position: geom.V(x, 0, 0)}
	}
	var world ecs.Entity
	var hinges [2]ecs.Entity
	for i := range hinges {
		wheel, frame := at(float32(10 + 2*i))
		hinges[i] = add(world, wheel, components.JointDef{Type: components.Hinge, FrameA: frame})
	}
	add(hinges[0], hinges[1], components.JointDef{Type: components.Gear, Ratio: 1})
	sleeve, frame := at(20)
	s.ok(s.SetJointAxes(add(world, sleeve, components.JointDef{Type: components.Generic, FrameA: frame}),
		components.JointAxes{Z: components.JointAxis{Free: true, Limit: components.Limit{Enabled: true, Max: 3}}}))
	load, _ := at(30)
	add(sleeve, load, components.JointDef{Type: components.Pulley, Over: [2]geom.Vec3{{X: 20, Y: 7}, {X: 30, Y: 8}}})
	curve, err := shape.Curve([]geom.Vec3{{}, {X: 1, Y: 1}, {X: 4, Z: 2}}, false, 0.1)
	s.ok(err)
	handle, err := s.AddShape(curve)
	s.ok(err)
	bead, frame := at(40)
	add(world, bead, components.JointDef{Type: components.Path, Curve: handle, FrameA: frame})
	s.run(1)

	c := s.sketch(archipelago.DrawJoints)
	for _, want := range []geom.Vec3{{X: 20, Z: 3}, {X: 20, Y: 7}, {X: 30, Y: 8}, {X: 41, Y: 1}, {X: 44, Z: 2}} {
		if !c.reaches(want) {
			t.Errorf("no line reaches %v", want)
		}
	}
	if !slices.Contains(c.lines, [2]geom.Vec3{{X: 10}, {X: 12}}) {
		t.Errorf("no line joins the gear's wheels: %v", c.lines)
	}
}
