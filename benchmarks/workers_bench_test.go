package benchmarks

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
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

// BenchmarkSerialShare fits Amdahl's law, t(n) = t(1)·(s + (1−s)/n), to each stage's time on one
// worker and on two. The speed-ups for 8 and 16 cores are projections from that, not measurements.
func BenchmarkSerialShare(b *testing.B) {
	eachLargeScene(b, func(b *testing.B, one, two *run) {
		stages := one.Stats().Stages
		times := [2][][]float64{make([][]float64, len(stages)), make([][]float64, len(stages))}
		for b.Loop() {
			for i, r := range []*run{one, two} {
				sums := make([]float64, len(stages))
				for range burst {
					r.step(1)
					for stage, s := range r.Stats().Stages {
						sums[stage] += milliseconds(s.Time)
					}
				}
				for stage, sum := range sums {
					times[i][stage] = append(times[i][stage], sum)
				}
			}
		}

		var total, serial float64
		for stage, s := range stages {
			t1, t2 := median(times[0][stage]), median(times[1][stage])
			if t1 > 0 {
				share := max(0, min(2*t2/t1-1, 1))
				total, serial = total+t1, serial+share*t1
				b.ReportMetric(share, "serial:"+strings.ReplaceAll(s.Name, " ", "-"))
			}
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(serial/total, "serial")
		for _, cores := range []float64{8, 16} {
			b.ReportMetric(total/(serial+(total-serial)/cores), fmt.Sprint("projected-speedup-", cores))
		}
	})
}
