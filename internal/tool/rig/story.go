package rig

import (
	"bytes"
	"context"
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/simd"
)

// Story is a game whose calls follow from the step alone.
type Story struct {
	// Build makes the world, and returns the bodies that Act and Read are given.
	Build func(a *Arena) []ap.BodyID
	Act   func(a *Arena, bodies []ap.BodyID, step int)
	// Read returns something comparable of what the game sees.
	Read  func(a *Arena, bodies []ap.BodyID) any
	Steps int
}

// Check wants the story to end in the same bits on a thread with other kernels, in a replay, and
// from a snapshot and a save that were taken at a step while its commands waited.
func (s Story) Check(t *testing.T, at int) {
	t.Helper()
	a := NewArena(t, ap.Config{})
	bodies := s.Build(a)
	play := func(a *Arena, from, to int) uint64 {
		for step := from; step < to; step++ {
			a.Run(1)
			s.Act(a, bodies, step+1)
		}
		return Sure(a.Hash())
	}
	var recording, save bytes.Buffer
	var snapshot ap.Snapshot
	a.OK(a.Record(&recording))
	play(a, 0, at)
	a.OK(a.Snapshot(&snapshot))
	a.OK(a.Save(&save))
	then := s.Read(a, bodies)
	hash, end := play(a, at, s.Steps), s.Read(a, bodies)
	if then == end {
		t.Error("the story reads the same at its end, so a restore that did nothing would pass")
	}

	Sure(a.Restore(&snapshot))
	loaded, threaded := NewArena(t, ap.Config{}), NewArena(t, ap.Config{Threaded: true, Workers: 2, Backend: simd.Portable})
	Sure(loaded.Load(&save))
	s.Build(threaded)
	play(threaded, 0, at)
	for name, twin := range map[string]*Arena{"restored": a, "loaded": loaded, "threaded": threaded} {
		a.Same("what the "+name+" game sees", s.Read(twin, bodies), then)
		a.Same("the "+name+" world's hash", play(twin, at, s.Steps), hash)
		a.Same("what the "+name+" game ends with", s.Read(twin, bodies), end)
	}

	a.OK(a.StopRecording())
	if report := Sure(ap.Replay(context.Background(), &recording, ap.Config{Workers: 1})); report.Difference != nil || report.Hash != hash {
		t.Errorf("the replay gives %+v, want the hash %x", report, hash)
	}
}

// Of returns the entity of a live body.
func (a *Arena) Of(id ap.BodyID) ecs.Entity {
	e, _ := a.Entity(id)
	return e
}

// WantNoAllocation wants a warm world to step without allocating, with a call before each step.
func (a *Arena) WantNoAllocation(before func()) {
	a.T.Helper()
	step := func() { before(); a.OK(a.Step()) }
	for range 20 {
		step()
	}
	a.Same("the allocations of a step", testing.AllocsPerRun(20, step), 0.0)
}
