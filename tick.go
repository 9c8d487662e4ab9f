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

// HookID names a hook that was added with [Physics.AddHook]. The zero HookID names none.
type HookID = engine.HookID

// AddHook has a function called as [Config.Hook] is, after that and the hooks that were added
// earlier, from the next step that an update begins. Hooks are the game's: no restore or load changes them.
func (p *Physics) AddHook(hook func(*Tick)) (HookID, error) { return p.engine.AddHook(adaptHook(hook)) }

// RemoveHook undoes AddHook. The steps that are under way on the physics thread still call the hook;
// [Physics.Wait] waits for those.
func (p *Physics) RemoveHook(id HookID) error { return p.engine.RemoveHook(id) }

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

// AppendSensed appends the bodies that were in a sensor after the last step, oldest first.
func (t *Tick) AppendSensed(dst []BodyID, sensor BodyID) []BodyID {
	return t.tick.AppendSensed(dst, sensor)
}

// Crush returns what was crushing a character after the last step. It finds nothing for another body.
func (t *Tick) Crush(id BodyID) Crush { return crushOf(t.tick.Crush(id), ecs.Entity{}) }

// Ground returns what a character stood on after the last step. It finds nothing under another body.
func (t *Tick) Ground(id BodyID) Ground { return groundOf(t.tick.Ground(id), ecs.Entity{}) }
