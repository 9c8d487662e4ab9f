package tasks

import (
	"context"
	"math"
	"runtime"

	"github.com/archipelago-physics/archipelago/internal/base/clock"
)

// longestLoop is the most indices that the deques can hold. Longer loops run in parts.
const longestLoop = math.MaxInt32

// For calls task once for each index from 0 to n−1 and returns when all are done. No two tasks of
// one call run at once with the same worker, which is below [Pool.Workers].
//
// For does not allocate, but task escapes: make a closure once, not for every call.
//
// If a task panics or calls [runtime.Goexit], indices that have not begun may be skipped, and the
// caller does the same once the others have ended. The pool stays usable.
//
// A call that finds the pool taken, from a task or from another goroutine, runs on its caller as
// worker 0. So scratch memory for each worker must belong to the call, not to the pool.
func (p *Pool) For(n int, task func(worker, index int)) { p.run(n, loop{task: task}) }

// ForLabelled is [Pool.For], and the pool's goroutines carry the profiler labels of ctx while they
// work on it. The caller keeps its own, as inside [runtime/pprof.Do]. A nil ctx sets no labels.
func (p *Pool) ForLabelled(ctx context.Context, n int, task func(worker, index int)) {
	p.run(n, loop{task: task, labels: ctx})
}

func (p *Pool) run(n int, l loop) {
	if n > 1 {
		p.loops.Add(1)
	}
	alone := n <= 1 || len(p.workers) == 1 || p.closed.Load()
	if alone && !p.timing.Load() || !p.taken.CompareAndSwap(false, true) {
		runAlone(n, l.task)
		return
	}
	defer p.release()
	if p.timing.Load() {
		defer p.endTiming(clock.Now(), n > 1, alone)
	}
	if alone {
		runAlone(n, l.task)
		return
	}
	for l.first < n {
		count := min(n-l.first, longestLoop)
		p.loop = l
		p.share(count)
		l.first += count
	}
}

func (p *Pool) endTiming(began clock.Instant, parallel, alone bool) {
	spent := int64(clock.Since(began))
	if parallel {
		p.inLoops.Add(spent)
	}
	if alone {
		p.workers[0].busy.Add(spent)
	}
}

func runAlone(n int, task func(worker, index int)) {
	for index := range n {
		task(0, index)
	}
}

// share deals count indices, works on them and waits for the other workers' tasks.
func (p *Pool) share(count int) {
	p.unfinished.Store(int64(count))
	total, workers := uint64(count), uint64(len(p.workers))
	var front uint64
	for id := range workers {
		back := (total*(id+1) + workers - 1) / workers // rounded up, so that the caller gets index 0
		p.workers[id].deque.fill(uint32(front), uint32(back))
		front = back
	}
	p.announce()

	// A panic on the caller is not recovered, so that it keeps its stack trace. It waits in release.
	p.work(0)
	p.join()
	if f := p.failure.Load(); f != nil {
		f.repeat()
	}
}

// join waits until every index has been reported.
func (p *Pool) join() {
	if p.unfinished.Load() != 0 {
		p.await(0, func() bool { return p.unfinished.Load() == 0 })
	}
}

// release frees the pool for the next loop, however this one ended.
func (p *Pool) release() {
	p.join()
	if p.failure.Load() != nil {
		p.failure.Store(nil)
	}
	p.loop = loop{}
	p.taken.Store(false)
}

// failure is how a task ended that did not return.
type failure struct {
	value any // what it panicked with, or nil for Goexit
}

func (f *failure) repeat() {
	if f.value == nil {
		runtime.Goexit()
	}
	panic(f.value)
}
