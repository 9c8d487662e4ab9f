package view

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Catalog gives shapes and materials their handles. Any goroutine may use it.
type Catalog struct {
	current atomic.Pointer[sim.Catalog]

	mu        sync.Mutex
	shapes    map[*solid.Shape]components.ShapeID
	materials map[components.Material]components.MaterialID
}

// Current returns all that has been added so far. It must not be written.
func (c *Catalog) Current() *sim.Catalog { return c.current.Load() }

// AddShape returns the handle of a valid shape.
func (c *Catalog) AddShape(shape *solid.Shape) (components.ShapeID, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if id, ok := c.shapes[shape]; ok {
		return id, nil
	}
	next := *c.Current()
	if highest := shape.HighestMaterial(); int64(highest) >= int64(len(next.Materials)) {
		return 0, fmt.Errorf("a triangle has material %d: want 0 or a handle from this world's AddMaterial", highest)
	}
	id := components.ShapeID(len(next.Shapes))
	next.Shapes, c.shapes[shape] = append(next.Shapes, shape), id
	c.publish(next)
	return id, nil
}

// AddMaterial returns a material's handle.
func (c *Catalog) AddMaterial(m components.Material) (components.MaterialID, error) {
	if err := sim.CheckMaterial(m); err != nil {
		return 0, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if id, ok := c.materials[m]; ok {
		return id, nil
	}
	next := *c.Current()
	id := components.MaterialID(len(next.Materials))
	next.Materials, c.materials[m] = append(next.Materials, m), id
	c.publish(next)
	return id, nil
}

func (c *Catalog) publish(next sim.Catalog) { c.current.Store(&next) }

// Replace puts another catalog in its place.
func (c *Catalog) Replace(next sim.Catalog) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.shapes, c.materials = map[*solid.Shape]components.ShapeID{}, map[components.Material]components.MaterialID{}
	for id := len(next.Shapes) - 1; id > 0; id-- {
		c.shapes[next.Shapes[id]] = components.ShapeID(id)
	}
	for id := len(next.Materials) - 1; id > 0; id-- {
		c.materials[next.Materials[id]] = components.MaterialID(id)
	}
	c.publish(next)
}
