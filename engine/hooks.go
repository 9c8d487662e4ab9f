package engine

import (
	"errors"
	"fmt"
	"slices"
)

// HookID names a hook that was added to a world. The zero HookID names none.
type HookID uint64

type hook struct {
	id   HookID
	call func(*Tick)
}

// hooks are a world's, in the order in which they run. The list is replaced and never written, so
// each step keeps the one that it was begun with.
type hooks struct {
	list []hook
	last HookID
}

// AddHook has a function called as [Config.Hook] is, after that and the hooks that were added
// earlier, from the next step that an update begins. Hooks are the game's: no restore or load changes them.
func (w *World) AddHook(call func(*Tick)) (HookID, error) {
	if err := w.view.Gate.Enter(); err != nil {
		return 0, err
	}
	if call == nil {
		return 0, refusal(errors.New("the hook is nil"))
	}
	h := &w.hooks
	h.last++
	h.list = append(h.list, hook{h.last, call}) // beyond the end of any list that a step has
	return h.last, nil
}

// RemoveHook undoes AddHook. The steps that are under way on the physics thread still call the hook;
// [World.Wait] waits for those.
func (w *World) RemoveHook(id HookID) error {
	if err := w.view.Gate.Enter(); err != nil {
		return err
	}
	h := &w.hooks
	i := slices.IndexFunc(h.list, func(h hook) bool { return h.id == id })
	if i < 0 || id == 0 {
		return refusal(fmt.Errorf("there is no hook %d", id))
	}
	h.list = slices.Concat(h.list[:i], h.list[i+1:])
	return nil
}
