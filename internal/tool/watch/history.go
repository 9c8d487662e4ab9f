package watch

import (
	"time"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

// chartSteps is how many steps the page's chart shows.
const chartSteps = 120

// history keeps the stage times of recent steps, so that the chart has those between a slow page's frames too.
type history struct {
	// times holds each step's stages in turn, oldest first.
	times []time.Duration
	step  uint64
}

// workStage is the chart's name for the game's own work, which follows the stages.
const workStage = "script"

// record adds the latest step, if it is new. work may be nil.
func (h *history) record(p *archipelago.Physics, work func() time.Duration) {
	if p == nil || p.Steps() == h.step {
		return
	}
	stages := p.Stats().Stages
	count := len(stages)
	if work != nil {
		count++
	}
	h.step, h.times = p.Steps(), buffer.Reserve(h.times, chartSteps*count)
	if len(h.times) >= chartSteps*count {
		h.times = append(h.times[:0], h.times[count:]...)
	}
	for _, stage := range stages {
		h.times = append(h.times, stage.Time)
	}
	if work != nil {
		h.times = append(h.times, work())
	}
}
