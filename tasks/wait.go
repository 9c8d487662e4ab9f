package tasks

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/archipelago-physics/archipelago/internal/base/clock"
)

const (
	// spinTime is how long a worker polls before it parks: a few times the cost of being woken.
	spinTime = 150 * time.Microsecond
	// mostMisses is how many times in a row a fruitless spin halves the next.
	mostMisses = 5
	// spinRounds bounds the polling where the clock is too coarse to.
	spinRounds = 128
	// pollsPerRound, some microseconds' worth, lie between two offers to yield.
	pollsPerRound = 4096
)

// spinner says how long to poll.
type spinner struct{ rounds, polls int }

func newSpinner(workers int) spinner {
	switch cores := min(runtime.GOMAXPROCS(0), runtime.NumCPU()); {
	case cores == 1: // nothing can change while we poll
		return spinner{}
	case workers > cores: // the worker that we wait for may need this core
		return spinner{rounds: spinRounds, polls: 64}
	}
	return spinner{rounds: spinRounds, polls: pollsPerRound}
}

// spin polls for about a given time and reports whether ready came true.
func (s spinner) spin(limit time.Duration, ready func() bool) bool {
	var began clock.Instant
	for round := range s.rounds {
		for range s.polls {
			if ready() {
				return true
			}
		}
		if round == 0 {
			began = clock.Now()
		} else if clock.Since(began) > limit {
			break
		}
		runtime.Gosched()
	}
	return false
}

// await returns once ready is true. Whoever makes it so must then unpark the worker.
func (p *Pool) await(id int, ready func() bool) {
	w := &p.workers[id]
	if p.spinner.spin(spinTime>>w.misses, ready) {
		w.misses = 0
		return
	}
	// Spinning in vain again and again suggests that it keeps the other side off a shared core.
	w.misses = min(w.misses+1, mostMisses)
	for !ready() {
		w.parker.park(ready)
	}
}

// parker blocks one goroutine until another unparks it.
type parker struct {
	parked atomic.Bool
	signal chan struct{} // gets one value each time that a waker clears parked
}

// park blocks unless ready is true. It may return early.
func (p *parker) park(ready func() bool) {
	p.parked.Store(true)
	if ready() && p.parked.CompareAndSwap(true, false) {
		return
	}
	<-p.signal
}

func (p *parker) unpark() {
	if p.parked.Load() && p.parked.CompareAndSwap(true, false) {
		p.signal <- struct{}{}
	}
}
