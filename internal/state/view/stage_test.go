package view

import (
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

func TestStagesAreLabelledOnlyUnderProfile(t *testing.T) {
	labelled := func(name string) bool {
		var goroutines strings.Builder
		if err := pprof.Lookup("goroutine").WriteTo(&goroutines, 1); err != nil {
			t.Fatal(err)
		}
		return strings.Contains(goroutines.String(), `"stage":"`+name+`"`)
	}
	for _, profile := range []bool{false, true} {
		v := New(&sim.Statics{}, nil, profile)
		for name, stage := range map[string]*Stage{"scan": &v.Scanning, "publish": &v.Publishing} {
			span := stage.Begin()
			during := labelled(name)
			span.End()
			if after := labelled(name); during != profile || after {
				t.Errorf("with Profile %v, %s is labelled during its work: %v, and after: %v", profile, name, during, after)
			}
		}
	}
}
