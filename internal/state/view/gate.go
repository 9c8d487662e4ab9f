package view

import (
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
)

var (
	// ErrClosed refuses every call to a closed world.
	ErrClosed = errors.New("archipelago: the physics is closed")

	errInHook = errors.New("archipelago: a hook may not make this call: it must use only its Tick")
)

// Gate refuses the calls that come at the wrong time.
type Gate struct {
	Closed atomic.Bool
	// Hooking is set while the game's hook runs.
	Hooking atomic.Bool
	// thread is a return address at the foot of the physics thread's stack, or zero without one.
	thread atomic.Uintptr
}

// MarkThread is called by a function that the physics thread calls for every step. Go does not
// name goroutines, so a hook's calls are told from the owner's by that function's place in the stack.
func (g *Gate) MarkThread() {
	if g.thread.Load() == 0 {
		var pc [1]uintptr
		runtime.Callers(3, pc[:])
		g.thread.Store(pc[0])
	}
}

// Enter begins each of the owner's calls. From the physics thread one would race, or wait for itself.
func (g *Gate) Enter() error {
	switch {
	case g.Hooking.Load() && g.onThread():
		return errInHook
	case g.Closed.Load():
		return ErrClosed
	}
	return nil
}

// EnterBetweenSteps is Enter for a call that cannot work in the middle of a step, even inline.
func (g *Gate) EnterBetweenSteps() error {
	if g.Hooking.Load() && g.thread.Load() == 0 {
		return errInHook
	}
	return g.Enter()
}

func (g *Gate) onThread() bool {
	var pcs [64]uintptr
	mark := g.thread.Load()
	for skip, n := 0, len(pcs); mark != 0 && n == len(pcs); skip += n {
		if n = runtime.Callers(skip, pcs[:]); slices.Contains(pcs[:n], mark) {
			return true
		}
	}
	return false
}
