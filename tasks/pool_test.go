package tasks

import (
	"context"
	"math/rand/v2"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func newPool(t testing.TB, workers int) *Pool {
	p := NewPool(workers)
	t.Cleanup(p.Close)
	return p
}

// checkLoop runs a loop whose tasks share only plain memory, for the race detector to watch.
func checkLoop(t *testing.T, p *Pool, n int, also func(index int)) {
	t.Helper()
	runs, inUse := make([]int, max(n, 0)), make([]bool, p.Workers())
	p.For(n, func(worker, index int) {
		if inUse[worker] {
			t.Errorf("two tasks at once on worker %d", worker)
		}
		inUse[worker] = true
		runs[index]++
		if also != nil {
			also(index)
		}
		inUse[worker] = false
	})
	if i := slices.IndexFunc(runs, func(count int) bool { return count != 1 }); i >= 0 {
		t.Errorf("index %d of %d ran %d times", i, n, runs[i])
	}
}

// together runs one task on each worker, all at once.
func together(ctx context.Context, p *Pool, task func(worker int)) {
	var arrived sync.WaitGroup
	arrived.Add(p.Workers())
	p.ForLabelled(ctx, p.Workers(), func(worker, _ int) {
		arrived.Done()
		arrived.Wait()
		task(worker)
	})
}

func TestEveryIndexRunsOnce(t *testing.T) {
	for _, workers := range []int{0, 1, 2, 3, 7} {
		p, r := newPool(t, workers), rand.New(rand.NewPCG(uint64(workers), 0))
		for range 1000 {
			p.SetTiming(r.IntN(2) == 0)
			yielder := r.IntN(40)
			checkLoop(t, p, r.IntN(40)-1, func(index int) {
				if index == yielder {
					runtime.Gosched()
				}
			})
		}
	}
}

// The caller's first task lasts until all others are done, so the rest of its range must be stolen.
func TestUnevenTasksAreStolenFromTheBack(t *testing.T) {
	p := newPool(t, 2)
	var order []int
	begun, othersDone := make(chan struct{}), make(chan struct{})
	p.For(8, func(worker, index int) {
		if worker == 0 {
			close(begun)
			<-othersDone
			return
		}
		<-begun
		if order = append(order, index); len(order) == 7 {
			close(othersDone)
		}
	})
	if want := []int{4, 5, 6, 7, 3, 2, 1}; !slices.Equal(order, want) || p.Steals() != 3 {
		t.Errorf("worker 1 ran %v with %d steals, want %v with 3", order, p.Steals(), want)
	}
}

func TestNobodyWaitsForAnAbsentWorker(t *testing.T) {
	p := &Pool{workers: make([]worker, 4)}
	if checkLoop(t, p, 8, nil); p.Steals() != 6 {
		t.Errorf("%d steals, want 6", p.Steals())
	}
}

func TestFailureReachesTheCaller(t *testing.T) {
	p := newPool(t, 3)
	for _, failing := range [][]int{{0}, {1}, {2}, {1, 2}, {0, 1, 2}} {
		for _, value := range []any{"boom", nil} {
			var ended atomic.Int32
			outcome := make(chan any)
			go func() {
				defer func() { outcome <- recover() }()
				together(context.Background(), p, func(worker int) {
					defer ended.Add(1)
					switch {
					case !slices.Contains(failing, worker):
						time.Sleep(time.Millisecond)
					case value == nil:
						runtime.Goexit()
					default:
						panic(value)
					}
				})
				t.Error("the loop returned")
			}()
			if got := <-outcome; got != value || ended.Load() != 3 {
				t.Errorf("workers %v: got %v after %d tasks, want %v after 3", failing, got, ended.Load(), value)
			}
			together(context.Background(), p, func(int) {})
		}
	}
}

func TestPanicAmongManyTasks(t *testing.T) {
	for _, workers := range []int{1, 2, 7} {
		p := newPool(t, workers)
		for bad := range 200 {
			func() {
				defer func() {
					if got := recover(); got != bad {
						t.Errorf("recovered %v, want %d", got, bad)
					}
				}()
				p.For(200, func(_, index int) {
					if index == bad {
						panic(index)
					}
				})
			}()
			checkLoop(t, p, 20, nil)
		}
	}
}

func TestSharedNestedAndClosedMidway(t *testing.T) {
	p := newPool(t, 3)
	var callers sync.WaitGroup
	for caller := range 4 {
		callers.Go(func() {
			for round := range 200 {
				checkLoop(t, p, 9, func(int) { checkLoop(t, p, 3, nil) })
				if caller < 2 && round == 150 {
					p.Close()
				}
			}
		})
	}
	callers.Wait()
	p.For(50, func(worker, _ int) {
		if worker != 0 {
			t.Errorf("worker %d ran after Close", worker)
		}
	})
}

// In a bubble, Wait returns only when all goroutines are parked, time passes only then, and the
// test fails if one is left at the end.
func TestParkingAndBusyTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPool(t, 3)
		for _, timing := range []bool{false, true, true, false} {
			synctest.Wait()
			p.SetTiming(timing)
			together(context.Background(), p, func(worker int) { time.Sleep(time.Duration(worker+1) * time.Second) })
		}
		for worker, want := range []time.Duration{2 * time.Second, 4 * time.Second, 6 * time.Second, 0} {
			if got := p.Busy(worker); got != want {
				t.Errorf("Busy(%d) = %v, want %v", worker, got, want)
			}
		}
	})
}

func TestWorkersCarryLabelsOnlyWhileWorking(t *testing.T) {
	labelled := func() bool {
		var profile strings.Builder
		if err := pprof.Lookup("goroutine").WriteTo(&profile, 1); err != nil {
			t.Error(err)
		}
		return strings.Contains(profile.String(), `"stage":"solve"`)
	}
	p := newPool(t, 2)
	together(pprof.WithLabels(context.Background(), pprof.Labels("stage", "solve")), p, func(worker int) {
		if worker == 1 && !labelled() {
			t.Error("the worker has no label")
		}
	})
	if labelled() {
		t.Error("the label outlived the loop")
	}
}

func TestLoopsDoNotAllocate(t *testing.T) {
	ctx, task := pprof.WithLabels(context.Background(), pprof.Labels("a", "b")), func(int, int) { runtime.Gosched() }
	for _, workers := range []int{1, 2, 7} {
		p := newPool(t, workers)
		p.SetTiming(true)
		if allocs := testing.AllocsPerRun(100, func() { p.For(16, task); p.ForLabelled(ctx, 16, task) }); allocs != 0 {
			t.Errorf("%d workers: %v allocations", workers, allocs)
		}
	}
}
