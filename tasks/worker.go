package tasks

import (
	"context"
	"runtime/pprof"
	"sync/atomic"

	"github.com/archipelago-physics/archipelago/internal/base/clock"
)

type worker struct {
	deque  deque
	_      padding
	parker parker
	_      padding
	steals atomic.Uint64
	busy   atomic.Int64 // nanoseconds
	misses uint8        // spins in a row that ended in parking
	_      padding
}

func (p *Pool) start(id int) {
	p.running.Add(1)
	go p.serve(id)
}

// serve is the life of a pool goroutine. One whose task calls Goexit cannot be saved, so it starts
// its own successor.
func (p *Pool) serve(id int) {
	defer p.running.Done()
	defer func() {
		if !p.closed.Load() {
			p.start(id)
		}
	}()
	pprof.SetGoroutineLabels(context.Background()) // not those inherited from the creator
	for {
		seen := p.epoch.Load()
		if p.closed.Load() {
			return
		}
		p.work(id)
		p.await(id, func() bool { return p.epoch.Load() != seen })
	}
}

// shift is one worker's part in one loop.
type shift struct {
	id            int
	victim        int // the deque in use: the worker's own, and then each of the others in turn
	taken, stolen int
}

// work runs tasks until every deque is empty.
func (p *Pool) work(id int) {
	s := shift{id: id, victim: id}
	index, ok := p.take(&s)
	if !ok {
		return
	}
	l, began := p.loop, p.startTiming()
	labelled := id != 0 && l.labels != nil
	if labelled {
		pprof.SetGoroutineLabels(l.labels)
	}
	defer func() {
		if ok { // the last task did not return
			if id != 0 {
				p.failure.CompareAndSwap(nil, &failure{recover()})
			}
			s.taken += p.discard()
		}
		if labelled {
			pprof.SetGoroutineLabels(context.Background())
		}
		p.workers[id].addBusy(began)
		p.report(&s)
	}()
	for ok {
		l.task(id, l.first+index)
		index, ok = p.take(&s)
	}
}

// take claims the next index for a worker.
func (p *Pool) take(s *shift) (index int, ok bool) {
	if s.victim == s.id {
		if index, ok = p.workers[s.id].deque.takeFront(); ok {
			s.taken++
			return index, true
		}
		s.victim = p.after(s.id)
	}
	for ; s.victim != s.id; s.victim = p.after(s.victim) {
		if index, ok = p.workers[s.victim].deque.takeBack(); ok {
			s.taken++
			s.stolen++
			return index, true
		}
	}
	return 0, false
}

func (p *Pool) after(id int) int {
	if id+1 == len(p.workers) {
		return 0
	}
	return id + 1
}

// discard empties the deques and returns how many indices they held.
func (p *Pool) discard() (count int) {
	for id := range p.workers {
		count += p.workers[id].deque.takeAll()
	}
	return count
}

// report counts a shift's indices as done, all at once to spare the shared counter.
func (p *Pool) report(s *shift) {
	if s.stolen > 0 {
		p.workers[s.id].steals.Add(uint64(s.stolen))
	}
	if p.unfinished.Add(-int64(s.taken)) == 0 {
		p.workers[0].parker.unpark()
	}
}

// startTiming returns the time, or the zero Instant if timing is off.
func (p *Pool) startTiming() clock.Instant {
	if !p.timing.Load() {
		return clock.Instant{}
	}
	return clock.Now()
}

func (w *worker) addBusy(began clock.Instant) {
	if began != (clock.Instant{}) {
		w.busy.Add(int64(clock.Since(began)))
	}
}
