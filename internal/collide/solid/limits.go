package solid

import (
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/geom"
)

// The limits of a shape. docs/shapes.md lists them for users.
const (
	MinSize       = 1e-6 // m: a radius, a half extent, a cell
	MaxCoordinate = 1e7  // m: a size, or any point's distance from the shape's origin along an axis
	MinScale      = 1e-6 // the magnitude of a scale, nested ones multiplied
	MaxScale      = 1e6
	MaxHullPoints = 1 << 20
	MaxTriangles  = 1 << 25 // of one mesh or heightfield
	MaxVertices   = 3 * MaxTriangles
	MaxChildren   = 1 << 18
	MaxDepth      = 32      // levels of compounds and decorators
	MaxLeaves     = 1 << 20 // in nested compounds, a shared shape once for each use
)

const minVolume = MinSize * MinSize * MinSize

func checkSize(field string, size float32) error {
	if size >= MinSize && size <= MaxCoordinate {
		return nil
	}
	return fmt.Errorf("%s is %v: it must be between %v and %v", field, size, MinSize, MaxCoordinate)
}

// inRange reports whether v is finite and within the limit on coordinates.
func inRange(v geom.Vec3) bool {
	v = v.Abs()
	return v.X <= MaxCoordinate && v.Y <= MaxCoordinate && v.Z <= MaxCoordinate
}

func rangeError(field string, value any) error {
	return fmt.Errorf("%s is %v: a coordinate must be finite and within ±%v", field, value, MaxCoordinate)
}

func checkPoints(field string, points []geom.Vec3) error {
	for i, v := range points {
		if !inRange(v) {
			return rangeError(fmt.Sprintf("%s %d", field, i), v)
		}
	}
	return nil
}

// checkMaterials accepts no materials, or one for each triangle.
func checkMaterials(kind string, materials []uint32, triangles int) error {
	if len(materials) != 0 && len(materials) != triangles {
		return fmt.Errorf("%s: materials has %d entries for %d triangles", kind, len(materials), triangles)
	}
	for i, m := range materials {
		if m > math.MaxInt32 {
			return fmt.Errorf("%s: material %d is %d: the greatest handle is %d", kind, i, m, math.MaxInt32)
		}
	}
	return nil
}
