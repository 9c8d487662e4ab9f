package archipelago

import (
	"context"
	"runtime/pprof"
	"runtime/trace"
	"time"
)

// gameStage times the work of a stage that runs on the game's goroutine, between steps.
type gameStage struct {
	sum StageTime
	// labels is nil unless the stage is named to the profiler and the tracer.
	labels context.Context
}

func newGameStage(name string, profile bool) gameStage {
	s := gameStage{sum: StageTime{Name: name}}
	if profile {
		s.labels = pprof.WithLabels(context.Background(), pprof.Labels("stage", name))
	}
	return s
}

// take returns the time spent since the last call.
func (s *gameStage) take() StageTime {
	sum := s.sum
	s.sum.Time = 0
	return sum
}

// stageSpan is one stretch of a stage's work.
type stageSpan struct {
	stage  *gameStage
	start  time.Time
	region *trace.Region
}

func (s *gameStage) begin() stageSpan {
	span := stageSpan{stage: s, start: time.Now()}
	if s.labels != nil {
		pprof.SetGoroutineLabels(s.labels)
		span.region = trace.StartRegion(s.labels, s.sum.Name)
	}
	return span
}

func (s stageSpan) end() {
	s.stage.sum.Time += time.Since(s.start)
	if s.region != nil {
		s.region.End()
		pprof.SetGoroutineLabels(context.Background())
	}
}
