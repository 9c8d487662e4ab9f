//go:build unix

package benchmarks

import (
	"runtime/debug"
	"syscall"
	"testing"
	"time"
)

// BenchmarkIdleWorld reports the share of one core that a threaded world takes while it is not
// stepped, from the moment that its last step ends.
func BenchmarkIdleWorld(b *testing.B) {
	const pause = 500 * time.Millisecond
	s := named("pile").on(2)
	s.Config.Threaded = true
	r := s.warm(b, 0, settled)
	debug.FreeOSMemory() // or the runtime would do it during a pause
	used := func() time.Duration {
		var usage syscall.Rusage
		r.must(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	var shares []float64
	for b.Loop() {
		r.step(1)
		time.Sleep(time.Millisecond) // the kernel books a running thread's time late, so let the workers park
		before := used()
		time.Sleep(pause)
		shares = append(shares, 100*(used()-before).Seconds()/pause.Seconds())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(shares), "%core")
}
