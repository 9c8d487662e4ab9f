package mirror

import (
	"fmt"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/internal/mirror/scan"
)

// Tag returns the tag by which the engine, and its files, know an entity.
func Tag(e ecs.Entity) uint64 { return scan.Tag(e) }

// Name is an entity as errors name it.
func Name(e ecs.Entity) string { return fmt.Sprintf("entity %d.%d", e.ID(), e.Generation()) }

// numbers is the layout of an ecs.Entity, which arche has no way to make but from JSON.
type numbers struct{ id, generation uint32 }

// Entity undoes Tag.
func Entity(tag uint64) ecs.Entity {
	n := numbers{uint32(tag), uint32(tag >> 32)}
	return *(*ecs.Entity)(unsafe.Pointer(&n))
}

// Alive is World.Alive for any entity, even one from before a reset or from another world.
func (m *Mirror) Alive(e ecs.Entity) (alive bool) {
	if e.IsZero() {
		return false
	}
	// arche indexes its pool unchecked, and compares only generations: a free number has the
	// generation of its next use. Asking for the mask panics on both.
	defer func() { _ = recover() }()
	if m.World.Alive(e) {
		m.World.HasUnchecked(e, ecs.ID{})
		alive = true
	}
	return alive
}

// Get returns a live entity's component, or nil.
func Get[T any](w *ecs.World, e ecs.Entity, id ecs.ID) *T { return (*T)(w.GetUnchecked(e, id)) }
