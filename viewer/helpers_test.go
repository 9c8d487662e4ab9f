package viewer_test

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
	"github.com/archipelago-physics/archipelago/viewer"
)

// patience is how long a test waits for what should come at once, on a machine that is very busy.
const patience = 90 * time.Second

const prefix = "/debug/physics/"

// game is a floor with a crate on it, and a bar that turns for ever above them.
type game struct {
	*archipelago.Physics
	t                 testing.TB
	world             ecs.World
	floor, crate, bar ecs.Entity
	viewer            *viewer.Viewer
	// suspended holds up the server, as stopping its process would.
	suspended sync.RWMutex
}

func newGame(t testing.TB, config archipelago.Config, o viewer.Options) *game {
	g := &game{t: t, world: ecs.NewWorld()}
	var err error
	config.Workers = 1
	g.Physics, err = archipelago.New(&g.world, config)
	g.must(err)
	t.Cleanup(func() { _ = g.Close() })
	g.floor = g.spawn(components.Static, g.box(8, 0.5, 8), geom.V(0, -0.5, 0))
	g.crate = g.spawn(components.Dynamic, g.box(0.5, 0.5, 0.5), geom.V(0, 0.5, 0))
	g.bar = g.spawn(components.Kinematic, g.box(1.5, 0.1, 0.1), geom.V(0, 1.2, -2))
	g.must(g.SetVelocity(g.bar, components.Velocity{Angular: geom.V(0, 1, 0)}))
	g.must(g.Step())
	g.viewer = viewer.New(g.Physics, &g.world, o)
	return g
}

func (g *game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) box(x, y, z float32) components.ShapeID {
	box, err := shape.Box(geom.V(x, y, z))
	g.must(err)
	id, err := g.AddShape(box)
	g.must(err)
	return id
}

func (g *game) spawn(kind components.BodyType, id components.ShapeID, at geom.Vec3) ecs.Entity {
	e, err := g.Spawn(archipelago.Body{
		Transform: components.Transform{Position: at}, RigidBody: components.RigidBody{Type: kind}, Collider: components.Collider{Shape: id},
	})
	g.must(err)
	return e
}

// run waits for each frame's step, or a physics thread would drop some.
func (g *game) run(frames int) {
	for range frames {
		g.frame()
		g.must(g.Wait())
	}
}

// addCar adds one that faces +Z.
func (g *game) addCar(at geom.Vec3, change func(*components.VehicleDef)) ecs.Entity {
	car, err := g.Spawn(archipelago.Body{
		Transform: components.Transform{Position: at}, RigidBody: components.RigidBody{Mass: 1200}, Collider: components.Collider{Shape: g.box(0.85, 0.25, 1.9)},
	})
	g.must(err)
	def := components.Car(geom.V(0.8, -0.3, 1.3), 0.33, 1200)
	if change != nil {
		change(&def)
	}
	g.must(g.SetVehicle(car, def))
	return car
}

func (g *game) addWalker(at geom.Vec3) ecs.Entity {
	capsule, err := shape.Capsule(0.3, 0.6)
	g.must(err)
	id, err := g.AddShape(capsule)
	g.must(err)
	e, err := g.SpawnCharacter(components.Transform{Position: at}, components.Collider{Shape: id}, components.Character{})
	g.must(err)
	return e
}

// widen makes the floor large enough to drive on.
func (g *game) widen() {
	g.must(g.SetCollider(g.floor, components.Collider{Shape: g.box(500, 0.5, 500)}))
}

func (g *game) frame() {
	g.viewer.Update()
	g.must(g.Update(g.StepTime()))
}

// serve mounts the viewer under a prefix, and returns its address.
func (g *game) serve() string {
	mux := http.NewServeMux()
	mux.HandleFunc(prefix, func(w http.ResponseWriter, r *http.Request) {
		g.suspended.RLock()
		g.suspended.RUnlock() //nolint:staticcheck // it only waits
		g.viewer.ServeHTTP(w, r)
	})
	server := httptest.NewServer(mux)
	g.t.Cleanup(server.Close)
	return server.URL + prefix
}

// during calls frame over and over on this goroutine, while another does some work.
func during(work, frame func(), pause time.Duration) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	for {
		select {
		case <-done:
			return
		case <-time.After(pause):
			frame()
		}
	}
}
