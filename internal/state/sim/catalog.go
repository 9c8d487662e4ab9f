package sim

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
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

// Recentred returns the velocity of a body's centre of mass after a change of shape. Its matter
// moves as it did: v′ = v + ω × R(c′ − c).
func (c *Catalog) Recentred(linear, angular geom.Vec3, rotation geom.Quat, from, to components.ShapeID) geom.Vec3 {
	return linear.Add(angular.Cross(rotation.Rotate(c.Shapes[to].Center().Sub(c.Shapes[from].Center()))))
}
