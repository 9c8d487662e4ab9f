package archipelago

import (
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
)

// Update advances the simulation by a frame's time, which may be zero: it takes in what the game
// has written, runs as many fixed steps as are due, and writes their results to the components.
// With a physics thread it only starts the steps, and writes the results of those that have finished.
//
// Bad values in components are reported as by [Physics.Sync], and do not keep the steps from running.
func (p *Physics) Update(frameTime time.Duration) error {
	return p.frame(func() error { return p.engine.Update(frameTime) })
}

// Step runs exactly one step and writes its results, paused or not. With a physics thread it
// waits for that step. It reports bad values as Update does.
func (p *Physics) Step() error { return p.frame(p.engine.Step) }

func (p *Physics) frame(advance func() error) error {
	if err := p.enterUnlocked(); err != nil {
		return err
	}
	if !p.noScan {
		p.scan()
	}
	err := advance()
	if !p.noScan {
		span := p.view.Scanning.Begin()
		p.mirror.Reseal()
		span.End()
	}
	if p.showEvents(); err != nil {
		return err
	}
	return p.takeProblems()
}

// Wait blocks until the physics thread has finished every step that it was given, and writes the
// results to the components. Their events come with the next update. Inline it does nothing.
func (p *Physics) Wait() error {
	if err := p.enterUnlocked(); err != nil {
		return err
	}
	return p.engine.Wait()
}

// StepTime returns the length of a fixed step.
func (p *Physics) StepTime() time.Duration { return p.engine.StepTime() }

// Steps counts the steps whose results the components show.
func (p *Physics) Steps() uint64 { return p.engine.Steps() }

// SetPaused stops or restarts the clock. While it is stopped, Update runs no step.
func (p *Physics) SetPaused(paused bool) { p.engine.SetPaused(paused) }

// SetTimeScale makes the clock run at a multiple of the frames' time, from 0 to 1000. Steps keep
// their length; there are more or fewer of them.
func (p *Physics) SetTimeScale(scale float64) error { return p.engine.SetTimeScale(scale) }

// Interpolated returns where to draw a body: between its last two poses, by the share of a step
// that the clock has run since. A body that was teleported is drawn where it is. For an entity
// that is no body it returns what [Physics.Transform] does.
func (p *Physics) Interpolated(e ecs.Entity) components.Transform {
	now, id := p.Transform(e), p.bodies.Find(e)
	if r := p.view.Bodies.Shown(id); r == nil || now != r.Transform {
		return now
	}
	return p.engine.Interpolated(BodyID(id))
}
