package view

import (
	"context"
	"runtime/pprof"
	"runtime/trace"
	"time"

	"github.com/archipelago-physics/archipelago/internal/base/clock"
)

// Stage times a stage that runs on the owner's goroutine, between steps.
type Stage struct {
	Name string
	sum  time.Duration
	// open is set during a span.
	open bool
	// labels is nil unless the stage is named to the profiler and the tracer.
	labels context.Context
}

func newStage(name string, profile bool) Stage {
	s := Stage{Name: name}
	if profile {
		s.labels = pprof.WithLabels(context.Background(), pprof.Labels("stage", name))
	}
	return s
}

// Take returns the time spent since the last call.
func (s *Stage) Take() time.Duration {
	sum := s.sum
	s.sum = 0
	return sum
}

// Span is one stretch of a stage's work.
type Span struct {
	stage  *Stage
	start  clock.Instant
	region *trace.Region
}

// Begin starts a span.
func (s *Stage) Begin() Span {
	s.open = true
	span := Span{stage: s, start: clock.Now()}
	if s.labels != nil {
		pprof.SetGoroutineLabels(s.labels)
		span.region = trace.StartRegion(s.labels, s.Name)
	}
	return span
}

// End adds the span to its stage.
func (s Span) End() {
	s.stage.open = false
	s.stage.sum += clock.Since(s.start)
	if s.region != nil {
		s.region.End()
		pprof.SetGoroutineLabels(context.Background())
	}
}
