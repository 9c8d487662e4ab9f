package benchmarks

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"
)

// BenchmarkStep times the steps of each scene but the first, and starts the scene again when it
// ends. A scene changes as it runs, so compare runs of one length, such as -benchtime=500x.
func BenchmarkStep(b *testing.B) {
	for _, s := range Scenes() {
		for _, workers := range slices.Compact([]int{1, 2, max(2, runtime.NumCPU())}) {
			b.Run(fmt.Sprintf("%s/workers=%d", s.Name, workers), func(b *testing.B) {
				b.ReportAllocs()
				r := s.on(workers).warm(b, 0, 1)
				for b.Loop() {
					if r.steps == s.Steps {
						b.StopTimer()
						r.close()
						r = s.on(workers).warm(b, 0, 1)
						b.StartTimer()
					}
					r.step(1)
				}
			})
		}
	}
}

// warm starts a scene and runs some steps.
func (s Scene) warm(b *testing.B, bodies, steps int) *run {
	r := s.start(b, bodies)
	r.step(steps)
	runtime.GC()
	return r
}

// burst is the number of steps that a run takes in its turn. The first finds the caches cold.
const burst = 10

func (r *run) burst() time.Duration { return r.step(burst) / burst }

// reportRatio alternates two measurements, so that a change in the machine's speed hits both alike.
// It reports the medians of both, and of the first over the second.
func reportRatio(b *testing.B, overName string, over func() time.Duration, underName string, under func() time.Duration) {
	var overs, unders, ratios []float64
	for b.Loop() {
		x, y := milliseconds(over()), milliseconds(under())
		overs, unders, ratios = append(overs, x), append(unders, y), append(ratios, x/y)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(overs), overName+"-ms")
	b.ReportMetric(median(unders), underName+"-ms")
	b.ReportMetric(median(ratios), overName+"/"+underName)
}

func milliseconds(d time.Duration) float64 { return 1000 * d.Seconds() }

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
