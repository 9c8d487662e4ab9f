package main

import (
	"fmt"
	"io"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
)

// profiles are the writers of Go's profiles. Any may be nil.
type profiles struct{ cpu, memory, trace io.Writer }

func (p profiles) any() bool { return p != profiles{} }

// prepare comes before the world is built. It records every allocation, because sampling would
// miss the few that a step makes.
func (p profiles) prepare() {
	if p.memory != nil {
		runtime.MemProfileRate = 1
	}
}

// during profiles the work.
func (p profiles) during(work func() error) error {
	if err := p.timeDuring(work); err != nil || p.memory == nil {
		return err
	}
	runtime.GC() // the profile is as of the latest collection
	return pprof.Lookup("allocs").WriteTo(p.memory, 0)
}

func (p profiles) timeDuring(work func() error) error {
	if p.cpu != nil {
		if err := pprof.StartCPUProfile(p.cpu); err != nil {
			return fmt.Errorf("-cpuprofile: %w", err)
		}
		defer pprof.StopCPUProfile()
	}
	if p.trace != nil {
		if err := trace.Start(p.trace); err != nil {
			return fmt.Errorf("-trace: %w", err)
		}
		defer trace.Stop()
	}
	return work()
}
