package engine

import (
	"cmp"
	"runtime"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature"
	"github.com/archipelago-physics/archipelago/internal/feature/character"
	"github.com/archipelago-physics/archipelago/internal/feature/collider"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/feature/vehicle"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
	"github.com/archipelago-physics/archipelago/tasks"
)

// World is one simulation, and what the game sees of it.
type World struct {
	Queries

	config     Config
	view       *view.View
	joints     *joint.Records
	colliders  *collider.Records
	characters *character.Records
	vehicles   *vehicle.Records
	producers  producers
	hooks      hooks

	editor  func(*ContactEdit)
	runner  runner
	cleanup runtime.Cleanup
	clock   clock
	stats   Stats
	// events is the view's log in the public type, unless eventsStale is set.
	events      []Event
	eventsStale bool
	// columns, loads and largest are scratch.
	largest largestRows
	columns *columns
	loads   []Load
}

// BodyID names a body. Once the body is removed, its ID names nothing. The zero BodyID never names a body.
type BodyID uint64

// JointID is the same for a joint.
type JointID uint64

// New returns an empty world.
func New(config Config) (*World, error) {
	settings, err := config.settings()
	if err != nil {
		return nil, err
	}
	machine, err := config.machine()
	if err != nil {
		return nil, err
	}
	state := feature.NewState(settings, machine.Kernels, machine.Pool)
	v := feature.NewView(state, config.Profile)
	w := &World{
		Queries: Queries{view: v, scene: &v.Bodies.Query, rays: &rayBatches{pool: machine.Pool}},
		config:  config, view: v, joints: joint.RecordsOf(v), characters: character.RecordsOf(v), vehicles: vehicle.RecordsOf(v),
		clock: newClock(settings.Hz, cmp.Or(config.MaxCatchUp, 4)),
		stats: Stats{Backend: machine.Kernels.Backend, Workers: machine.Pool.Workers()},
	}
	w.colliders, v.MakeRoom = collider.RecordsOf(v), w.makeRoom
	if config.Hook != nil {
		w.hooks.list = []hook{{call: config.Hook}}
	}
	if config.Profile {
		machine.Pool.SetTiming(true)
	}
	w.runner.start(w, state)
	w.cleanup = runtime.AddCleanup(w, goroutines.stop, w.goroutines())
	return w, nil
}

// goroutines are those that a world has started. While they are idle they hold nothing that leads
// back to it, so a world that is dropped without Close is collected, and they end then.
type goroutines struct {
	thread thread
	// pool is nil if it is the game's.
	pool *tasks.Pool
}

func (w *World) goroutines() goroutines {
	g := goroutines{thread: w.runner.thread}
	if w.config.Pool == nil {
		g.pool = w.runner.state.Pool
	}
	return g
}

func (g goroutines) stop() {
	g.thread.stop()
	if g.pool != nil {
		g.pool.Close()
	}
}

// Close waits for the steps under way and ends every goroutine that New started. It ends a
// recording, and returns the error of that.
func (w *World) Close() error {
	if err := w.view.Gate.EnterBetweenSteps(); err != nil {
		return err
	}
	w.view.Gate.Closed.Store(true)
	w.cleanup.Stop()
	w.goroutines().stop()
	return w.runner.stopRecording()
}

// Records returns the tables that package archipelago mirrors in arche's components. Their type is
// internal, and a game has no use for them.
func Records(w *World) *view.View { return w.view }

// Gravity returns the gravity of the latest step. With a physics thread it waits as [World.Wait] does.
func (w *World) Gravity() (geom.Vec3, error) {
	if err := w.Wait(); err != nil {
		return geom.Vec3{}, err
	}
	return w.runner.state.Settings.Gravity, nil
}

// SetGravity changes gravity from the next step on, and wakes every body.
func (w *World) SetGravity(gravity geom.Vec3) error {
	if err := w.beginEdit(); err != nil {
		return err
	}
	return refusal(view.Send(w.view, sim.SetGravity, 0, gravity))
}

// ShiftOrigin makes the given point the world's origin: it is subtracted from every body's
// Transform, and from the joints to the world and the commands that are waiting. Nothing wakes.
// float32 resolves 1 mm at 10 km, so a large map keeps its origin near the player.
//
// With a physics thread it waits as [World.Wait] does.
func (w *World) ShiftOrigin(to geom.Vec3) error {
	if err := w.settle(); err != nil {
		return err
	}
	return refusal(w.view.ShiftOrigin(to))
}
