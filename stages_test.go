package archipelago

import (
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"
)

func TestGameStagesAreLabelledOnlyUnderProfile(t *testing.T) {
	labelled := func(name string) bool {
		var goroutines strings.Builder
		if err := pprof.Lookup("goroutine").WriteTo(&goroutines, 1); err != nil {
			t.Fatal(err)
		}
		return strings.Contains(goroutines.String(), `"stage":"`+name+`"`)
	}
	for _, profile := range []bool{false, true} {
		p := barePhysics(t, Config{Profile: profile})
		for name, stage := range map[string]*gameStage{"scan": &p.scanning, "publish": &p.publishing} {
			span := stage.begin()
			during := labelled(name)
			span.end()
			if after := labelled(name); during != profile || after {
				t.Errorf("with Profile %v, %s is labelled during its work: %v, and after: %v", profile, name, during, after)
			}
		}
	}
}

func barePhysics(t *testing.T, config Config) *Physics {
	world := ecs.NewWorld()
	config.Workers = 1
	p, err := New(&world, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p
}
