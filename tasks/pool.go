package tasks

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// padding keeps fields that different cores write apart. It is two cache lines, since processors
// fetch them in pairs.
type padding [128]byte

// Pool runs loops on a fixed number of workers. Its methods may be called from many goroutines.
type Pool struct {
	workers []worker
	spinner spinner
	running sync.WaitGroup
	timing  atomic.Bool
	closed  atomic.Bool

	_       padding
	taken   atomic.Bool // a loop owns the deques
	loops   atomic.Uint64
	inLoops atomic.Int64 // nanoseconds

	_     padding
	epoch atomic.Uint64 // advances when there is something new for the workers to see
	loop  loop

	_          padding
	unfinished atomic.Int64 // indices of the loop not yet reported as done
	failure    atomic.Pointer[failure]
	_          padding
}

// loop is the work in hand. A worker may read it only while it holds an index that it has not
// reported, since until then the caller cannot move on to another.
type loop struct {
	task   func(worker, index int)
	labels context.Context
	first  int // the index that the deques count from
}

// NewPool starts a pool. The number of workers includes the goroutine that calls [Pool.For], so 1
// starts no goroutine. Zero or less means GOMAXPROCS.
func NewPool(workers int) *Pool {
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	p := &Pool{workers: make([]worker, workers), spinner: newSpinner(workers)}
	for id := range p.workers {
		p.workers[id].parker.signal = make(chan struct{}, 1)
	}
	for id := 1; id < workers; id++ {
		p.start(id)
	}
	return p
}

// Workers returns the number of workers, the caller included.
func (p *Pool) Workers() int { return len(p.workers) }

// Close stops the pool's goroutines and waits for them, so a task must not call it. Loops under way
// finish, and later ones run on their caller. Closing again does nothing.
func (p *Pool) Close() {
	p.closed.Store(true)
	p.announce()
	p.running.Wait()
}

// SetTiming switches the measurement of [Pool.Busy] on or off. It is off at first.
func (p *Pool) SetTiming(on bool) { p.timing.Store(on) }

// Busy returns how long a worker has spent on tasks while timing was on, or zero if there is no such
// worker. A loop that found the pool taken is not counted.
func (p *Pool) Busy(worker int) time.Duration {
	if worker < 0 || worker >= len(p.workers) {
		return 0
	}
	return time.Duration(p.workers[worker].busy.Load())
}

// Loops counts the calls of [Pool.For] with more than one index, and returns how long their callers
// spent in them while timing was on. On one worker, the rest of a program's time is its serial part.
func (p *Pool) Loops() (count uint64, spent time.Duration) {
	return p.loops.Load(), time.Duration(p.inLoops.Load())
}

// Steals returns how many indices have been run by another worker than the one they were dealt to.
func (p *Pool) Steals() uint64 {
	var sum uint64
	for id := range p.workers {
		sum += p.workers[id].steals.Load()
	}
	return sum
}

// announce tells the workers to look at the deques and at whether the pool is closed.
func (p *Pool) announce() {
	p.epoch.Add(1)
	for id := 1; id < len(p.workers); id++ {
		p.workers[id].parker.unpark()
	}
}
