package rig

import (
	"math"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// Arena is a world with physics, and the shorthand that the API's tests share.
type Arena struct {
	*archipelago.Physics
	T     *testing.T
	World *ecs.World
	// Cube is 1 m wide and 1000 kg, Ball 1 m across, and Slab 100 m wide and 1 m thick.
	Cube, Ball, Slab components.ShapeID
	// Log holds every event that Run has seen.
	Log []archipelago.Event
}

var (
	NotANumber = float32(math.NaN())
	Endless    = float32(math.Inf(1))
)

func NewArena(t *testing.T, config archipelago.Config) *Arena {
	t.Helper()
	world := ecs.NewWorld(16, 4)
	if config.Pool == nil && config.Workers == 0 {
		config.Workers = 1
	}
	a := &Arena{Physics: Sure(archipelago.New(&world, config)), T: t, World: &world}
	t.Cleanup(func() { _ = a.Close() })
	a.Cube = Sure(a.AddShape(Sure(shape.Box(geom.V(0.5, 0.5, 0.5)))))
	a.Ball = Sure(a.AddShape(Sure(shape.Sphere(0.5))))
	a.Slab = Sure(a.AddShape(Sure(shape.Box(geom.V(50, 0.5, 50)))))
	return a
}

// InlineAndThreaded runs a test in both ways.
func InlineAndThreaded(t *testing.T, config archipelago.Config, test func(a *Arena)) {
	for _, name := range []string{"inline", "threaded"} {
		config.Threaded = name == "threaded"
		t.Run(name, func(t *testing.T) { test(NewArena(t, config)) })
	}
}

// Sure is for calls that a test does not doubt.
func Sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func Placed(x, y, z float32) components.Transform {
	return components.Transform{Position: geom.V(x, y, z), Rotation: geom.Identity()}
}

func Heading(x, y, z float32) components.Velocity {
	return components.Velocity{Linear: geom.V(x, y, z)}
}

func BodyAt(kind components.BodyType, s components.ShapeID, x, y, z float32) archipelago.Body {
	return archipelago.Body{Transform: Placed(x, y, z), RigidBody: components.RigidBody{Type: kind}, Collider: components.Collider{Shape: s}}
}

// ComponentOf returns a pointer into the game's world.
func ComponentOf[T any](a *Arena, e ecs.Entity) *T {
	return (*T)(a.World.Get(e, ecs.ComponentID[T](a.World)))
}

// Floor has its top at y = 0.
func (a *Arena) Floor() ecs.Entity {
	return Sure(a.Spawn(BodyAt(components.Static, a.Slab, 0, -0.5, 0)))
}

func (a *Arena) Crate(x, y, z float32) ecs.Entity {
	return Sure(a.Spawn(BodyAt(components.Dynamic, a.Cube, x, y, z)))
}

func (a *Arena) Position(e ecs.Entity) geom.Vec3 { return a.Transform(e).Position }

func (a *Arena) OK(err error) {
	a.T.Helper()
	if err != nil {
		a.T.Fatal(err)
	}
}

func (a *Arena) Run(n int) {
	a.T.Helper()
	for range n {
		a.OK(a.Step())
		a.Log = append(a.Log, a.Events()...)
	}
}

// Settle steps until every dynamic body sleeps.
func (a *Arena) Settle() {
	a.T.Helper()
	for range 600 {
		if a.Run(1); a.Stats().Awake == 0 {
			return
		}
	}
	a.T.Fatalf("%d bodies are awake after 600 steps", a.Stats().Awake)
}

// Logged returns the events of a kind so far.
func (a *Arena) Logged(kind archipelago.EventKind) (found []archipelago.Event) {
	for _, e := range a.Log {
		if e.Kind == kind {
			found = append(found, e)
		}
	}
	return found
}

func (a *Arena) WantEvents(kind archipelago.EventKind, n int) {
	a.T.Helper()
	if got := a.Logged(kind); len(got) != n {
		a.T.Fatalf("%d %v events, want %d: %+v", len(got), kind, n, got)
	}
}

func (a *Arena) Near(what string, got, want, tolerance float32) {
	a.T.Helper()
	if !(geom.Abs(got-want) <= tolerance) {
		a.T.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func (a *Arena) NearVec(what string, got, want geom.Vec3, tolerance float32) {
	a.T.Helper()
	if !(got.Sub(want).Length() <= tolerance) {
		a.T.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func (a *Arena) Same(what string, got, want any) {
	a.T.Helper()
	if got != want {
		a.T.Errorf("%s is %+v, want %+v", what, got, want)
	}
}

// Refused wants an error that holds all the words.
func (a *Arena) Refused(err error, words ...string) {
	a.T.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			a.T.Errorf("got error %v, want one that names %q", err, word)
		}
	}
}

// Below casts a ray down from 100 m.
func (a *Arena) Below(x, z float32) archipelago.QueryHit {
	return Sure(a.Raycast(archipelago.Ray{Origin: geom.V(x, 100, z), Direction: geom.V(0, -1, 0), Length: Endless}, archipelago.Filter{}))
}

// Assemble makes a dynamic cube with arche's calls alone.
func (a *Arena) Assemble(x, y, z float32, more ...ecs.ID) ecs.Entity {
	e := a.World.NewEntity(more...)
	a.World.Add(e, ecs.ComponentID[components.Transform](a.World), ecs.ComponentID[components.RigidBody](a.World), ecs.ComponentID[components.Collider](a.World))
	ComponentOf[components.Transform](a, e).Position = geom.V(x, y, z)
	ComponentOf[components.Collider](a, e).Shape = a.Cube
	return e
}

// OnMaterials puts a body on a floor, each with a material.
func (a *Arena) OnMaterials(s components.ShapeID, y float32, own, ground components.Material) ecs.Entity {
	a.OK(a.SetCollider(a.Floor(), components.Collider{Shape: a.Slab, Material: Sure(a.AddMaterial(ground))}))
	b := BodyAt(components.Dynamic, s, 0, y, 0)
	b.Collider.Material = Sure(a.AddMaterial(own))
	return Sure(a.Spawn(b))
}

// StaysLike wants two worlds to go on with the same bits.
func (a *Arena) StaysLike(twin *Arena) {
	a.T.Helper()
	a.Run(5)
	twin.Run(5)
	a.Same("hash", Sure(a.Hash()), Sure(twin.Hash()))
}
