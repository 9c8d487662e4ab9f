package view

import (
	"time"

	"github.com/archipelago-physics/archipelago/tasks"
)

// Loops sums up parallel loops. Their time is measured only while the pool's timing is on.
type Loops struct {
	Count uint64
	Time  time.Duration
}

// LoopsOf returns all that a pool has run.
func LoopsOf(pool *tasks.Pool) (l Loops) {
	l.Count, l.Time = pool.Loops()
	return l
}

// Since returns those that came after an earlier reading.
func (l Loops) Since(earlier Loops) Loops {
	return Loops{l.Count - earlier.Count, l.Time - earlier.Time}
}

// TakeLoops returns the owner's loops since the last call.
func (v *View) TakeLoops() (l Loops) {
	l, v.loops = v.loops, Loops{}
	return l
}

// ShareScan runs a loop of the search for written components.
func (v *View) ShareScan(n int, task func(worker, index int)) { v.share(&v.Scanning, n, task) }

// SharePublishing runs a loop of a table that is taking in a step.
func (v *View) SharePublishing(n int, task func(worker, index int)) { v.share(&v.Publishing, n, task) }

// share runs a loop of one of the owner's stages. It leaves the workers to a step that is under way.
func (v *View) share(s *Stage, n int, task func(worker, index int)) {
	if n <= 1 || v.Submitted != v.Taken {
		for index := range n {
			task(0, index)
		}
		return
	}
	before := LoopsOf(v.workers)
	if v.workers.ForLabelled(s.labels, n, task); s.open {
		v.loops.Count++
		v.loops.Time += LoopsOf(v.workers).Since(before).Time
	}
}
