package character_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// The tests' character is 1.8 m tall, and its centre stands heroHeight above the ground.
const heroRadius, heroHeight = 0.3, 0.9105

// yard is a world for characters to walk in.
type yard struct {
	*archipelago.Physics
	t     testing.TB
	world ecs.World
	// meshes makes blocks of triangles.
	meshes bool
}

func newYard(t testing.TB, config archipelago.Config, meshes bool) *yard {
	y := &yard{t: t, world: ecs.NewWorld(), meshes: meshes}
	var err error
	y.Physics, err = archipelago.New(&y.world, config)
	y.ok(err)
	t.Cleanup(func() { y.ok(y.Close()) })
	return y
}

// inEveryYard runs a test among boxes and among meshes, inline and threaded, and compares the bits.
func inEveryYard(t *testing.T, test func(y *yard)) {
	for _, meshes := range []bool{false, true} {
		var hashes [2]uint64
		for i, config := range []archipelago.Config{{Workers: 1}, {Workers: 3, Threaded: true}} {
			t.Run(fmt.Sprintf("meshes=%v,threaded=%v", meshes, config.Threaded), func(t *testing.T) {
				y := newYard(t, config, meshes)
				test(y)
				hashes[i] = y.hash()
			})
		}
		if hashes[0] != hashes[1] && hashes[0] != 0 && hashes[1] != 0 {
			t.Errorf("meshes=%v: the hash is %#x inline and %#x threaded", meshes, hashes[0], hashes[1])
		}
	}
}

func (y *yard) hash() uint64 {
	hash, err := y.Hash()
	y.ok(err)
	return hash
}

func (y *yard) ok(err error) {
	if err != nil {
		y.t.Helper()
		y.t.Fatal(err)
	}
}

func (y *yard) near(what string, got, want, tolerance float32) {
	if !(geom.Abs(got-want) <= tolerance) {
		y.t.Helper()
		y.t.Fatalf("%s is %v after %d steps, want %v ± %v", what, got, y.Steps(), want, tolerance)
	}
}

func (y *yard) isAt(e ecs.Entity, want geom.Vec3, tolerance float32) {
	if got := y.at(e); !(got.Sub(want).Length() <= tolerance) {
		y.t.Helper()
		y.t.Fatalf("it is at %v after %d steps, want %v ± %v", got, y.Steps(), want, tolerance)
	}
}

func (y *yard) standsOn(e, want ecs.Entity) {
	if got := y.Ground(e); got.Entity != want || got.Found == want.IsZero() {
		y.t.Helper()
		y.t.Fatalf("at %v after %d steps the ground is %+v, want %v", y.at(e), y.Steps(), got, want)
	}
}

func (y *yard) at(e ecs.Entity) geom.Vec3 { return y.Transform(e).Position }

// run takes steps, and calls the checks after each.
func (y *yard) run(steps int, checks ...func()) {
	for range steps {
		y.ok(y.Step())
		for _, check := range checks {
			check()
		}
	}
}

// keepsStill checks that a body does not move at all for half a second.
func (y *yard) keepsStill(e ecs.Entity) {
	y.t.Helper()
	at := y.at(e)
	for range 30 {
		y.run(1)
		y.isAt(e, at, 0)
	}
}

func (y *yard) handle(s *shape.Shape, err error) components.ShapeID {
	y.ok(err)
	id, err := y.AddShape(s)
	y.ok(err)
	return id
}

func (y *yard) spawn(b archipelago.Body) ecs.Entity {
	e, err := y.Spawn(b)
	y.ok(err)
	return e
}

// blockBody returns a static box, or its surface as a mesh.
func (y *yard) blockBody(center, half geom.Vec3) archipelago.Body {
	s, err := shape.Box(half)
	if y.ok(err); y.meshes {
		s, err = yardMesh(s.Triangles())
	}
	return archipelago.Body{
		Transform: components.Transform{Position: center},
		RigidBody: components.RigidBody{Type: components.Static},
		Collider:  components.Collider{Shape: y.handle(s, err)},
	}
}

func yardMesh(triangles [][3]geom.Vec3) (*shape.Shape, error) {
	var def shape.MeshDef
	for i, corners := range triangles {
		def.Vertices = append(def.Vertices, corners[:]...)
		def.Triangles = append(def.Triangles, [3]int32{int32(3 * i), int32(3*i + 1), int32(3*i + 2)})
	}
	return shape.Mesh(def)
}

func (y *yard) block(center, half geom.Vec3) ecs.Entity { return y.spawn(y.blockBody(center, half)) }

func (y *yard) floor() ecs.Entity { return y.block(geom.V(0, -1, 0), geom.V(30, 1, 30)) }

// slab makes a block with a face 20 m wide, about a point and with a normal.
func (y *yard) slab(point, normal geom.Vec3) ecs.Entity {
	normal = normal.Normalize()
	b := y.blockBody(point.Sub(normal), geom.V(10, 1, 10))
	b.Transform.Rotation = geom.Between(geom.V(0, 1, 0), normal)
	return y.spawn(b)
}

// slopeNormal returns the normal of ground that rises along X.
func slopeNormal(degrees float32) geom.Vec3 {
	sin, cos := geom.SinCos(degrees * math.Pi / 180)
	return geom.V(-sin, cos, 0)
}

func (y *yard) platform(center, half geom.Vec3, v components.Velocity) ecs.Entity {
	b := y.blockBody(center, half)
	b.RigidBody.Type, b.Velocity = components.Kinematic, v
	return y.spawn(b)
}

func (y *yard) crate(center, half geom.Vec3, mass float32) ecs.Entity {
	return y.spawn(archipelago.Body{
		Transform: components.Transform{Position: center},
		RigidBody: components.RigidBody{Mass: mass},
		Collider:  components.Collider{Shape: y.handle(shape.Box(half))},
	})
}

func (y *yard) capsule() components.Collider {
	return components.Collider{Shape: y.handle(shape.Capsule(heroRadius, 0.6))}
}

// hero makes a character that stands at foot.
func (y *yard) hero(foot geom.Vec3, c components.Character) ecs.Entity {
	e, err := y.SpawnCharacter(components.Transform{Position: foot.Add(geom.V(0, heroHeight, 0))}, y.capsule(), c)
	y.ok(err)
	return e
}

func (y *yard) walker(foot, walk geom.Vec3) ecs.Entity {
	return y.hero(foot, components.Character{Walk: walk})
}

// prop makes a dynamic body of any shape.
func (y *yard) prop(s *shape.Shape, err error) func(at geom.Vec3, mass float32) ecs.Entity {
	id := y.handle(s, err)
	return func(at geom.Vec3, mass float32) ecs.Entity {
		return y.spawn(archipelago.Body{
			Transform: components.Transform{Position: at}, RigidBody: components.RigidBody{Mass: mass}, Collider: components.Collider{Shape: id},
		})
	}
}

// cabin makes a closed room with walls 0.1 m thick, whose floor is at the origin.
func (y *yard) cabin(half geom.Vec3, rigid components.RigidBody, v geom.Vec3) ecs.Entity {
	var walls []shape.Child
	for _, axis := range []geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
		thin := axis.Abs()
		wall, err := shape.Box(half.Sub(half.Mul(thin)).AddScaled(thin, 0.05))
		y.ok(err)
		walls = append(walls, shape.Child{Shape: wall, Position: half.Mul(axis).AddScaled(axis, 0.05).Add(geom.V(0, half.Y, 0))})
	}
	return y.spawn(archipelago.Body{
		Velocity: components.Velocity{Linear: v}, RigidBody: rigid, Collider: components.Collider{Shape: y.handle(shape.Compound(walls))},
	})
}

func (y *yard) speed(e ecs.Entity) float32 { return y.Velocity(e).Linear.Length() }

func (y *yard) atMost(what string, got, most float32) {
	if !(got <= most) {
		y.t.Helper()
		y.t.Fatalf("%s is %v after %d steps, want at most %v", what, got, y.Steps(), most)
	}
}

// tally returns a check that counts the events between two bodies, by kind.
func (y *yard) tally(a, b ecs.Entity) (counts map[archipelago.EventKind]int, check func()) {
	counts = map[archipelago.EventKind]int{}
	return counts, func() {
		for _, e := range y.Events() {
			if other, _ := e.Other(a); other == b {
				counts[e.Kind]++
			}
		}
	}
}

// inPlainYard runs a test once, among boxes and inline.
func inPlainYard(t *testing.T, name any, test func(y *yard)) {
	t.Run(fmt.Sprint(name), func(t *testing.T) { test(newYard(t, archipelago.Config{Workers: 1}, false)) })
}
