package showcase

import (
	"slices"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/benchmarks"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/tool/scene"
)

func TestScenesPlayAndStayTogether(t *testing.T) {
	for _, s := range Scenes() {
		t.Run(s.Name, func(t *testing.T) {
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			if len(s.About) < 20 || slices.ContainsFunc(benchmarks.Scenes(), func(b benchmarks.Scene) bool { return b.Name == s.Name }) {
				t.Errorf("%+v has no description, or a built-in scene's name", s)
			}
			text, _ := Text(s.Name)
			file, err := scene.Parse(s.Name, text)
			must(err)
			world := ecs.NewWorld()
			file.Config.Workers = 1
			p, err := archipelago.New(&world, file.Config)
			must(err)
			defer func() { must(p.Close()) }()
			run, err := file.Start(p)
			must(err)
			for step := range 300 {
				must(run.BeforeStep(step))
				must(p.Step())
			}
			transform := ecs.ComponentID[components.Transform](&world)
			for query := world.Query(ecs.All(transform)); query.Next(); {
				if at := (*components.Transform)(query.Get(transform)).Position; at.Y < -0.2 || at.Length() > 20 {
					t.Errorf("%s has strayed to %v", run.Describe(query.Entity()), at)
				}
			}
		})
	}
}
