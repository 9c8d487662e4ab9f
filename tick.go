package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/engine"
)

// Tick is what [Config.Hook] may use, and only until it returns. Its commands apply to the step
// that is about to run. Its queries and readings show the simulation as the last step left it,
// whatever the game's goroutine is doing; they name bodies by ID alone.
type Tick struct {
	*Commands
	Queries
	tick *engine.Tick
}

// adaptHook returns the engine's hook that calls the game's.
func adaptHook(hook func(*Tick)) func(*engine.Tick) {
	if hook == nil {
		return nil
	}
	ours, scratch := &Tick{}, &scratch{}
	return func(t *engine.Tick) {
		if ours.tick != t {
			*ours = Tick{(*Commands)(t.Commands), Queries{&t.Queries, scratch}, t}
		}
		hook(ours)
	}
}

// Steps counts the steps before the one that is about to run.
func (t *Tick) Steps() uint64 { return t.tick.Steps() }

// Body returns a body's components. It reports false for one that is gone or has had no step yet.
func (t *Tick) Body(id BodyID) (Body, bool) { return t.tick.Body(id) }

// AppendTouches appends what a body touched in the last step, oldest body first.
func (t *Tick) AppendTouches(dst []Touch, id BodyID) []Touch {
	dst, _ = convert(&t.scratch.touches, dst,
		func(list []engine.Touch) ([]engine.Touch, error) { return t.tick.AppendTouches(list, id), nil },
		func(touch engine.Touch) Touch { return Touch{OtherBody: touch.Other, Contact: touch.Contact} })
	return dst
}

// Ground returns what a character stood on after the last step. It finds nothing under another body.
func (t *Tick) Ground(id BodyID) Ground { return groundOf(t.tick.Ground(id), ecs.Entity{}) }
