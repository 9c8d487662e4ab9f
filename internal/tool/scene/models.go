package scene

import (
	"github.com/archipelago-physics/archipelago/internal/collide/decompose"
	"github.com/archipelago-physics/archipelago/internal/collide/hull"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/shape"
)

// recipe says what to make of a model's vertices and triangles, which may be inline or in a file.
type recipe struct {
	shapeType string
	twoSided  bool
	shape.DecomposeOptions
}

func (r *reader) recipe(v *value, shapeType string) recipe {
	return recipe{shapeType, r.flag(v.field("twoSided"), false), shape.DecomposeOptions{
		MaxPieces:   int(r.integer(v.field("maxPieces"), 0, 1, decompose.MaxPieces)),
		Tolerance:   r.number(v.field("tolerance"), 0, 0, solid.MaxCoordinate),
		MaxVertices: int(r.integer(v.field("maxVertices"), 0, hull.MinVertices, solid.MaxHullPoints)),
	}}
}

func (r *reader) build(as recipe, def shape.MeshDef) (*shape.Shape, error) {
	def.TwoSided = as.twoSided
	switch {
	case r.err != nil: // a refusal does not wait for a decomposition
		return nil, r.err
	case as.shapeType == "mesh":
		return shape.Mesh(def)
	case as.shapeType == "decomposed":
		return shape.Decompose(def, as.DecomposeOptions)
	case as.MaxVertices != 0:
		return shape.ReducedHull(def.Vertices, as.MaxVertices)
	}
	return shape.Hull(def.Vertices)
}
