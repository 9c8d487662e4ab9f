// Package vec64 is the double-precision algebra of building shapes, casting rays, GJK and EPA.
// Like geom, it rounds every product, so that no platform fuses one with an addition.
package vec64

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
)

// Vec is a point or a direction.
type Vec struct{ X, Y, Z float64 }

// From widens v.
func From(v geom.Vec3) Vec { return Vec{float64(v.X), float64(v.Y), float64(v.Z)} }

// Round narrows v.
func (v Vec) Round() geom.Vec3 { return geom.V(float32(v.X), float32(v.Y), float32(v.Z)) }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v − w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns s·v.
func (v Vec) Scale(s float64) Vec { return Vec{float64(v.X * s), float64(v.Y * s), float64(v.Z * s)} }

// AddScaled returns v + s·w.
func (v Vec) AddScaled(w Vec, s float64) Vec {
	return Vec{v.X + float64(w.X*s), v.Y + float64(w.Y*s), v.Z + float64(w.Z*s)}
}

// Mul multiplies component by component.
func (v Vec) Mul(w Vec) Vec { return Vec{float64(v.X * w.X), float64(v.Y * w.Y), float64(v.Z * w.Z)} }

// Dot returns v · w.
func (v Vec) Dot(w Vec) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z) }

// Cross returns v × w.
func (v Vec) Cross(w Vec) Vec {
	return Vec{
		float64(v.Y*w.Z) - float64(v.Z*w.Y),
		float64(v.Z*w.X) - float64(v.X*w.Z),
		float64(v.X*w.Y) - float64(v.Y*w.X),
	}
}

// Length returns the Euclidean length.
func (v Vec) Length() float64 { return math.Sqrt(v.Dot(v)) }

// Normalize returns v at unit length, or the zero vector if v has no length.
func (v Vec) Normalize() Vec {
	length := v.Length()
	if length == 0 {
		return Vec{}
	}
	return Vec{v.X / length, v.Y / length, v.Z / length}
}

// At returns X, Y or Z for an axis of 0, 1 or 2.
func (v Vec) At(axis int) float64 {
	switch axis {
	case 0:
		return v.X
	case 1:
		return v.Y
	}
	return v.Z
}

// Largest returns the greatest magnitude among the components.
func (v Vec) Largest() float64 { return max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)) }

// Unit returns v at unit length, or the X axis if v has no direction.
func (v Vec) Unit() Vec {
	length := v.Length()
	if length > 0 && length <= math.MaxFloat64 {
		return v.Scale(1 / length)
	}
	return Vec{X: 1}
}
