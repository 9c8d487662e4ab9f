package pair_test

import (
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/benchmarks"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

// A write to a pair that is not noted would be missing from the next image, and outlast a restore.
func TestEveryChangeToAPairIsNoted(t *testing.T) {
	for _, scene := range benchmarks.Scenes() {
		if scene.Bodies == 0 && scene.Name != "trees100" && scene.Name != "characters" {
			continue
		}
		t.Run(scene.Name, func(t *testing.T) {
			world, bodies := ecs.NewWorld(), min(scene.Bodies, 60)
			scene.Config.Workers = 1
			p := rig.Sure(ap.New(&world, scene.Config))
			defer func() { _ = p.Close() }()
			script, state := rig.Sure(scene.Build(&world, p, bodies)), rig.StateOf(p)
			var image pair.Image
			for step := range 90 {
				if script.BeforeStep != nil && scene.Name != "queries" {
					rig.Sure(0, script.BeforeStep(step))
				}
				rig.Sure(0, p.Step())
				wantWhole(t, &image, state)
			}
		})
	}
}

func TestImagesStayWholeAcrossRestores(t *testing.T) {
	m := rig.NewMatch(t, 1, ap.Config{Workers: 1})
	state := rig.StateOf(m.Physics)
	var images [3]pair.Image
	var moment rig.Checkpoint
	for step := range 400 {
		switch m.Advance(); step % 40 {
		case 5:
			m.Checkpoint(&moment)
		case 15, 30:
			m.Rewind(&moment)
		}
		if step == 200 {
			state.Pairs.AgeClock(4)
		}
		wantWhole(t, &images[step%len(images)], state)
	}
}

func wantWhole(t *testing.T, image *pair.Image, state *sim.State) {
	t.Helper()
	state.Pairs.Capture(image, state.Pool)
	if id := image.Differs(&state.Pairs.Store); id >= 0 {
		t.Fatalf("step %d changed pair %d without a note: %+v", state.Steps, id, state.Pairs.All[id])
	}
}
