package benchmarks

import (
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago"
)

func TestTreesPassOnlyWhileTheyLieStillOnTheGround(t *testing.T) {
	r := trees("trees", 1, 2).on(1).start(t, 0)
	fails := func(want string) {
		t.Helper()
		if measured, err := r.script.Check(); err == nil || !strings.Contains(measured, want) {
			t.Errorf("after %d steps the check says %q and %v, want it to fail with %q", r.steps, measured, err, want)
		}
	}
	r.step(1)
	fails("2 trees not lying")
	r.step(r.script.CheckAt - 1)
	if measured, err := r.script.Check(); err != nil {
		t.Errorf("%s: %v", measured, err)
	}
	r.each(movable, func(hit archipelago.QueryHit) { r.must(r.SetLinearVelocity(hit.Entity, box3dGravity())) })
	fails("0 trees not lying, 0 through the ground, mean speed 10.")
	r.wreck(movable)
	fails("2 through the ground")
}

func TestCharactersPassOnlyAboveTheMesh(t *testing.T) {
	r := characters().on(1).start(t, 0)
	r.step(60)
	if measured, err := r.script.Check(); err != nil {
		t.Errorf("%s: %v", measured, err)
	}
	r.wreck(archipelago.Filter{SkipStatic: true, SkipDynamic: true})
	if measured, err := r.script.Check(); err == nil {
		t.Errorf("the scene passes with its characters under the mesh: %s", measured)
	}
}
