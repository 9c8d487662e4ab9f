package systems_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
	"github.com/archipelago-physics/archipelago/simd"
)

// yard is a world of compounds. Any error ends the test.
type yard struct {
	*engine.World
	t *testing.T
}

func newYard(t *testing.T, config engine.Config) yard {
	t.Helper()
	config.Workers = max(config.Workers, 1)
	w, err := engine.New(config)
	y := yard{w, t}
	y.check(err)
	t.Cleanup(func() { y.check(w.Close()) })
	return y
}

func (y yard) check(err error) {
	if y.t.Helper(); err != nil {
		y.t.Fatal(err)
	}
}

func (y yard) shape(s *shape.Shape, err error) *shape.Shape {
	y.check(err)
	return s
}

func (y yard) box(hx, hy, hz float32) *shape.Shape { return y.shape(shape.Box(geom.V(hx, hy, hz))) }

func (y yard) add(s *shape.Shape, kind components.BodyType, at geom.Vec3) engine.BodyID {
	handle, err := y.AddShape(s)
	y.check(err)
	id, err := y.Spawn(engine.Body{
		Transform: components.Transform{Position: at}, RigidBody: components.RigidBody{Type: kind}, Collider: components.Collider{Shape: handle},
	})
	y.check(err)
	return id
}

func (y yard) floor() { y.add(y.box(50, 1, 50), components.Static, geom.V(0, -1, 0)) }

func (y yard) step(steps int) {
	for range steps {
		y.check(y.Step())
	}
}

func (y yard) position(id engine.BodyID) geom.Vec3 {
	b, _ := y.Body(id)
	return b.Transform.Position
}

func (y yard) touches(id engine.BodyID) []engine.Touch {
	touches, err := y.AppendTouches(nil, id)
	y.check(err)
	return touches
}

// table has its top as part 0, and then a leg down to y = 0 at each place.
func (y yard) table(legs ...geom.Vec3) *shape.Shape {
	children := []shape.Child{{Shape: y.box(1, 0.04, 1), Position: geom.V(0, 0.74, 0)}}
	for _, at := range legs {
		children = append(children, shape.Child{Shape: y.box(0.04, 0.35, 0.04), Position: at.Add(geom.V(0, 0.35, 0))})
	}
	return y.shape(shape.Compound(children))
}

func ring(count int) (places []geom.Vec3) {
	for i := range count {
		sin, cos := geom.SinCos(6.2831853 * float32(i) / float32(count))
		places = append(places, geom.V(cos, 0, sin).Scale(0.9))
	}
	return places
}

// raft is side × side cubes of 0.2 m.
func (y yard) raft(side int) *shape.Shape {
	var children []shape.Child
	for i := range side * side {
		children = append(children, shape.Child{Shape: y.box(0.1, 0.1, 0.1), Position: geom.V(float32(i%side), 0, float32(i/side)).Scale(0.2)})
	}
	return y.shape(shape.Compound(children))
}

// strips is a level mesh 5 m long, in strips of different materials.
func (y yard) strips(count int32) *shape.Shape {
	var def shape.MeshDef
	for i := range count + 1 {
		x := 5*float32(i)/float32(count) - 2.5
		def.Vertices = append(def.Vertices, geom.V(x, 0, -2), geom.V(x, 0, 2))
		if i > 0 {
			material, err := y.AddMaterial(components.Material{Friction: 0.3 + float32(i*37%101)/200})
			y.check(err)
			def.Triangles = append(def.Triangles, [3]int32{2*i - 2, 2*i - 1, 2*i + 1}, [3]int32{2*i - 2, 2*i + 1, 2 * i})
			def.Materials = append(def.Materials, material, material)
		}
	}
	return y.shape(shape.Mesh(def))
}

func (y yard) hills() *shape.Shape {
	heights := make([][]float32, 41)
	for z := range heights {
		for x := range 41 {
			sin, _ := geom.SinCos(float32(x) / 3)
			_, cos := geom.SinCos(float32(z) / 4)
			heights[z] = append(heights[z], max(0, 0.5*sin*cos))
		}
	}
	return y.shape(shape.Heightfield(shape.HeightfieldDef{Heights: heights, CellX: 0.5, CellZ: 0.5}))
}

func TestAPlankRestsOnStripsOfManyMaterials(t *testing.T) {
	for _, count := range []int32{20, 40, 100} {
		y := newYard(t, engine.Config{})
		y.add(y.strips(count), components.Static, geom.Vec3{})
		plank := y.add(y.box(2.45, 0.025, 0.2), components.Dynamic, geom.V(0, 0.03, 0))
		y.step(60)
		at, touches := y.position(plank), y.touches(plank)
		if !y.Asleep(plank) || at.Sub(geom.V(0, 0.025, 0)).Length() > 0.001 || len(touches) < int(count)*49/50 {
			t.Errorf("on %d strips it is at %v with %d touches; asleep: %v", count, at, len(touches), y.Asleep(plank))
		}
	}
}

func TestRollersCrossSeamsFromAnyStart(t *testing.T) {
	y := newYard(t, engine.Config{})
	y.add(y.shape(shape.Heightfield(shape.HeightfieldDef{Heights: slices.Repeat([][]float32{make([]float32, 25)}, 61), CellX: 0.5, CellZ: 0.5})), components.Static, geom.Vec3{})
	roller := y.shape(shape.Transformed(y.shape(shape.Cylinder(0.5, 0.6)), geom.Pose{Rotation: geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2)}))
	var all []engine.BodyID
	for i := range 14 {
		all = append(all, y.add(roller, components.Dynamic, geom.V(1+0.023*float32(i), 0.5, 0.9+2.03*float32(i))))
		y.check(y.SetVelocity(all[i], components.Velocity{Linear: geom.V(5, 0, 0), Angular: geom.V(0, 0, -10)}))
	}
	for step := range 100 {
		y.step(1)
		for i, id := range all {
			if b, _ := y.Body(id); step > 2 && geom.Abs(b.Velocity.Linear.Y) > 0.05 || geom.Abs(b.Velocity.Linear.Z) > 0.01 {
				t.Fatalf("step %d: roller %d moves at %v", step, i, b.Velocity.Linear)
			}
		}
	}
}

func TestATableReportsEachLeg(t *testing.T) {
	for _, legs := range []int{3, 4, 5, 24} {
		for _, onMesh := range []bool{false, true} {
			y := newYard(t, engine.Config{})
			if onMesh {
				y.add(y.strips(1), components.Static, geom.Vec3{})
			} else {
				y.floor()
			}
			top := y.table(ring(legs)...)
			table := y.add(top, components.Dynamic, geom.Vec3{})
			y.step(60)
			var parts, want []int32
			var impulse float32
			for _, touch := range y.touches(table) {
				parts, impulse = append(parts, touch.PartA), impulse+touch.Impulse
				if touch.PartA < 1 || touch.Point.Sub(ring(legs)[touch.PartA-1]).Length() > 0.06 {
					t.Errorf("%d legs: part %d touches at %v", legs, touch.PartA, touch.Point)
				}
			}
			for leg := range int32(legs) {
				want = append(want, leg+1)
			}
			mass, _ := top.Mass()
			weight := mass.Volume * 1000 * 9.81 / 60
			if slices.Sort(parts); !slices.Equal(parts, want) || geom.Abs(impulse/weight-1) > 0.02 || !y.Asleep(table) {
				t.Errorf("%d legs: parts %v touch with an impulse of %v, want %v; asleep: %v", legs, parts, impulse, weight, y.Asleep(table))
			}
		}
	}
}

func TestALoadNearTheRimRestsOnTheLegsThere(t *testing.T) {
	for i, at := range ring(16)[:4] {
		y := newYard(t, engine.Config{})
		y.floor()
		table := y.add(y.table(ring(16)...), components.Dynamic, geom.Vec3{})
		for range 120 {
			// Twenty times the table's weight.
			y.check(y.AddForceAt(table, geom.V(0, -80e3, 0), at.Scale(0.9)))
			y.step(1)
		}
		if b, _ := y.Body(table); b.Velocity.Angular.Length() > 0.01 || b.Transform.Rotation.Rotate(geom.V(0, 1, 0)).Y < 0.99995 {
			t.Errorf("loaded by leg %d, the table is at %+v", i, b)
		}
	}
}

func TestAStackOfRaftsSleepsWhereItWasPut(t *testing.T) {
	y := newYard(t, engine.Config{})
	y.floor()
	raft := y.raft(8)
	var top engine.BodyID
	for i := range 8 {
		top = y.add(raft, components.Dynamic, geom.V(0.03, 0.21, 0.05).Scale(float32(i)).Add(geom.V(0, 0.1, 0)))
	}
	y.step(5)
	if contacts := y.Stats().Contacts; contacts > 4*8 {
		t.Errorf("the solver has %d contacts", contacts)
	}
	y.step(150)
	if at := y.position(top); !y.Asleep(top) || at.Sub(geom.V(0.21, 1.5, 0.35)).Length() > 0.02 {
		t.Errorf("the top one is at %v; asleep: %v", at, y.Asleep(top))
	}
}

func TestATouchEndsWhenTheLastChildLeaves(t *testing.T) {
	// The ball turns up about the block, which hovers within the margin and keeps its manifold.
	y := newYard(t, engine.Config{NoSleep: true})
	y.floor()
	lever := y.add(y.shape(shape.Compound([]shape.Child{
		{Shape: y.box(0.5, 0.5, 0.5), Position: geom.V(0, 0.515, 0)}, {Shape: y.shape(shape.Sphere(0.05)), Position: geom.V(20, 0.0499, 0)},
	})), components.Dynamic, geom.Vec3{})
	y.check(y.SetRigidBody(lever, components.RigidBody{Type: components.Dynamic, NoGravity: true}))
	var kinds []engine.EventKind
	for step := range 4 {
		if step == 2 {
			y.check(y.SetVelocity(lever, components.Velocity{Angular: geom.V(0, 0, 0.1)}))
		}
		y.step(1)
		for _, e := range y.Events() {
			kinds = append(kinds, e.Kind)
		}
	}
	if !slices.Equal(kinds, []engine.EventKind{engine.Begin, engine.End}) || y.Stats().Contacts != 1 {
		t.Errorf("the events are %v, and there are %d contacts", kinds, y.Stats().Contacts)
	}
}

// junk drops compounds and convex bodies on hills, on a raft and on each other.
func junk(t *testing.T, config engine.Config) yard {
	y := newYard(t, config)
	y.add(y.hills(), components.Static, geom.Vec3{})
	y.add(y.raft(12), components.Static, geom.V(8, 0.6, 8))
	rock := y.shape(shape.Hull([]geom.Vec3{{X: 0.5}, {X: -0.4}, {Y: 0.3}, {Y: -0.3}, {Z: 0.4}, {X: 0.1, Z: -0.5}}))
	kinds := []*shape.Shape{y.table(ring(6)...), y.raft(4), rock, y.shape(shape.Capsule(0.2, 0.4)), y.shape(shape.Cylinder(0.3, 0.2))}
	for i := range 30 {
		id := y.add(kinds[i%len(kinds)], components.Dynamic, geom.V(6+2.2*float32(i%4), 1+1.2*float32(i/16), 6+2.2*float32(i/4%4)))
		y.check(y.SetVelocity(id, components.Velocity{Linear: geom.V(float32(i%3), 0, 1), Angular: geom.V(float32(i%2), 1, 0)}))
	}
	return y
}

// state returns a save, which holds every child's caches.
func (y yard) state() []byte {
	var file bytes.Buffer
	y.check(y.Save(&file))
	return file.Bytes()
}

func TestChildrenGoOnWithTheSameBits(t *testing.T) {
	const first, then = 40, 40
	y := junk(t, engine.Config{})
	y.step(first)
	var snapshot engine.Snapshot
	y.check(y.Snapshot(&snapshot))
	saved := y.state()
	y.step(then)
	want := y.state()

	for name, run := range map[string]func() yard{
		"a rollback": func() yard { y.step(30); y.check(y.Restore(&snapshot)); return y },
		"a load": func() yard {
			other := newYard(t, engine.Config{})
			other.check(other.Load(bytes.NewReader(saved)))
			return other
		},
		"three workers": func() yard { other := junk(t, engine.Config{Workers: 3}); other.step(first); return other },
		"plain Go":      func() yard { other := junk(t, engine.Config{Backend: simd.Portable}); other.step(first); return other },
	} {
		other := run()
		if other.step(then); !bytes.Equal(other.state(), want) {
			t.Errorf("%s gives another state", name)
		}
	}
}

func TestChildrenDoNotAllocateWhenWarm(t *testing.T) {
	y := junk(t, engine.Config{Workers: 2, NoSleep: true})
	var snapshot engine.Snapshot
	y.step(20)
	y.check(y.Snapshot(&snapshot))
	// The mean is rounded down. Go's runtime fills a cache for each conversion between interfaces, at a random call.
	if n := testing.AllocsPerRun(24, func() { y.step(60); y.check(y.Restore(&snapshot)) }); n != 0 {
		t.Errorf("%v allocations in 60 steps and a rollback", n)
	}
}
