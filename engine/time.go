package engine

import (
	"fmt"
	"time"
)

// clock turns frame times into fixed steps.
type clock struct {
	step       time.Duration
	maxCatchUp int
	scale      float64
	paused     bool
	// owed is the time that no step has covered yet; less than one step.
	owed time.Duration
	// idle counts the updates since the last step.
	idle int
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

// markDrawing sets the moment to draw: one step behind the clock, so that it lies between two known poses.
func (w *World) markDrawing() {
	if c := &w.clock; !c.paused {
		w.view.DrawAt = float64(w.view.Submitted) - 1 + float64(c.owed)/float64(c.step)
	}
}

// Update advances the simulation by a frame's time, which may be zero: it runs as many fixed steps
// as are due, and takes in their results. With a physics thread it only starts the steps, and takes
// in those that have finished.
func (w *World) Update(frameTime time.Duration) error {
	if err := w.view.Gate.EnterBetweenSteps(); err != nil {
		return err
	}
	if frameTime < 0 {
		w.view.Events.Shown, w.eventsStale = w.view.Events.Shown[:0], true // or a game that goes on would read them twice
		return fmt.Errorf("archipelago: frameTime is %v: want zero or more", frameTime)
	}
	w.takeFinished(false)
	if w.config.Threaded {
		w.markDrawing() // the last frame's moment, since its steps are those just taken in
	}
	due := w.clock.advance(frameTime, w.clock.maxCatchUp-w.underWay())
	for left := due; left > 0; left-- {
		w.submit(left)
	}
	if due == 0 {
		w.clock.idle++
		w.makeRoomWithoutStep()
	}
	if !w.config.Threaded {
		w.markDrawing()
	}
	w.endFrame()
	return nil
}

// Step runs exactly one step and takes in its results, paused or not. With a physics thread it
// waits for that step.
func (w *World) Step() error {
	if err := w.settle(); err != nil {
		return err
	}
	w.submit(1)
	w.takeFinished(true)
	w.view.DrawAt = float64(w.view.Taken)
	w.endFrame()
	return nil
}

func (w *World) endFrame() {
	w.view.EndFrame()
	w.eventsStale = true
}

// StepTime returns the length of a fixed step.
func (w *World) StepTime() time.Duration { return w.clock.step }

// Steps counts the steps whose results the game sees.
func (w *World) Steps() uint64 { return w.view.Taken }

// SetPaused stops or restarts the clock. While it is stopped, Update runs no step.
func (w *World) SetPaused(paused bool) { w.clock.paused = paused }

// SetTimeScale makes the clock run at a multiple of the frames' time, from 0 to 1000. Steps keep
// their length; there are more or fewer of them.
func (w *World) SetTimeScale(scale float64) error {
	if err := w.view.Gate.Enter(); err != nil {
		return err
	}
	if !(scale >= 0 && scale <= 1000) {
		return fmt.Errorf("archipelago: scale is %v: want 0 to 1000", scale)
	}
	w.clock.scale = scale
	return nil
}
