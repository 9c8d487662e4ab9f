package engine

import (
	"errors"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/shape"
)

var errNoShape = errors.New("the shape is nil or empty: make one with package shape")

// AddShape returns the handle by which colliders use a shape; the same one each time, until
// [World.RemoveShape]. Any goroutine may call it.
func (w *World) AddShape(s *shape.Shape) (components.ShapeID, error) {
	switch {
	case w.view.Gate.Closed.Load():
		return 0, ErrClosed
	case !(*solid.Shape)(s).IsValid():
		return 0, refusal(errNoShape)
	}
	id, err := w.view.Catalog.AddShape((*solid.Shape)(s))
	return id, refusal(err)
}

// AddMaterial returns the handle by which colliders and triangles use a material; the same one
// for equal materials, until [World.RemoveMaterial]. Any goroutine may call it.
func (w *World) AddMaterial(m components.Material) (components.MaterialID, error) {
	if w.view.Gate.Closed.Load() {
		return 0, ErrClosed
	}
	id, err := w.view.Catalog.AddMaterial(m)
	return id, refusal(err)
}

// RemoveShape gives up a handle, however often its shape was added. No collider can take it from
// now on, and it never names another shape. The colliders that have it keep it, and the world lets
// go of the shape soon after the last of them. A snapshot keeps the shapes of its time.
func (w *World) RemoveShape(id components.ShapeID) error {
	if err := w.view.Gate.Enter(); err != nil {
		return err
	}
	return refusal(w.view.RemoveShape(id))
}

// RemoveMaterial is [World.RemoveShape] for a material. Triangles keep it too.
func (w *World) RemoveMaterial(id components.MaterialID) error {
	if err := w.view.Gate.Enter(); err != nil {
		return err
	}
	return refusal(w.view.RemoveMaterial(id))
}

// Shape returns the shape of a handle, or nil if the world does not hold it. Any goroutine may call it.
func (w *World) Shape(id components.ShapeID) *shape.Shape {
	return (*shape.Shape)(w.view.Catalog.Current().Shape(id))
}

// Material returns the material of a handle. Any goroutine may call it.
func (w *World) Material(id components.MaterialID) (components.Material, bool) {
	if m := w.view.Catalog.Current().Materials.At(uint32(id)).Value; m != nil {
		return *m, true
	}
	return components.Material{}, false
}
