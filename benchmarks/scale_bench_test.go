package benchmarks

import (
	"runtime"
	"testing"
	"time"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/clock"
)

// settled is the number of steps after which a pile has landed.
const settled = 120

// BenchmarkGameShare compares the time that a threaded game spends in Update with an inline step.
func BenchmarkGameShare(b *testing.B) {
	s := named("pile").on(1)
	inline := s.warm(b, 0, settled)
	s.Config.Threaded = true
	threaded := s.warm(b, 0, settled)
	frame := 2 * inline.burst()
	reportRatio(b, "game", func() (spent time.Duration) {
		// Each Update but the first takes in one step and starts the next.
		for i := range burst + 1 {
			start := clock.Now()
			threaded.must(threaded.Update(threaded.StepTime()))
			if i > 0 {
				spent += clock.Since(start)
			}
			time.Sleep(frame)
		}
		threaded.must(threaded.Wait())
		return spent / burst
	}, "step", inline.burst)
}

// BenchmarkSleepers compares a step of sleepers, with the scan, to one in which its boxes are awake.
func BenchmarkSleepers(b *testing.B) {
	r := named("sleepers").on(1).warm(b, 0, 1)
	reportRatio(b, "asleep", r.burst, "awake", func() time.Duration {
		r.wakeAll()
		r.step(2)
		defer r.doze()
		return r.burst()
	})
}

// BenchmarkWaking compares the step in which 5,000 bodies wake with those that follow: as one
// island, as many islands at once, and as many islands one by one.
func BenchmarkWaking(b *testing.B) {
	for _, c := range []struct {
		name, scene string
		wake        func(*run)
	}{{"pyramid", "large_pyramid", (*run).wakeAll}, {"stacks", "sleepers", (*run).wakeAll}, {"each-stack", "sleepers", (*run).wakeEach}} {
		b.Run(c.name, func(b *testing.B) {
			s := named(c.scene).on(1)
			s.Config.NoSleep, s.Config.Gravity = false, geom.Vec3{}
			r := s.start(b, 5000)
			reportRatio(b, "waking", func() time.Duration {
				r.doze()
				c.wake(r)
				return r.step(1)
			}, "normal", r.burst)
		})
	}
}

// BenchmarkStaticTiles compares whole runs of large_world with a million tiles and with a tenth of that.
func BenchmarkStaticTiles(b *testing.B) {
	s := named("large_world").on(1)
	with := func(tiles int) func() time.Duration {
		return func() time.Duration {
			r := s.warm(b, tiles, 1)
			defer r.close()
			runtime.GC() // of what loading left behind
			return r.step(s.Steps-1) / time.Duration(s.Steps-1)
		}
	}
	reportRatio(b, "1M", with(1_000_000), "100k", with(100_000))
}

// BenchmarkTimeABody compares the time of 10,000 awake bodies in a scene of 100,000 and in one of 10,000.
func BenchmarkTimeABody(b *testing.B) {
	for _, name := range []string{"pile", "many_pyramids"} {
		b.Run(name, func(b *testing.B) {
			large, small := named(name).on(1).warm(b, 100_000, settled), named(name).on(1).warm(b, 10_000, settled)
			reportRatio(b, "100k", func() time.Duration { return large.burst() / 10 }, "10k", small.burst)
		})
	}
}

// BenchmarkChains compares a step of chains, as they swing through the bottom, with one of a pile
// that has landed, and with one of a tenth of the chains.
func BenchmarkChains(b *testing.B) {
	const swinging = 100
	s := named("chains").on(1)
	b.Run("pile", func(b *testing.B) {
		reportRatio(b, "chains", s.warm(b, 0, swinging).burst, "pile", named("pile").on(1).warm(b, 0, settled).burst)
	})
	b.Run("tenth", func(b *testing.B) {
		reportRatio(b, "all", s.warm(b, 0, swinging).burst, "tenth", s.warm(b, s.Bodies/10, swinging).burst)
	})
}

// BenchmarkMemory reports the live heap of a running scene, the game's world included.
func BenchmarkMemory(b *testing.B) {
	heap := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc)
	}
	for _, name := range []string{"large_pyramid", "pile", "large_world"} {
		b.Run(name, func(b *testing.B) {
			s := named(name).on(1)
			for b.Loop() {
				before := heap()
				r := s.warm(b, 0, s.Steps)
				b.ReportMetric((heap()-before)/float64(s.Bodies), "B/body")
				r.close()
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
