package sim

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Catalog resolves handles. Its slices only ever grow, so a copy stays valid while the game adds more.
type Catalog struct {
	// Shapes[0] is nil, and Materials[0] the default.
	Shapes    []*solid.Shape
	Materials []components.Material
}

// NewCatalog returns a catalog of just the default material.
func NewCatalog() Catalog {
	return Catalog{[]*solid.Shape{nil}, []components.Material{components.DefaultMaterial()}}
}
