package rig

import (
	"bytes"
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

// Match is a small, busy game with every shape and joint, CCD, sensors, sleep and characters. What
// it does in a step follows from its seed, the step and its roster, so it can be rolled back.
type Match struct {
	TB    testing.TB
	World ecs.World
	*ap.Physics
	Seed uint64
	Roster
}

// Roster is the game's own state: every body and joint that it has made, in order.
type Roster struct {
	Bodies []ap.BodyID
	Joints []ap.JointID
	// Soft holds the soft bodies. It is never changed once the match is built.
	Soft []ap.BodyID
}

func (r Roster) Clone() Roster { return Roster{slices.Clone(r.Bodies), slices.Clone(r.Joints), r.Soft} }

// The handles of a match's shapes, and the places of some of its bodies in the roster.
const (
	MatchSphere components.ShapeID = 1 + iota
	MatchBox
	MatchCapsule
	MatchCylinder
	MatchHull
	MatchCompound
	MatchScaled
	MatchTransformed
	MatchFloor
	MatchMesh
	MatchField

	MatchWalker, MatchLift, MatchFixtures = 4, 5, 9
)

func (m *Match) OK(err error) {
	if err != nil {
		m.TB.Helper()
		m.TB.Fatal(err)
	}
}

func MatchPart[T any](m *Match, e ecs.Entity) *T {
	return (*T)(m.World.Get(e, ecs.ComponentID[T](&m.World)))
}

// EmptyMatch has a hook that kicks the first loose body now and then.
func EmptyMatch(tb testing.TB, seed uint64, config ap.Config) *Match {
	m := &Match{TB: tb, World: ecs.NewWorld(), Seed: seed}
	config.Hook = func(t *ap.Tick) {
		if t.Steps()%50 == 20 {
			if hit := Sure(t.Raycast(ap.Ray{Origin: geom.V(0, 9, 0), Direction: geom.V(0, -1, 0)}, ap.Filter{})); hit.Found {
				_ = t.AddImpulse(hit.Body, geom.V(50, 100, 0))
			}
		}
	}
	m.Physics = Sure(ap.New(&m.World, config))
	tb.Cleanup(func() { _ = m.Close() })
	return m
}

func NewMatch(tb testing.TB, seed uint64, config ap.Config) *Match {
	m := EmptyMatch(tb, seed, config)
	m.Build()
	return m
}

func MatchAt(x, y, z float32) components.Transform {
	return components.Transform{Position: geom.V(x, y, z)}
}

func (m *Match) Build() {
	Sure(m.AddMaterial(components.Material{Friction: 0.4, Restitution: 0.5, RollingResistance: 0.1}))
	Sure(m.AddMaterial(components.Material{Friction: 0.9, SurfaceVelocity: geom.V(0.5, 0, 0), FrictionRule: components.CombineMax}))
	sphere, box := Sure(shape.Sphere(0.3)), Sure(shape.Box(geom.V(0.4, 0.25, 0.3)))
	hull := Sure(shape.Hull([]geom.Vec3{{X: 0.5}, {X: -0.3, Z: 0.4}, {X: -0.3, Z: -0.4}, {Y: 0.6}, {Y: -0.2}}))
	for _, s := range []*shape.Shape{
		sphere, box, Sure(shape.Capsule(0.25, 0.4)), Sure(shape.Cylinder(0.3, 0.2)), hull,
		Sure(shape.Compound([]shape.Child{{Shape: box}, {Shape: sphere, Position: geom.V(0.4, 0.2, 0)}})),
		Sure(shape.Scaled(hull, geom.V(1, 0.5, 1.5))),
		Sure(shape.Transformed(box, geom.Pose{Position: geom.V(0.1, 0.2, 0), Rotation: geom.Quat{X: 0.6, W: 0.8}})),
		Sure(shape.Box(geom.V(30, 0.5, 30))),
		Sure(shape.Mesh(shape.MeshDef{
			Vertices:  []geom.Vec3{{}, {Z: 3}, {X: 3, Y: 0.6, Z: 3}, {X: 3, Y: 0.4}},
			Triangles: [][3]int32{{0, 1, 2}, {0, 2, 3}}, Materials: []shape.MaterialID{1, 2},
		})),
		Sure(shape.Heightfield(shape.HeightfieldDef{Heights: [][]float32{{0.4, 0.2, 0.3}, {0.2, 0.1, 0.2}, {0.5, 0.2, 0.1}}, CellX: 1.5, CellZ: 1.5})),
	} {
		Sure(m.AddShape(s))
	}

	static := components.RigidBody{Type: components.Static}
	m.Add(ap.Body{Transform: MatchAt(0, -0.5, 0), RigidBody: static, Collider: components.Collider{Shape: MatchFloor}})
	m.Add(ap.Body{RigidBody: static, Collider: components.Collider{Shape: MatchMesh}})
	m.Add(ap.Body{Transform: MatchAt(-3, 0, -3), RigidBody: static, Collider: components.Collider{Shape: MatchField}})
	m.Add(ap.Body{Transform: MatchAt(0, 0.6, -1), RigidBody: static, Collider: components.Collider{Shape: MatchCompound, Sensor: true}})
	m.Enlist(Sure(m.SpawnCharacter(MatchAt(-2, 1, 2), components.Collider{Shape: MatchCapsule}, components.Character{Walk: geom.V(1, 0, 0)})))
	m.Add(ap.Body{Transform: MatchAt(2, 0.3, -2), RigidBody: components.RigidBody{Type: components.Kinematic}, Collider: components.Collider{Shape: MatchBox}})
	// A stack that is left alone sleeps.
	for _, y := range []float32{0.25, 0.75, 1.25} {
		m.Add(ap.Body{Transform: MatchAt(8, y, 8), Collider: components.Collider{Shape: MatchBox}})
	}
	var last ecs.Entity
	for i := range 8 {
		e := m.Add(ap.Body{Transform: MatchAt(float32(i-4), 2, 0.5), Collider: components.Collider{Shape: MatchSphere + components.ShapeID(i)}})
		m.Tie(last, e, i)
		last = e
	}
	car := m.Add(ap.Body{Transform: MatchAt(-2, 1.2, -2), RigidBody: components.RigidBody{Mass: 50}, Collider: components.Collider{Shape: MatchBox}})
	m.OK(m.SetVehicle(car, components.Car(geom.V(0.5, -0.3, 0.5), 0.2, 50)))
	m.OK(m.Drive(car, components.Controls{Throttle: 0.25, Steer: 0.75}))
	m.buildSoft()
}

func (m *Match) Add(b ap.Body) ecs.Entity { return m.Enlist(Sure(m.Spawn(b))) }

func (m *Match) Enlist(e ecs.Entity) ecs.Entity {
	m.Bodies = append(m.Bodies, Sure(m.ID(e)))
	return e
}

var MatchJoints = []components.JointDef{
	{Type: components.Ball},
	{Type: components.Hinge, Limit: components.Limit{Enabled: true, Min: -1, Max: 1}, Motor: components.Motor{Speed: 1, MaxForce: 50}},
	{Type: components.Fixed, BreakForce: 4000},
	{Type: components.Slider, Limit: components.Limit{Enabled: true, Min: -0.5, Max: 0.5}, Friction: 5},
	{Type: components.Distance, Spring: components.Spring{Hertz: 2, DampingRatio: 0.5, Target: 1}, Collide: true},
	{Type: components.Ball, Swing: components.Limit{Enabled: true, Max: 0.5}, Friction: 1, BreakForce: 9000},
	{Type: components.NoCollision},
	{Type: components.Hinge, BreakTorque: 300},
}

func (m *Match) Tie(a, b ecs.Entity, kind int) {
	e := Sure(m.Join(a, b, m.Transform(b).Position.Add(geom.V(-0.5, 0, 0)), geom.V(0, 0, 1), MatchJoints[kind]))
	m.Joints = append(m.Joints, Sure(m.JointID(e)))
}

// Play makes a step's changes, and does not run it.
func (m *Match) Play() {
	r := rand.New(rand.NewPCG(m.Seed, m.Steps()))
	for range r.IntN(3) {
		m.Act(r)
	}
	if len(m.Soft) > 0 && r.IntN(8) == 0 {
		m.actOnSoft(r)
	}
}

func (m *Match) Act(r *rand.Rand) {
	// Eighths are exact, so the inputs have the same bits everywhere.
	number := func() float32 { return float32(float32(r.IntN(49)-24) / 8) }
	loose := func() (ap.BodyID, ecs.Entity, bool) {
		id := m.Bodies[MatchFixtures+r.IntN(len(m.Bodies)-MatchFixtures)]
		e, ok := m.Entity(id)
		return id, e, ok
	}
	fresh := ap.Body{
		Transform: MatchAt(number(), 1.5, number()),
		Collider:  components.Collider{Shape: MatchSphere + components.ShapeID(r.IntN(8)), Material: components.MaterialID(r.IntN(3))},
	}
	queue, choice := m.Commands(r.IntN(3)), r.IntN(24)
	walker, _ := m.Entity(m.Bodies[MatchWalker])
	id, e, alive := loose()
	otherID, other, otherAlive := loose()
	jointID := m.Joints[r.IntN(len(m.Joints))]
	joint, jointAlive := m.JointEntity(jointID)
	switch {
	case choice < 2:
		m.Add(fresh)
	case choice == 2:
		m.Bodies = append(m.Bodies, Sure(queue.Spawn(fresh)))
	case choice == 3:
		fresh.RigidBody.Type, fresh.Transform.Position.Y = components.Static, 0
		m.Add(fresh)
	case choice == 4:
		fresh.RigidBody.CCD, fresh.Velocity.Linear = true, geom.V(number(), -90, number())
		m.Add(fresh)
	case choice == 5:
		MatchPart[components.Character](m, walker).Walk = geom.V(number(), 0, number())
	case choice == 6:
		m.OK(queue.Jump(m.Bodies[MatchWalker], 3))
		m.OK(queue.Walk(m.Bodies[MatchWalker], geom.V(number(), 0, 0)))
	case choice == 7:
		m.OK(queue.MoveKinematic(m.Bodies[MatchLift], MatchAt(2, float32(r.IntN(3)+4)/16, -2)))
	case choice == 8 && jointAlive:
		m.OK(m.Remove(joint))
	case choice == 9 && jointAlive:
		MatchPart[components.Joint](m, joint).BreakForce = 100
		_ = m.Changed(joint) // refused if one of its bodies has just been removed
	case choice == 10 && jointAlive:
		m.OK(queue.RemoveJoint(jointID))
	case choice == 11 && r.IntN(6) == 0:
		m.OK(m.SetGravity(geom.V(0, float32(-8-r.IntN(4)), 0)))
	case choice == 12 && r.IntN(6) == 0:
		m.OK(m.ShiftOrigin(geom.V(0.125, 0, 0)))
	case !alive:
	case choice == 13:
		m.OK(m.Remove(e))
	case choice == 14:
		m.OK(queue.Remove(id))
	case choice == 15:
		m.World.RemoveEntity(e)
		m.OK(m.Changed(e))
	case choice == 16:
		*MatchPart[components.Transform](m, e) = fresh.Transform
	case choice == 17:
		m.OK(m.SetRigidBody(e, components.RigidBody{Type: components.BodyType(r.IntN(3)), LinearDamping: 0.25}))
	case choice == 18:
		m.OK(m.SetCollider(e, fresh.Collider))
	case choice == 19:
		m.OK(m.AddForceAt(e, geom.V(0, 3000, 0), fresh.Transform.Position))
	case choice == 20:
		m.OK(queue.SetVelocity(id, components.Velocity{Angular: geom.V(0, number(), 0)}))
	case choice == 21:
		m.Enlist(Sure(m.SpawnCharacter(fresh.Transform, components.Collider{Shape: MatchCapsule}, components.Character{})))
	case !otherAlive || e == other:
	case choice == 22:
		m.Tie(other, e, r.IntN(len(MatchJoints)))
	case choice == 23:
		m.Joints = append(m.Joints, Sure(queue.AddJoint(otherID, id, MatchJoints[4])))
	}
}

// Outcome is the hash and the events of the latest step, with IDs as places in the roster.
func (m *Match) Outcome() string {
	var text strings.Builder
	fmt.Fprintf(&text, "step %d hash %016x", m.Steps(), Sure(m.Hash()))
	for _, e := range m.Events() {
		fmt.Fprintln(&text, "", e.Kind, e.Step, slices.Index(m.Bodies, e.BodyA), slices.Index(m.Bodies, e.BodyB), slices.Index(m.Joints, e.JointID), e.Contact)
	}
	return text.String()
}

// Advance runs the step that has been played, and plays the next. So a match always stops with
// commands and writes waiting.
func (m *Match) Advance() string {
	m.OK(m.Step())
	outcome := m.Outcome()
	m.Play()
	return outcome
}

// Appearance is all that the game can see of the world without running a step.
func (m *Match) Appearance() string {
	m.OK(m.Sync())
	var text strings.Builder
	place := func(e ecs.Entity) int {
		return slices.IndexFunc(m.Bodies, func(id ap.BodyID) bool { found, ok := m.Entity(id); return ok && found == e })
	}
	for i, id := range m.Bodies {
		if e, ok := m.Entity(id); ok {
			ground := m.Ground(e)
			fmt.Fprintln(&text, i, m.Transform(e), m.Velocity(e), *MatchPart[components.RigidBody](m, e), *MatchPart[components.Collider](m, e),
				MatchPart[components.Character](m, e), m.Asleep(e), ground.Normal, slices.Index(m.Bodies, ground.Body))
		}
	}
	for i, id := range m.Joints {
		if e, ok := m.JointEntity(id); ok {
			j := MatchPart[components.Joint](m, e)
			fmt.Fprintln(&text, "joint", i, place(j.A), place(j.B), j.JointDef, Sure(m.JointState(e)))
		}
	}
	for _, id := range m.Soft {
		e, _ := m.Entity(id)
		fmt.Fprintln(&text, "soft", m.Asleep(e), m.Transform(e), m.AppendSoftFaces(nil, e))
		for i := range m.AppendSoftVertices(nil, e) {
			position, velocity, _ := m.SoftVertex(e, i)
			fmt.Fprintln(&text, position, velocity)
		}
	}
	for i := range 49 {
		hit := Sure(m.Raycast(ap.Ray{Origin: geom.V(float32(i%7-3), 5, float32(i/7-3)), Direction: geom.V(0, -1, 0)}, ap.Filter{}))
		fmt.Fprintln(&text, "ray", hit.Distance, slices.Index(m.Bodies, hit.Body), place(hit.Entity))
	}
	for _, e := range m.Events() {
		fmt.Fprintln(&text, "event", e.Kind, place(e.A), place(e.B))
	}
	return text.String()
}

func (m *Match) Entities() []ecs.Entity {
	var all []ecs.Entity
	for query := m.World.Query(ecs.All()); query.Next(); {
		all = append(all, query.Entity())
	}
	return all
}

// Same fails at the first line that differs.
func (m *Match) Same(what, got, want string) {
	m.TB.Helper()
	gotLines, wantLines := strings.Split(got+"\nend", "\n"), strings.Split(want+"\nend", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			m.TB.Fatalf("seed %d, step %d, %s:\n got %s\nwant %s", m.Seed, m.Steps(), what, gotLines[i], wantLines[i])
		}
	}
}

func (m *Match) Saved() []byte {
	var file bytes.Buffer
	m.OK(m.Save(&file))
	return file.Bytes()
}

func MatchAfter(tb testing.TB, seed uint64, steps int) *Match {
	m := NewMatch(tb, seed, ap.Config{Workers: 1})
	for range steps {
		m.Advance()
	}
	return m
}
