package archipelago_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// match is a small, busy game with every shape and joint, CCD, sensors, sleep and characters. What
// it does in a step follows from its seed, the step and its roster, so it can be rolled back.
type match struct {
	tb    testing.TB
	world ecs.World
	*ap.Physics
	seed uint64
	roster
}

// roster is the game's own state: every body and joint that it has made, in order.
type roster struct {
	bodies []ap.BodyID
	joints []ap.JointID
}

func (r roster) clone() roster { return roster{slices.Clone(r.bodies), slices.Clone(r.joints)} }

// The handles of a match's shapes, and the places of some of its bodies in the roster.
const (
	matchSphere components.ShapeID = 1 + iota
	matchBox
	matchCapsule
	matchCylinder
	matchHull
	matchCompound
	matchScaled
	matchTransformed
	matchFloor
	matchMesh
	matchField

	matchWalker, matchLift, matchFixtures = 4, 5, 9
)

func (m *match) ok(err error) {
	if err != nil {
		m.tb.Helper()
		m.tb.Fatal(err)
	}
}

func matchPart[T any](m *match, e ecs.Entity) *T {
	return (*T)(m.world.Get(e, ecs.ComponentID[T](&m.world)))
}

// emptyMatch has a hook that kicks the first loose body now and then.
func emptyMatch(tb testing.TB, seed uint64, config ap.Config) *match {
	m := &match{tb: tb, world: ecs.NewWorld(), seed: seed}
	config.Hook = func(t *ap.Tick) {
		if t.Steps()%50 == 20 {
			if hit := sure(t.Raycast(ap.Ray{Origin: geom.V(0, 9, 0), Direction: geom.V(0, -1, 0)}, ap.Filter{})); hit.Found {
				_ = t.AddImpulse(hit.Body, geom.V(50, 100, 0))
			}
		}
	}
	m.Physics = sure(ap.New(&m.world, config))
	tb.Cleanup(func() { _ = m.Close() })
	return m
}

func newMatch(tb testing.TB, seed uint64, config ap.Config) *match {
	m := emptyMatch(tb, seed, config)
	m.build()
	return m
}

func matchAt(x, y, z float32) components.Transform {
	return components.Transform{Position: geom.V(x, y, z)}
}

func (m *match) build() {
	sure(m.AddMaterial(components.Material{Friction: 0.4, Restitution: 0.5, RollingResistance: 0.1}))
	sure(m.AddMaterial(components.Material{Friction: 0.9, SurfaceVelocity: geom.V(0.5, 0, 0), FrictionRule: components.CombineMax}))
	sphere, box := sure(shape.Sphere(0.3)), sure(shape.Box(geom.V(0.4, 0.25, 0.3)))
	hull := sure(shape.Hull([]geom.Vec3{{X: 0.5}, {X: -0.3, Z: 0.4}, {X: -0.3, Z: -0.4}, {Y: 0.6}, {Y: -0.2}}))
	for _, s := range []*shape.Shape{
		sphere, box, sure(shape.Capsule(0.25, 0.4)), sure(shape.Cylinder(0.3, 0.2)), hull,
		sure(shape.Compound([]shape.Child{{Shape: box}, {Shape: sphere, Position: geom.V(0.4, 0.2, 0)}})),
		sure(shape.Scaled(hull, geom.V(1, 0.5, 1.5))),
		sure(shape.Transformed(box, geom.Pose{Position: geom.V(0.1, 0.2, 0), Rotation: geom.Quat{X: 0.6, W: 0.8}})),
		sure(shape.Box(geom.V(30, 0.5, 30))),
		sure(shape.Mesh(shape.MeshDef{
			Vertices:  []geom.Vec3{{}, {Z: 3}, {X: 3, Y: 0.6, Z: 3}, {X: 3, Y: 0.4}},
			Triangles: [][3]int32{{0, 1, 2}, {0, 2, 3}}, Materials: []shape.MaterialID{1, 2},
		})),
		sure(shape.Heightfield(shape.HeightfieldDef{Heights: [][]float32{{0.4, 0.2, 0.3}, {0.2, 0.1, 0.2}, {0.5, 0.2, 0.1}}, CellX: 1.5, CellZ: 1.5})),
	} {
		sure(m.AddShape(s))
	}

	static := components.RigidBody{Type: components.Static}
	m.spawn(ap.Body{Transform: matchAt(0, -0.5, 0), RigidBody: static, Collider: components.Collider{Shape: matchFloor}})
	m.spawn(ap.Body{RigidBody: static, Collider: components.Collider{Shape: matchMesh}})
	m.spawn(ap.Body{Transform: matchAt(-3, 0, -3), RigidBody: static, Collider: components.Collider{Shape: matchField}})
	m.spawn(ap.Body{Transform: matchAt(0, 0.6, -1), RigidBody: static, Collider: components.Collider{Shape: matchCompound, Sensor: true}})
	m.enlist(sure(m.SpawnCharacter(matchAt(-2, 1, 2), components.Collider{Shape: matchCapsule}, components.Character{Walk: geom.V(1, 0, 0)})))
	m.spawn(ap.Body{Transform: matchAt(2, 0.3, -2), RigidBody: components.RigidBody{Type: components.Kinematic}, Collider: components.Collider{Shape: matchBox}})
	// A stack that is left alone sleeps.
	for _, y := range []float32{0.25, 0.75, 1.25} {
		m.spawn(ap.Body{Transform: matchAt(8, y, 8), Collider: components.Collider{Shape: matchBox}})
	}
	var last ecs.Entity
	for i := range 8 {
		e := m.spawn(ap.Body{Transform: matchAt(float32(i-4), 2, 0.5), Collider: components.Collider{Shape: matchSphere + components.ShapeID(i)}})
		m.join(last, e, i)
		last = e
	}
}

func (m *match) spawn(b ap.Body) ecs.Entity { return m.enlist(sure(m.Spawn(b))) }

func (m *match) enlist(e ecs.Entity) ecs.Entity {
	m.bodies = append(m.bodies, sure(m.ID(e)))
	return e
}

var matchJoints = []components.JointDef{
	{Type: components.Ball},
	{Type: components.Hinge, Limit: components.Limit{Enabled: true, Min: -1, Max: 1}, Motor: components.Motor{Speed: 1, MaxForce: 50}},
	{Type: components.Fixed, BreakForce: 4000},
	{Type: components.Slider, Limit: components.Limit{Enabled: true, Min: -0.5, Max: 0.5}, Friction: 5},
	{Type: components.Distance, Spring: components.Spring{Hertz: 2, DampingRatio: 0.5, Target: 1}, Collide: true},
	{Type: components.Ball, Swing: components.Limit{Enabled: true, Max: 0.5}, Friction: 1, BreakForce: 9000},
	{Type: components.NoCollision},
	{Type: components.Hinge, BreakTorque: 300},
}

func (m *match) join(a, b ecs.Entity, kind int) {
	e := sure(m.Join(a, b, m.Transform(b).Position.Add(geom.V(-0.5, 0, 0)), geom.V(0, 0, 1), matchJoints[kind]))
	m.joints = append(m.joints, sure(m.JointID(e)))
}

// play makes a step's changes, and does not run it.
func (m *match) play() {
	r := rand.New(rand.NewPCG(m.seed, m.Steps()))
	for range r.IntN(3) {
		m.act(r)
	}
}

func (m *match) act(r *rand.Rand) {
	// Eighths are exact, so the inputs have the same bits everywhere.
	number := func() float32 { return float32(float32(r.IntN(49)-24) / 8) }
	loose := func() (ap.BodyID, ecs.Entity, bool) {
		id := m.bodies[matchFixtures+r.IntN(len(m.bodies)-matchFixtures)]
		e, ok := m.Entity(id)
		return id, e, ok
	}
	fresh := ap.Body{
		Transform: matchAt(number(), 1.5, number()),
		Collider:  components.Collider{Shape: matchSphere + components.ShapeID(r.IntN(8)), Material: components.MaterialID(r.IntN(3))},
	}
	queue, choice := m.Commands(r.IntN(3)), r.IntN(24)
	walker, _ := m.Entity(m.bodies[matchWalker])
	id, e, alive := loose()
	otherID, other, otherAlive := loose()
	jointID := m.joints[r.IntN(len(m.joints))]
	joint, jointAlive := m.JointEntity(jointID)
	switch {
	case choice < 2:
		m.spawn(fresh)
	case choice == 2:
		m.bodies = append(m.bodies, sure(queue.Spawn(fresh)))
	case choice == 3:
		fresh.RigidBody.Type, fresh.Transform.Position.Y = components.Static, 0
		m.spawn(fresh)
	case choice == 4:
		fresh.RigidBody.CCD, fresh.Velocity.Linear = true, geom.V(number(), -90, number())
		m.spawn(fresh)
	case choice == 5:
		matchPart[components.Character](m, walker).Walk = geom.V(number(), 0, number())
	case choice == 6:
		m.ok(queue.Jump(m.bodies[matchWalker], 3))
		m.ok(queue.Walk(m.bodies[matchWalker], geom.V(number(), 0, 0)))
	case choice == 7:
		m.ok(queue.MoveKinematic(m.bodies[matchLift], matchAt(2, float32(r.IntN(3)+4)/16, -2)))
	case choice == 8 && jointAlive:
		m.ok(m.Remove(joint))
	case choice == 9 && jointAlive:
		matchPart[components.Joint](m, joint).BreakForce = 100
		_ = m.Changed(joint) // refused if one of its bodies has just been removed
	case choice == 10 && jointAlive:
		m.ok(queue.RemoveJoint(jointID))
	case choice == 11 && r.IntN(6) == 0:
		m.ok(m.SetGravity(geom.V(0, float32(-8-r.IntN(4)), 0)))
	case choice == 12 && r.IntN(6) == 0:
		m.ok(m.ShiftOrigin(geom.V(0.125, 0, 0)))
	case !alive:
	case choice == 13:
		m.ok(m.Remove(e))
	case choice == 14:
		m.ok(queue.Remove(id))
	case choice == 15:
		m.world.RemoveEntity(e)
		m.ok(m.Changed(e))
	case choice == 16:
		*matchPart[components.Transform](m, e) = fresh.Transform
	case choice == 17:
		m.ok(m.SetRigidBody(e, components.RigidBody{Type: components.BodyType(r.IntN(3)), LinearDamping: 0.25}))
	case choice == 18:
		m.ok(m.SetCollider(e, fresh.Collider))
	case choice == 19:
		m.ok(m.AddForceAt(e, geom.V(0, 3000, 0), fresh.Transform.Position))
	case choice == 20:
		m.ok(queue.SetVelocity(id, components.Velocity{Angular: geom.V(0, number(), 0)}))
	case choice == 21:
		m.enlist(sure(m.SpawnCharacter(fresh.Transform, components.Collider{Shape: matchCapsule}, components.Character{})))
	case !otherAlive || e == other:
	case choice == 22:
		m.join(other, e, r.IntN(len(matchJoints)))
	case choice == 23:
		m.joints = append(m.joints, sure(queue.AddJoint(otherID, id, matchJoints[4])))
	}
}

// outcome is the hash and the events of the latest step, with IDs as places in the roster.
func (m *match) outcome() string {
	var text strings.Builder
	fmt.Fprintf(&text, "step %d hash %016x", m.Steps(), sure(m.Hash()))
	for _, e := range m.Events() {
		fmt.Fprintln(&text, "", e.Kind, e.Step, slices.Index(m.bodies, e.BodyA), slices.Index(m.bodies, e.BodyB), slices.Index(m.joints, e.JointID), e.Contact)
	}
	return text.String()
}

// advance runs the step that has been played, and plays the next. So a match always stops with
// commands and writes waiting.
func (m *match) advance() string {
	m.ok(m.Step())
	outcome := m.outcome()
	m.play()
	return outcome
}

// appearance is all that the game can see of the world without running a step.
func (m *match) appearance() string {
	m.ok(m.Sync())
	var text strings.Builder
	place := func(e ecs.Entity) int {
		return slices.IndexFunc(m.bodies, func(id ap.BodyID) bool { found, ok := m.Entity(id); return ok && found == e })
	}
	for i, id := range m.bodies {
		if e, ok := m.Entity(id); ok {
			ground := m.Ground(e)
			fmt.Fprintln(&text, i, m.Transform(e), m.Velocity(e), *matchPart[components.RigidBody](m, e), *matchPart[components.Collider](m, e),
				matchPart[components.Character](m, e), m.Asleep(e), ground.Normal, slices.Index(m.bodies, ground.Body))
		}
	}
	for i, id := range m.joints {
		if e, ok := m.JointEntity(id); ok {
			j := matchPart[components.Joint](m, e)
			fmt.Fprintln(&text, "joint", i, place(j.A), place(j.B), j.JointDef, sure(m.JointState(e)))
		}
	}
	for i := range 49 {
		hit := sure(m.Raycast(ap.Ray{Origin: geom.V(float32(i%7-3), 5, float32(i/7-3)), Direction: geom.V(0, -1, 0)}, ap.Filter{}))
		fmt.Fprintln(&text, "ray", hit.Distance, slices.Index(m.bodies, hit.Body), place(hit.Entity))
	}
	for _, e := range m.Events() {
		fmt.Fprintln(&text, "event", e.Kind, place(e.A), place(e.B))
	}
	return text.String()
}

func (m *match) entities() []ecs.Entity {
	var all []ecs.Entity
	for query := m.world.Query(ecs.All()); query.Next(); {
		all = append(all, query.Entity())
	}
	return all
}

// same fails at the first line that differs.
func (m *match) same(what, got, want string) {
	m.tb.Helper()
	gotLines, wantLines := strings.Split(got+"\nend", "\n"), strings.Split(want+"\nend", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			m.tb.Fatalf("seed %d, step %d, %s:\n got %s\nwant %s", m.seed, m.Steps(), what, gotLines[i], wantLines[i])
		}
	}
}
