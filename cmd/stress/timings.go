package main

import (
	"runtime"
	"slices"
	"time"

	"github.com/archipelago-physics/archipelago"
)

// timings sums up the samples of a run. The first step takes in the whole scene, so it is kept apart.
type timings struct {
	done  int
	first time.Duration
	// steps has the time of each later step, and the other fields their sums.
	steps               []time.Duration
	total, script, game time.Duration
	stages              []archipelago.StageTime
	idle, serial        time.Duration
	steals, meetings    int

	allocations allocations
}

func (t *timings) reserve(steps int) {
	const mostStages = 32
	t.steps, t.stages = make([]time.Duration, 0, steps), make([]archipelago.StageTime, 0, mostStages)
}

func (t *timings) add(s sample) {
	if t.done++; t.done == 1 {
		t.first = s.step
		for _, stage := range s.stats.Stages {
			t.stages = append(t.stages, archipelago.StageTime{Name: stage.Name})
		}
		return
	}
	t.steps = append(t.steps, s.step)
	t.total, t.script, t.game, t.steals = t.total+s.step, t.script+s.script, t.game+s.game, t.steals+s.stats.Steals
	t.serial, t.meetings = t.serial+s.stats.Serial, t.meetings+s.stats.Meetings
	for i, stage := range s.stats.Stages {
		t.stages[i].Time += stage.Time
	}
	for _, idle := range s.stats.Idle {
		t.idle += idle
	}
}

// mean returns a sum over the timed steps as ms a step.
func (t *timings) mean(sum time.Duration) float64 { return ratio(ms(sum), float64(len(t.steps))) }

// percentile returns the least time, in ms, that so many percent of the steps do not exceed.
func (t *timings) percentile(percent int) float64 {
	if len(t.steps) == 0 {
		return 0
	}
	slices.Sort(t.steps)
	return ms(t.steps[(len(t.steps)*percent+99)/100-1])
}

func ms(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// ratio is zero where there is nothing to divide by.
func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// allocations counts the whole process's heap allocations over some steps. Reading the count stops
// the world, so it is read only where counting starts and stops.
type allocations struct {
	steps    int
	count    uint64
	counting bool
	stats    runtime.MemStats
}

// countStep comes before each step that counts.
func (a *allocations) countStep() {
	if a.steps++; !a.counting {
		a.counting = true
		runtime.ReadMemStats(&a.stats)
	}
}

func (a *allocations) stop() {
	if a.counting {
		before := a.stats.Mallocs
		runtime.ReadMemStats(&a.stats)
		a.count, a.counting = a.count+a.stats.Mallocs-before, false
	}
}
