package simplex

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
)

// Vec is a vector in double precision.
type Vec struct{ X, Y, Z float64 }

// Widen converts v exactly.
func Widen(v geom.Vec3) Vec { return Vec{float64(v.X), float64(v.Y), float64(v.Z)} }

// Narrow rounds v to single precision.
func (v Vec) Narrow() geom.Vec3 { return geom.V(float32(v.X), float32(v.Y), float32(v.Z)) }

// Sub returns v − w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns s·v.
func (v Vec) Scale(s float64) Vec { return Vec{float64(v.X * s), float64(v.Y * s), float64(v.Z * s)} }

// AddScaled returns v + s·w.
func (v Vec) AddScaled(w Vec, s float64) Vec {
	return Vec{v.X + float64(w.X*s), v.Y + float64(w.Y*s), v.Z + float64(w.Z*s)}
}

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

// Unit returns v at unit length, or the X axis if v has no direction.
func (v Vec) Unit() Vec {
	length := v.Length()
	if length > 0 && length <= math.MaxFloat64 {
		return v.Scale(1 / length)
	}
	return Vec{X: 1}
}
