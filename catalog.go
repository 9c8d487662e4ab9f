package archipelago

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/shape"
)

// AddShape returns the handle by which colliders use a shape; the same one each time, until
// [Physics.RemoveShape]. Any goroutine may call it.
func (p *Physics) AddShape(s *shape.Shape) (components.ShapeID, error) { return p.engine.AddShape(s) }

// AddMaterial returns the handle by which colliders and triangles use a material; the same one
// for equal materials, until [Physics.RemoveMaterial]. Any goroutine may call it.
func (p *Physics) AddMaterial(m components.Material) (components.MaterialID, error) {
	return p.engine.AddMaterial(m)
}

// RemoveShape gives up a handle, however often its shape was added. No collider can take it from
// now on, not even a component that is written and not yet taken in, and it never names another
// shape. The bodies that have it keep it, and the world lets go of the shape soon after the last of them.
func (p *Physics) RemoveShape(id components.ShapeID) error { return p.engine.RemoveShape(id) }

// RemoveMaterial is [Physics.RemoveShape] for a material. Triangles keep it too.
func (p *Physics) RemoveMaterial(id components.MaterialID) error { return p.engine.RemoveMaterial(id) }

// Shape returns the shape of a handle, or nil if the world does not hold it. Any goroutine may call it.
func (p *Physics) Shape(id components.ShapeID) *shape.Shape { return p.engine.Shape(id) }

// Material returns the material of a handle. Any goroutine may call it.
func (p *Physics) Material(id components.MaterialID) (components.Material, bool) {
	return p.engine.Material(id)
}
