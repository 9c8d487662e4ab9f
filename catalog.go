package archipelago

import (
	"errors"
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/shape"
)

// catalogIndex finds the handles of the shapes and materials that have one. The view's lock guards it.
type catalogIndex struct {
	shapes    map[*solid.Shape]components.ShapeID
	materials map[components.Material]components.MaterialID
}

// AddShape returns the handle by which colliders use a shape; the same one each time. The world
// keeps the shape until it is closed. Any goroutine may call it.
func (p *Physics) AddShape(s *shape.Shape) (components.ShapeID, error) {
	if p.closed.Load() {
		return 0, ErrClosed
	}
	geometry := (*solid.Shape)(s)
	if !geometry.IsValid() {
		return 0, refusal(errNoShape)
	}
	p.view.Lock()
	defer p.view.Unlock()
	if id, ok := p.catalog.shapes[geometry]; ok {
		return id, nil
	}
	c := &p.view.Catalog
	if highest := geometry.HighestMaterial(); int64(highest) >= int64(len(c.Materials)) {
		return 0, fmt.Errorf("archipelago: a triangle has material %d: want 0 or a handle from this world's AddMaterial", highest)
	}
	if p.catalog.shapes == nil {
		p.catalog.shapes = map[*solid.Shape]components.ShapeID{}
	}
	id := components.ShapeID(len(c.Shapes))
	c.Shapes, p.catalog.shapes[geometry] = append(c.Shapes, geometry), id
	return id, nil
}

var errNoShape = errors.New("the shape is nil or empty: make one with package shape")

// AddMaterial returns the handle by which colliders and triangles use a material; the same one
// for equal materials. Any goroutine may call it.
func (p *Physics) AddMaterial(m components.Material) (components.MaterialID, error) {
	if p.closed.Load() {
		return 0, ErrClosed
	}
	if err := sim.CheckMaterial(m); err != nil {
		return 0, refusal(err)
	}
	p.view.Lock()
	defer p.view.Unlock()
	if id, ok := p.catalog.materials[m]; ok {
		return id, nil
	}
	if p.catalog.materials == nil {
		p.catalog.materials = map[components.Material]components.MaterialID{}
	}
	c := &p.view.Catalog
	id := components.MaterialID(len(c.Materials))
	c.Materials, p.catalog.materials[m] = append(c.Materials, m), id
	return id, nil
}

// Shape returns the shape of a handle, or nil. Any goroutine may call it.
func (p *Physics) Shape(id components.ShapeID) *shape.Shape {
	if shapes := p.currentCatalog().Shapes; int64(id) < int64(len(shapes)) {
		return (*shape.Shape)(shapes[id])
	}
	return nil
}

// Material returns the material of a handle. Any goroutine may call it.
func (p *Physics) Material(id components.MaterialID) (components.Material, bool) {
	if materials := p.currentCatalog().Materials; int64(id) < int64(len(materials)) {
		return materials[id], true
	}
	return components.Material{}, false
}

func (p *Physics) currentCatalog() sim.Catalog {
	p.view.RLock()
	defer p.view.RUnlock()
	return p.view.Catalog
}

func (p *Physics) checkProperties(r components.RigidBody, c components.Collider) error {
	catalog := p.currentCatalog()
	return catalog.CheckProperties(r, c)
}
