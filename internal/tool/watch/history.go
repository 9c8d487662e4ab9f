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

// record adds the latest step, if it is new.
func (h *history) record(p *archipelago.Physics) {
	if p == nil || p.Steps() == h.step {
		return
	}
	stages := p.Stats().Stages
	h.step, h.times = p.Steps(), buffer.Reserve(h.times, chartSteps*len(stages))
	if len(h.times) >= chartSteps*len(stages) {
		h.times = append(h.times[:0], h.times[len(stages):]...)
	}
	for _, stage := range stages {
		h.times = append(h.times, stage.Time)
	}
}
