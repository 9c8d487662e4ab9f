package archipelago

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/mirror"
)

// checkRoomForTypes refuses a world in which arche would panic on our components or resources.
func checkRoomForTypes(w *ecs.World) error {
	err := checkRoomForComponents(w,
		reflect.TypeFor[components.Transform](), reflect.TypeFor[components.Velocity](), reflect.TypeFor[components.RigidBody](),
		reflect.TypeFor[components.Collider](), reflect.TypeFor[components.Joint](), reflect.TypeFor[components.Character]())
	if err != nil {
		return err
	}
	var held []reflect.Type
	for _, id := range ecs.ResourceIDs(w) {
		t, _ := ecs.ResourceType(w, id)
		held = append(held, t)
	}
	return checkRoom("resource", held, ecs.MaskTotalBits, reflect.TypeFor[attached](), reflect.TypeFor[Physics]())
}

func checkRoomForComponents(w *ecs.World, ours ...reflect.Type) error {
	var held []reflect.Type
	for _, id := range ecs.ComponentIDs(w) {
		info, _ := ecs.ComponentInfo(w, id)
		held = append(held, info.Type)
	}
	return checkRoom("component", held, mirror.MaxComponents, ours...)
}

// checkRoom minds only the places of our types: the game may have added more of its own after them.
func checkRoom(what string, held []reflect.Type, most int, ours ...reflect.Type) error {
	needed := slices.DeleteFunc(ours, func(t reflect.Type) bool { return slices.Contains(held[:min(len(held), most)], t) })
	if len(needed) > 0 && len(held)+len(needed) > most {
		return fmt.Errorf("archipelago: the world has %d %s types and physics needs %d more, but arche holds %d", len(held), what, len(needed), most)
	}
	return nil
}
