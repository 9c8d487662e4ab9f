package archipelago

import (
	"fmt"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
)

// clock turns frame times into fixed steps.
type clock struct {
	step       time.Duration
	maxCatchUp int
	scale      float64
	paused     bool
	// owed is the time that no step has covered yet; less than one step.
	owed time.Duration
	// drawAt is the moment to draw, counted in steps.
	drawAt float64
}

func newClock(hz float32, maxCatchUp int) clock {
	return clock{step: time.Duration(float64(time.Second) / float64(hz)), maxCatchUp: maxCatchUp, scale: 1}
}

// advance returns how many steps are due after a frame, and drops those beyond room.
func (c *clock) advance(frame time.Duration, room int) int {
	if c.paused {
		return 0
	}
	const longest = float64(time.Hour)
	c.owed += time.Duration(min(float64(frame)*c.scale, longest))
	due := c.owed / c.step
	c.owed %= c.step
	return int(min(due, time.Duration(room)))
}

// mark sets the moment to draw: one step behind the clock, so that it lies between two known poses.
func (c *clock) mark(steps uint64) { c.drawAt = float64(steps) - 1 + float64(c.owed)/float64(c.step) }

// Update advances the simulation by a frame's time: it takes in what the game has written, runs
// as many fixed steps as are due, and writes their results to the components. With a physics
// thread it only starts the steps, and writes the results of those that have finished.
//
// Bad values in components are reported as by [Physics.Sync], and do not keep the steps from running.
func (p *Physics) Update(frameTime time.Duration) error {
	if err := p.enterUnlocked(); err != nil {
		return err
	}
	if frameTime <= 0 {
		p.events.shown = p.events.shown[:0] // or a game that goes on would read them twice
		return fmt.Errorf("archipelago: frameTime is %v: want more than zero", frameTime)
	}
	p.beginFrame(false)
	c, r := &p.clock, &p.runner
	if p.config.Threaded && !c.paused {
		c.mark(r.submitted) // the last frame's moment, since its steps are those just taken in
	}
	for range c.advance(frameTime, c.maxCatchUp-r.underWay()) {
		p.submit()
	}
	if !p.config.Threaded && !c.paused {
		c.mark(r.submitted)
	}
	return p.endFrame()
}

// Step runs exactly one step and writes its results, paused or not. With a physics thread it
// waits for that step. It reports bad values as Update does.
func (p *Physics) Step() error {
	if err := p.enterUnlocked(); err != nil {
		return err
	}
	p.beginFrame(true)
	p.submit()
	p.takeFinished(true)
	p.clock.drawAt = float64(p.runner.taken)
	return p.endFrame()
}

func (p *Physics) beginFrame(wait bool) {
	if !p.config.NoScan {
		p.scan()
	}
	p.takeFinished(wait)
}

func (p *Physics) endFrame() error {
	if !p.config.NoScan {
		span := p.scanning.begin()
		p.bodies.scanner.Reseal()
		span.end()
	}
	p.events.flip()
	return p.takeProblems()
}

// StepTime returns the length of a fixed step.
func (p *Physics) StepTime() time.Duration { return p.clock.step }

// Steps counts the steps whose results the components show.
func (p *Physics) Steps() uint64 { return p.runner.taken }

// SetPaused stops or restarts the clock. While it is stopped, Update runs no step.
func (p *Physics) SetPaused(paused bool) { p.clock.paused = paused }

// SetTimeScale makes the clock run at a multiple of the frames' time, from 0 to 1000. Steps keep
// their length; there are more or fewer of them.
func (p *Physics) SetTimeScale(scale float64) error {
	if p.closed.Load() {
		return ErrClosed
	}
	if !(scale >= 0 && scale <= 1000) {
		return fmt.Errorf("archipelago: scale is %v: want 0 to 1000", scale)
	}
	p.clock.scale = scale
	return nil
}

// Interpolated returns where to draw a body: between its last two poses, by the share of a step
// that the clock has run since. A body that was teleported is drawn where it is. For an entity
// that is no body it returns what [Physics.Transform] does.
func (p *Physics) Interpolated(e ecs.Entity) components.Transform {
	now := p.Transform(e)
	r := p.recordOf(e)
	if r == nil || now != r.Transform {
		return now
	}
	m, steps := p.view.Motions.Peek(r.ID.Slot()), p.runner.taken
	share := float32(p.clock.drawAt - float64(steps) + 1)
	if m == nil || m.MovedAt != steps || steps == 0 || share >= 1 {
		return now
	}
	share = max(share, 0)
	return components.Transform{
		Position: m.Previous.Position.Lerp(now.Position, share),
		Rotation: m.Previous.Rotation.Lerp(now.Rotation, share),
	}
}
