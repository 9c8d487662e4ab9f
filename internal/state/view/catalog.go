package view

import (
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/handle"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Catalog gives shapes and materials their handles. Any goroutine may add to it and read it.
type Catalog struct {
	current atomic.Pointer[sim.Catalog]

	mu        sync.Mutex
	shapes    register[solid.Shape, *solid.Shape]
	materials register[components.Material, components.Material]
}

// register is a table, with the usable handle of each value K, and a list of the removed ones.
type register[T any, K comparable] struct {
	handle.Table[T]
	name    string
	key     func(*T) K
	handles map[K]uint32
	removed map[uint32]*removal
}

func newRegister[T any, K comparable](name string, table handle.Table[T], key func(*T) K) register[T, K] {
	r := register[T, K]{Table: table, name: name, key: key, handles: map[K]uint32{}, removed: map[uint32]*removal{}}
	table.Each(func(h uint32, e handle.Entry[T]) { r.index(h, handle.Entry[T]{}, e) })
	return r
}

func (r *register[T, K]) index(h uint32, was, now handle.Entry[T]) {
	if was.Usable() && r.handles[r.key(was.Value)] == h {
		delete(r.handles, r.key(was.Value))
	}
	delete(r.removed, h)
	if now.Removed {
		r.removed[h] = &removal{}
	} else if now.Value != nil && h != 0 {
		if first := r.handles[r.key(now.Value)]; first == 0 || h < first {
			r.handles[r.key(now.Value)] = h
		}
	}
}

func (r *register[T, K]) set(h uint32, e handle.Entry[T]) {
	r.index(h, r.At(h), e)
	r.Set(h, e)
}

func (r *register[T, K]) add(value *T) (uint32, error) {
	h := r.handles[r.key(value)]
	if h == 0 {
		if h = r.Add(value); h == 0 {
			return 0, fmt.Errorf("a world gives out at most %d handles for a %s", uint32(math.MaxUint32), r.name)
		}
		r.handles[r.key(value)] = h
	}
	return h, nil
}

func (r *register[T, K]) remove(h uint32) error {
	e := r.At(h)
	if h == 0 || !e.Usable() {
		return fmt.Errorf("%s %d is not one of this world's, or has been removed already", r.name, h)
	}
	e.Removed = true
	r.set(h, e)
	return nil
}

// restore gives the handles that an earlier copy knew the standing that they had in it. One that was
// freed by then is only removed, since a later shape may use it.
func (r *register[T, K]) restore(earlier handle.Table[T]) {
	handle.Diff(r.Table, earlier, func(h uint32, now, then handle.Entry[T]) {
		if then.Value != nil {
			r.set(h, then)
		} else if h <= earlier.Last {
			r.set(h, handle.Entry[T]{Value: now.Value, Removed: true})
		}
	})
	for _, removed := range r.removed {
		*removed = removal{}
	}
}

// Current returns all that has been added so far. It must not be written.
func (c *Catalog) Current() *sim.Catalog { return c.current.Load() }

// unlock ends an edit.
func (c *Catalog) unlock() {
	defer c.mu.Unlock()
	if now := c.Current(); now == nil || now.Shapes != c.shapes.Table || now.Materials != c.materials.Table {
		c.current.Store(&sim.Catalog{Shapes: c.shapes.Table, Materials: c.materials.Table})
	}
}

// AddShape returns the handle of a valid shape.
func (c *Catalog) AddShape(shape *solid.Shape) (components.ShapeID, error) {
	c.mu.Lock()
	defer c.unlock()
	if c.shapes.handles[shape] == 0 {
		for _, m := range shape.Materials() {
			if !c.materials.At(m).Usable() {
				return 0, fmt.Errorf("a triangle has material %d: want 0 or a handle from this world's AddMaterial", m)
			}
		}
	}
	h, err := c.shapes.add(shape)
	return components.ShapeID(h), err
}

// AddMaterial returns a material's handle.
func (c *Catalog) AddMaterial(m components.Material) (components.MaterialID, error) {
	if err := sim.CheckMaterial(m); err != nil {
		return 0, err
	}
	c.mu.Lock()
	defer c.unlock()
	if h := c.materials.handles[m]; h != 0 {
		return components.MaterialID(h), nil
	}
	h, err := c.materials.add(new(m))
	return components.MaterialID(h), err
}

// Replace puts another catalog in its place.
func (c *Catalog) Replace(next sim.Catalog) {
	c.mu.Lock()
	defer c.unlock()
	c.shapes = newRegister("shape", next.Shapes, func(s *solid.Shape) *solid.Shape { return s })
	c.materials = newRegister("material", next.Materials, func(m *components.Material) components.Material { return *m })
}

func (c *Catalog) restore(earlier *sim.Catalog) {
	c.mu.Lock()
	defer c.unlock()
	c.shapes.restore(earlier.Shapes)
	c.materials.restore(earlier.Materials)
}
