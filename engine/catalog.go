package engine

import (
	"errors"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/shape"
)

var errNoShape = errors.New("the shape is nil or empty: make one with package shape")

// AddShape returns the handle by which colliders use a shape; the same one each time. The world
// keeps the shape until it is closed. Any goroutine may call it.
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
// for equal materials. Any goroutine may call it.
func (w *World) AddMaterial(m components.Material) (components.MaterialID, error) {
	if w.view.Gate.Closed.Load() {
		return 0, ErrClosed
	}
	id, err := w.view.Catalog.AddMaterial(m)
	return id, refusal(err)
}

// Shape returns the shape of a handle, or nil. Any goroutine may call it.
func (w *World) Shape(id components.ShapeID) *shape.Shape {
	if shapes := w.view.Catalog.Current().Shapes; int64(id) < int64(len(shapes)) {
		return (*shape.Shape)(shapes[id])
	}
	return nil
}

// Material returns the material of a handle. Any goroutine may call it.
func (w *World) Material(id components.MaterialID) (components.Material, bool) {
	if materials := w.view.Catalog.Current().Materials; int64(id) < int64(len(materials)) {
		return materials[id], true
	}
	return components.Material{}, false
}
