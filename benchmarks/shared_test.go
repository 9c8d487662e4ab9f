package benchmarks

import (
	"slices"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

// Small scenes never reach the lengths at which pairs, packing, events and snapshots are shared out.
func TestManyWorkersShareALargeWorldAndItsRollback(t *testing.T) {
	run := func(workers int, rollBack bool) (hash uint64, events []archipelago.Event) {
		world, s := ecs.NewWorld(), named("pile").on(workers)
		s.Config.Profile = true
		p := rig.Sure(archipelago.New(&world, s.Config))
		defer func() { _ = p.Close() }()
		rig.Sure(s.Build(&world, p, 2200))
		var snapshot archipelago.Snapshot
		for step := range 100 {
			if rollBack && step%20 == 19 {
				rig.Sure(0, p.Snapshot(&snapshot))
				for range 3 {
					rig.Sure(0, p.Step())
				}
				rig.Sure(p.Restore(&snapshot))
			}
			rig.Sure(0, p.Step())
			events = append(events, p.Events()...)
		}
		stats := p.Stats()
		var total int64
		for _, stage := range stats.Stages {
			total += int64(stage.Time)
		}
		if stats.Pairs < 4096 || stats.LargestIsland < 640 || stats.Meetings < 20 || stats.Serial <= 0 || int64(stats.Serial) >= total {
			t.Errorf("want a large island, many meetings, and part of the time outside them: %+v", stats)
		}
		return rig.Sure(p.Hash()), events
	}
	wantHash, wantEvents := run(1, false)
	if hash, events := run(8, true); hash != wantHash || !slices.Equal(events, wantEvents) {
		t.Errorf("8 workers give the hash %x and %d events, and one gives %x and %d", hash, len(events), wantHash, len(wantEvents))
	}
}
