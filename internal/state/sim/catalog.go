package sim

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/handle"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Catalog resolves handles. A copy stays as it is while the game adds and removes more.
type Catalog struct {
	Shapes handle.Table[solid.Shape]
	// Materials has the default under 0.
	Materials handle.Table[components.Material]
}

// NewCatalog returns a catalog of just the default material.
func NewCatalog() (c Catalog) {
	c.Materials.Set(0, handle.Entry[components.Material]{Value: new(components.DefaultMaterial())})
	return c
}

// Shape returns the shape of a handle, or nil.
func (c *Catalog) Shape(id components.ShapeID) *solid.Shape { return c.Shapes.At(uint32(id)).Value }

// Material returns the material of a handle, or the default for one that has been freed, as that of
// a character's last ground may be.
func (c *Catalog) Material(id components.MaterialID) *components.Material {
	if m := c.Materials.At(uint32(id)).Value; m != nil {
		return m
	}
	return c.Materials.At(0).Value
}

// CheckUsable refuses a collider that takes a removed handle. It may keep those that it had.
func (c *Catalog) CheckUsable(collider, had components.Collider) error {
	switch shape, material := uint32(collider.Shape), uint32(collider.Material); {
	case collider.Shape != had.Shape && c.Shapes.At(shape).Removed:
		return errRemoved("Shape", shape)
	case collider.Material != had.Material && c.Materials.At(material).Removed:
		return errRemoved("Material", material)
	}
	return nil
}

// checkHandles refuses a collider whose shape or material the catalog does not hold.
func (c *Catalog) checkHandles(collider components.Collider) error {
	switch shape, material := uint32(collider.Shape), uint32(collider.Material); {
	case shape == 0 || shape > c.Shapes.Last:
		return fmt.Errorf("Collider.Shape is %d: want a handle from this world's AddShape", shape)
	case material > c.Materials.Last:
		return fmt.Errorf("Collider.Material is %d: want 0 or a handle from this world's AddMaterial", material)
	case c.Shapes.At(shape).Value == nil:
		return errRemoved("Shape", shape)
	case c.Materials.At(material).Value == nil:
		return errRemoved("Material", material)
	}
	return nil
}

func errRemoved(field string, h uint32) error {
	return fmt.Errorf("the Collider.%s is %d, which was given up with Remove%[1]s", field, h)
}

// HasShapesOf reports whether the catalog holds the shape of every collider.
func (c *Catalog) HasShapesOf(s *State) bool {
	for kind := range s.Bodies.Of {
		for _, collider := range s.Bodies.Of[kind].Collider {
			if c.Shape(collider.Shape) == nil {
				return false
			}
		}
	}
	for i := range s.Bodies.Attached {
		if a := &s.Bodies.Attached[i]; a.ID != 0 && c.Shape(a.Collider.Shape) == nil {
			return false
		}
	}
	return true
}
