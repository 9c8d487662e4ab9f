package archipelago

import (
	"errors"
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/mirror"
	"github.com/archipelago-physics/archipelago/internal/mirror/joints"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Physics simulates the bodies of one arche world.
type Physics struct {
	Queries

	world  *ecs.World
	engine *engine.World
	view   *view.View
	noScan bool
	// marker is a resource of ours, under markerID. World.Reset drops it, which is how a reset is noticed.
	marker   *attached
	markerID ecs.ResID

	ids                componentIDs
	mirror             mirror.Mirror
	joints             *joints.Tracker
	bodies, characters *mirror.Tracker
	colliders          *mirror.Tracker
	// noColliders is set, and colliders nil, if the world has no room for their component.
	noColliders error
	// problems holds what the scan has refused since it was last reported.
	problems  []error
	events    []Event
	eventTask func(worker, block int)
}

type componentIDs struct{ transform, velocity, rigid, collider, character ecs.ID }

type attached struct{ _ byte }

// BodyID names a body to goroutines that may not touch the arche world. Once the body is removed,
// its ID names nothing. The zero BodyID never names a body.
type BodyID = engine.BodyID

// JointID is the same for a joint.
type JointID = engine.JointID

// New attaches physics to a world. Entities that are bodies already are found by the first update.
func New(world *ecs.World, config Config) (*Physics, error) {
	switch {
	case world == nil:
		return nil, errors.New("archipelago: the world is nil")
	case world.IsLocked():
		return nil, errLocked
	}
	if err := checkRoomForTypes(world); err != nil {
		return nil, err
	}
	p := &Physics{world: world, noScan: config.NoScan, marker: &attached{}, markerID: ecs.ResourceID[attached](world)}
	if world.Resources().Has(p.markerID) {
		return nil, errors.New("archipelago: the world has physics already: close that first")
	}
	var err error
	if p.engine, err = engine.New(config.forEngine()); err != nil {
		return nil, err
	}
	world.Resources().Add(p.markerID, p.marker)
	p.view, p.Queries = engine.Records(p.engine), Queries{&p.engine.Queries, &scratch{}}
	p.mirror = mirror.Mirror{World: world, Events: &p.view.Events, Report: p.note, Share: p.view.ShareScan}
	p.view.Keys, p.eventTask = p.keys().ByTag, p.showEventBlock
	p.trackBodies()
	p.trackColliders()
	p.trackJoints()
	p.trackCharacters()
	return p, nil
}

// Close waits for the steps under way and ends every goroutine that New started. The entities
// and their components stay as the last update left them. It ends a recording, and returns the
// error of that. A Physics that is dropped without Close ends its goroutines when it is collected.
func (p *Physics) Close() error {
	if err := p.view.Gate.EnterBetweenSteps(); err != nil {
		return err
	}
	if resources := p.world.Resources(); resources.Get(p.markerID) == any(p.marker) {
		resources.Remove(p.markerID)
	}
	return p.engine.Close()
}

// enter begins every call that reads or writes the game's world.
func (p *Physics) enter() error {
	if err := p.view.Gate.Enter(); err != nil {
		return err
	}
	switch resources := p.world.Resources(); resources.Get(p.markerID) {
	case p.marker:
	case nil:
		resources.Add(p.markerID, p.marker)
		p.mirror.Forget()
	default:
		return fmt.Errorf("%w: its world was reset, and has other physics now", ErrClosed)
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

// Gravity returns the gravity of the latest step. With a physics thread it waits as [Physics.Wait] does.
func (p *Physics) Gravity() (geom.Vec3, error) {
	if err := p.Wait(); err != nil {
		return geom.Vec3{}, err
	}
	return p.engine.Gravity()
}

// SetGravity changes gravity from the next step on, and wakes every body.
func (p *Physics) SetGravity(gravity geom.Vec3) error {
	if err := p.enter(); err != nil {
		return err
	}
	return p.engine.SetGravity(gravity)
}

// ShiftOrigin makes the given point the world's origin: it is subtracted from every body's
// Transform, and from the joints to the world and the commands that are waiting. Nothing wakes.
// float32 resolves 1 mm at 10 km, so a large map keeps its origin near the player.
//
// With a physics thread it waits as [Physics.Wait] does.
func (p *Physics) ShiftOrigin(to geom.Vec3) error {
	if err := p.Wait(); err != nil {
		return err
	}
	p.scan()
	if err := p.engine.ShiftOrigin(to); err != nil {
		return err
	}
	return p.takeProblems()
}
