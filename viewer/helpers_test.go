package viewer_test

import (
	"net/http"
	"net/http/httptest"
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
	t            testing.TB
	world        ecs.World
	floor, crate ecs.Entity
	viewer       *viewer.Viewer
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
	bar := g.spawn(components.Kinematic, g.box(1.5, 0.1, 0.1), geom.V(0, 1.2, -2))
	g.must(g.SetVelocity(bar, components.Velocity{Angular: geom.V(0, 1, 0)}))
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

func (g *game) frame() {
	g.viewer.Update()
	g.must(g.Update(g.StepTime()))
}

// serve mounts the viewer under a prefix, and returns its address.
func (g *game) serve() string {
	mux := http.NewServeMux()
	mux.Handle(prefix, g.viewer)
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
