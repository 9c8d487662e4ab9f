package archipelago_test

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

// arena is a world with physics, and the shorthand that the API's tests share.
type arena struct {
	*archipelago.Physics
	t     *testing.T
	world *ecs.World
	// cube is 1 m wide and 1000 kg, ball 1 m across, and slab 100 m wide and 1 m thick.
	cube, ball, slab components.ShapeID
	// log holds every event that steps has seen.
	log []archipelago.Event
}

var (
	notANumber = float32(math.NaN())
	endless    = float32(math.Inf(1))
)

func newArena(t *testing.T, config archipelago.Config) *arena {
	t.Helper()
	world := ecs.NewWorld(16, 4)
	if config.Pool == nil && config.Workers == 0 {
		config.Workers = 1
	}
	a := &arena{Physics: sure(archipelago.New(&world, config)), t: t, world: &world}
	t.Cleanup(func() { _ = a.Close() })
	a.cube = sure(a.AddShape(sure(shape.Box(geom.V(0.5, 0.5, 0.5)))))
	a.ball = sure(a.AddShape(sure(shape.Sphere(0.5))))
	a.slab = sure(a.AddShape(sure(shape.Box(geom.V(50, 0.5, 50)))))
	return a
}

// inlineAndThreaded runs a test in both ways.
func inlineAndThreaded(t *testing.T, config archipelago.Config, test func(a *arena)) {
	for _, name := range []string{"inline", "threaded"} {
		config.Threaded = name == "threaded"
		t.Run(name, func(t *testing.T) { test(newArena(t, config)) })
	}
}

// sure is for calls that a test does not doubt.
func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func placed(x, y, z float32) components.Transform {
	return components.Transform{Position: geom.V(x, y, z), Rotation: geom.Identity()}
}

func heading(x, y, z float32) components.Velocity {
	return components.Velocity{Linear: geom.V(x, y, z)}
}

func bodyAt(kind components.BodyType, s components.ShapeID, x, y, z float32) archipelago.Body {
	return archipelago.Body{Transform: placed(x, y, z), RigidBody: components.RigidBody{Type: kind}, Collider: components.Collider{Shape: s}}
}

// componentOf returns a pointer into the game's world.
func componentOf[T any](a *arena, e ecs.Entity) *T {
	return (*T)(a.world.Get(e, ecs.ComponentID[T](a.world)))
}

// floor has its top at y = 0.
func (a *arena) floor() ecs.Entity {
	return sure(a.Spawn(bodyAt(components.Static, a.slab, 0, -0.5, 0)))
}

func (a *arena) crate(x, y, z float32) ecs.Entity {
	return sure(a.Spawn(bodyAt(components.Dynamic, a.cube, x, y, z)))
}

func (a *arena) position(e ecs.Entity) geom.Vec3 { return a.Transform(e).Position }

func (a *arena) ok(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a *arena) steps(n int) {
	a.t.Helper()
	for range n {
		a.ok(a.Step())
		a.log = append(a.log, a.Events()...)
	}
}

// settle steps until every dynamic body sleeps.
func (a *arena) settle() {
	a.t.Helper()
	for range 600 {
		if a.steps(1); a.Stats().Awake == 0 {
			return
		}
	}
	a.t.Fatalf("%d bodies are awake after 600 steps", a.Stats().Awake)
}

// logged returns the events of a kind so far.
func (a *arena) logged(kind archipelago.EventKind) (found []archipelago.Event) {
	for _, e := range a.log {
		if e.Kind == kind {
			found = append(found, e)
		}
	}
	return found
}

func (a *arena) wantEvents(kind archipelago.EventKind, n int) {
	a.t.Helper()
	if got := a.logged(kind); len(got) != n {
		a.t.Fatalf("%d %v events, want %d: %+v", len(got), kind, n, got)
	}
}

func (a *arena) near(what string, got, want, tolerance float32) {
	a.t.Helper()
	if !(geom.Abs(got-want) <= tolerance) {
		a.t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func (a *arena) nearVec(what string, got, want geom.Vec3, tolerance float32) {
	a.t.Helper()
	if !(got.Sub(want).Length() <= tolerance) {
		a.t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func (a *arena) same(what string, got, want any) {
	a.t.Helper()
	if got != want {
		a.t.Errorf("%s is %+v, want %+v", what, got, want)
	}
}

// refused wants an error that holds all the words.
func (a *arena) refused(err error, words ...string) {
	a.t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			a.t.Errorf("got error %v, want one that names %q", err, word)
		}
	}
}

// below casts a ray down from 100 m.
func (a *arena) below(x, z float32) archipelago.QueryHit {
	return sure(a.Raycast(archipelago.Ray{Origin: geom.V(x, 100, z), Direction: geom.V(0, -1, 0), Length: endless}, archipelago.Filter{}))
}
