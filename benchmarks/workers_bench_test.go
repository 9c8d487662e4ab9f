package benchmarks

import (
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"
	"time"
)

// busyVariable makes the test program spin until its standard input closes.
const busyVariable = "ARCHIPELAGO_BUSY"

func TestMain(m *testing.M) {
	if os.Getenv(busyVariable) == "" {
		os.Exit(m.Run())
	}
	go func() {
		var turns atomic.Uint64
		for {
			turns.Add(1)
		}
	}()
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// eachLargeScene gives a benchmark two runs of each scene in the same state, on one worker and on two.
func eachLargeScene(b *testing.B, bench func(b *testing.B, one, two *run)) {
	for _, name := range []string{"pile", "large_pyramid", "many_pyramids", "joint_grid", "washer", "convex_pile", "wide_pyramid"} {
		b.Run(name, func(b *testing.B) {
			s := named(name)
			bench(b, s.on(1).warm(b, 0, s.Steps/3), s.on(2).warm(b, 0, s.Steps/3))
		})
	}
}

func BenchmarkTwoWorkers(b *testing.B) {
	eachLargeScene(b, func(b *testing.B, one, two *run) { reportRatio(b, "one", one.burst, "two", two.burst) })
}

// BenchmarkBusyNeighbour is meant for two cores, one of which another process keeps busy.
func BenchmarkBusyNeighbour(b *testing.B) {
	eachLargeScene(b, func(b *testing.B, one, two *run) {
		program, err := os.Executable()
		one.must(err)
		busy := exec.Command(program)
		busy.Env = append(os.Environ(), busyVariable+"=1")
		leash, err := busy.StdinPipe()
		one.must(err)
		one.must(busy.Start())
		defer func() {
			one.must(leash.Close())
			one.must(busy.Wait())
		}()
		reportRatio(b, "two", two.burst, "one", one.burst)
	})
}

// BenchmarkSerialShare runs whole scenes on one worker, and reports the share of their time that is
// spent outside parallel loops, and how many of those a step has.
func BenchmarkSerialShare(b *testing.B) {
	for _, name := range []string{"pile", "large_pyramid", "many_pyramids", "wide_pyramid", "washer", "junkyard", "joint_grid"} {
		b.Run(name, func(b *testing.B) {
			s := named(name).on(1)
			s.Config.Profile = true
			var total, serial time.Duration
			var meetings, steps int
			for b.Loop() {
				r := s.warm(b, 0, 1)
				for range s.Steps - 1 {
					total += r.step(1)
					serial, meetings, steps = serial+r.Stats().Serial, meetings+r.Stats().Meetings, steps+1
				}
				r.close()
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(100*serial.Seconds()/total.Seconds(), "%serial")
			b.ReportMetric(float64(meetings)/float64(steps), "meetings/step")
		})
	}
}
