package rig

import (
	"reflect"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Private follows unexported fields from a pointer to a struct, and returns the address of the last.
func Private[T any](from any, fields ...string) *T {
	value := reflect.ValueOf(from)
	for _, name := range fields {
		value = reflect.Indirect(value).FieldByName(name)
	}
	return reflect.NewAt(value.Type(), value.Addr().UnsafePointer()).Interface().(*T)
}

// StateOf returns a world's simulation.
func StateOf(p *archipelago.Physics) *sim.State {
	return *Private[*sim.State](p, "engine", "runner", "state")
}

// ViewOf returns the game's side of it.
func ViewOf(p *archipelago.Physics) *view.View { return *Private[*view.View](p, "view") }
