package archipelago

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
	"github.com/archipelago-physics/archipelago/simd"
	"github.com/archipelago-physics/archipelago/tasks"
)

// Physics simulates the bodies of one arche world.
type Physics struct {
	Queries

	world  *ecs.World
	config Config
	ids    componentIDs
	// marker is a resource of ours. World.Reset drops it, which is how a reset is noticed.
	marker ecs.ResID
	closed atomic.Bool

	view       *view.View
	bodies     tracker
	joints     jointTracker
	characters characterTracker
	catalog    catalogIndex
	queue      queue
	// pending holds the commands of the game's goroutine for the next step.
	pending sim.Batch
	// problems holds what the scan has refused since it was last reported.
	problems []error

	history history

	runner runner
	clock  clock
	events eventLog
	stats  Stats

	scanning, publishing gameStage
}

type componentIDs struct{ transform, velocity, rigid, collider, joint ecs.ID }

type attached struct{ _ byte }

// New attaches physics to a world. Entities that are bodies already are found by the first update.
func New(world *ecs.World, config Config) (*Physics, error) {
	if world == nil {
		return nil, errors.New("archipelago: the world is nil")
	}
	settings, err := config.settings()
	if err != nil {
		return nil, err
	}
	kernels, err := simd.Load(config.Backend)
	if err != nil {
		return nil, fmt.Errorf("archipelago: Config.Backend: %w", err)
	}
	if world.IsLocked() {
		return nil, errLocked
	}
	p := &Physics{world: world, config: config, marker: ecs.ResourceID[attached](world)}
	if world.Resources().Has(p.marker) {
		return nil, errors.New("archipelago: the world has physics already: close that first")
	}
	world.Resources().Add(p.marker, &attached{})
	p.ids = componentIDs{
		ecs.ComponentID[components.Transform](world), ecs.ComponentID[components.Velocity](world),
		ecs.ComponentID[components.RigidBody](world), ecs.ComponentID[components.Collider](world),
		ecs.ComponentID[components.Joint](world),
	}

	pool := config.Pool
	if pool == nil {
		pool = tasks.NewPool(config.Workers)
	}
	if config.Profile {
		pool.SetTiming(true)
	}
	state := sim.New(settings, kernels, pool)
	p.view = view.New(&state.Space.Statics)
	p.Queries = Queries{physics: p, scene: &p.view.Scene, view: p.view}
	p.clock = newClock(settings.Hz, cmp.Or(config.MaxCatchUp, 4))
	p.stats.Backend, p.stats.Workers = kernels.Backend, pool.Workers()
	p.scanning, p.publishing = newGameStage("scan", config.Profile), newGameStage("publish", config.Profile)
	p.initScan()
	p.runner.start(p, state)
	return p, nil
}

// Close waits for the steps under way and ends every goroutine that New started. The entities
// and their components stay as the last update left them. It ends a recording, and returns the
// error of that.
func (p *Physics) Close() error {
	if p.closed.Swap(true) {
		return ErrClosed
	}
	p.runner.stop()
	if p.config.Pool == nil {
		p.runner.state.Pool.Close()
	}
	if resources := p.world.Resources(); resources.Has(p.marker) {
		resources.Remove(p.marker)
	}
	return p.runner.stopRecording()
}

// enter begins every call that reads or writes the game's world.
func (p *Physics) enter() error {
	if p.closed.Load() {
		return ErrClosed
	}
	if !p.world.Resources().Has(p.marker) {
		p.world.Resources().Add(p.marker, &attached{})
		p.forgetWorld()
	}
	return nil
}

// enterUnlocked begins a call that may create or remove entities.
func (p *Physics) enterUnlocked() error {
	if err := p.enter(); err != nil {
		return err
	}
	if p.world.IsLocked() {
		return errLocked
	}
	return nil
}

// forgetWorld removes every body and joint after World.Reset. The world will issue the same
// entities again, so the events that close the old touches name the zero entity.
func (p *Physics) forgetWorld() {
	p.history.resets++
	for slot := range p.joints.records.Len() {
		if j := p.joints.records.Peek(slot); j != nil && j.id != 0 {
			p.dropJoint(j)
			j.entity = ecs.Entity{}
		}
	}
	p.eachRecord(func(r *view.Record) {
		p.dropBody(r)
		p.view.Lock()
		r.Entity = ecs.Entity{}
		p.view.Unlock()
	})
	p.bodies.scanner.ForgetAll()
	p.joints.scanner.ForgetAll()
}

// eachRecord visits every body's record, Gone or not.
func (p *Physics) eachRecord(visit func(*view.Record)) {
	for slot := range p.view.Records.Len() {
		if r := p.view.Records.Peek(slot); r != nil && r.ID != 0 {
			visit(r)
		}
	}
}

// alive is World.Alive for any entity, even one from before a reset or from another world.
func (p *Physics) alive(e ecs.Entity) (alive bool) {
	if e.IsZero() {
		return false
	}
	// arche indexes its pool with the entity's number unchecked, and cannot be asked for its size.
	defer func() { _ = recover() }()
	return p.world.Alive(e)
}

// component returns a live entity's component, or nil.
func component[T any](p *Physics, e ecs.Entity, id ecs.ID) *T {
	return (*T)(p.world.GetUnchecked(e, id))
}

// BodyID names a body to goroutines that may not touch the arche world. Once the body is removed,
// its ID names nothing. The zero BodyID never names a body.
type BodyID uint64

// JointID is the same for a joint.
type JointID uint64

// reserve returns a new ID from an allocator.
func reserve(ids *body.Allocator, limit int, what string) (body.ID, error) {
	id, ok := ids.Reserve(limit)
	if !ok {
		return 0, fmt.Errorf("a world holds at most %d %s", limit, what)
	}
	return id, nil
}
