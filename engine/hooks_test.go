package engine_test

import (
	"errors"
	"testing"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

func TestHooksRunInOrderFromTheNextUpdate(t *testing.T) {
	var log string
	writes := func(word string) func(*ap.Tick) { return func(*ap.Tick) { log += word } }
	rig.InlineAndThreaded(t, ap.Config{Hook: writes(" c")}, func(a *rig.Arena) {
		log = ""
		// Nothing waits between these, so a thread may still be on the earlier steps.
		frame := func() { a.OK(a.Update(a.StepTime())) }
		frame()
		first := rig.Sure(a.AddHook(writes("1")))
		frame()
		rig.Sure(a.AddHook(writes("2")))
		frame()
		a.OK(a.RemoveHook(first))
		rig.Sure(a.AddHook(writes("3")))
		frame()
		a.OK(a.Wait())
		a.Same("the calls", log, " c c1 c12 c23")

		a.Refused(a.RemoveHook(first), "no hook")
		a.Refused(a.RemoveHook(0), "no hook")
		_, err := a.AddHook(nil)
		a.Refused(err, "nil")
		a.OK(a.Close())
		_, err = a.AddHook(writes("4"))
		a.Same("ErrClosed", errors.Is(err, ap.ErrClosed), true)
	})
}

func TestAddedHookPushesUntilItIsRemoved(t *testing.T) {
	rig.InlineAndThreaded(t, ap.Config{NoGravity: true}, func(a *rig.Arena) {
		crate := a.Crate(0, 0, 0)
		id := rig.Sure(a.ID(crate))
		thrust := rig.Sure(a.AddHook(func(t *ap.Tick) { _ = t.AddForce(id, geom.V(1000, 0, 0)) }))
		a.Run(60)
		a.OK(a.RemoveHook(thrust))
		a.Run(30)
		a.Near("speed", a.Velocity(crate).Linear.X, 1, 1e-4)
		rig.Sure(a.AddHook(func(t *ap.Tick) { _ = t.Wake(id) }))
		a.WantNoAllocation(func() {})
	})
}

func TestInlineHookMayRemoveItself(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	var once ap.HookID
	var calls [2]int
	once = rig.Sure(a.AddHook(func(*ap.Tick) { calls[0]++; a.OK(a.RemoveHook(once)) }))
	rig.Sure(a.AddHook(func(*ap.Tick) { calls[1]++ }))
	a.Run(3)
	a.Same("the calls", calls, [2]int{1, 3})
}
