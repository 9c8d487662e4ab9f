package main

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/benchmarks"
	"github.com/archipelago-physics/archipelago/internal/base/clock"
)

// match is a scene and the peer that has it too.
type match struct {
	scene benchmarks.Scene
	peer  *peer
}

func (m match) play(ctx context.Context, workers, rounds int) (*row, error) {
	r := &row{scene: m.scene.Name, peer: m.peer.name, workers: workers}
	for range rounds {
		if err := m.playOurs(ctx, r); err != nil {
			return nil, err
		}
		// Else the collector would work on our world during the peer's run.
		debug.FreeOSMemory()
		ms, err := m.peer.time(ctx, m.scene, workers)
		if err != nil {
			return nil, err
		}
		r.theirs = append(r.theirs, ms)
	}
	return r, nil
}

// playOurs adds our time to the row: that of all steps but the first, with their script. Every run
// has the same bits, so only the first goes on to the quality check.
func (m match) playOurs(ctx context.Context, r *row) (err error) {
	world, config := ecs.NewWorld(), m.scene.Config
	config.Workers = r.workers
	p, err := archipelago.New(&world, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	script, err := m.scene.Build(&world, p, m.scene.Bodies)
	if err != nil {
		return err
	}
	checkAt := 0
	if script.Check != nil && len(r.ours) == 0 {
		checkAt = script.CheckAt
	}

	var total time.Duration
	for step := range max(m.scene.Steps, checkAt) {
		start := clock.Now()
		if script.BeforeStep != nil {
			err = script.BeforeStep(step)
		}
		if err := cmp.Or(err, p.Step(), ctx.Err()); err != nil {
			return err
		}
		if step > 0 && step < m.scene.Steps {
			total += clock.Since(start)
		}
		if step+1 == checkAt {
			r.measured, r.failure = script.Check()
		}
	}
	r.ours = append(r.ours, 1000*total.Seconds()/float64(m.scene.Steps-1))
	return nil
}
