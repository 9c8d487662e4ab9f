package geom

import "math"

// Vec3 is a point or a direction.
type Vec3 struct{ X, Y, Z float32 }

// V returns the vector (x, y, z).
func V(x, y, z float32) Vec3 { return Vec3{x, y, z} }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v − w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Neg returns −v.
func (v Vec3) Neg() Vec3 { return Vec3{-v.X, -v.Y, -v.Z} }

// Scale returns s·v.
func (v Vec3) Scale(s float32) Vec3 {
	return Vec3{float32(v.X * s), float32(v.Y * s), float32(v.Z * s)}
}

// AddScaled returns v + s·w.
func (v Vec3) AddScaled(w Vec3, s float32) Vec3 {
	return Vec3{v.X + float32(w.X*s), v.Y + float32(w.Y*s), v.Z + float32(w.Z*s)}
}

// Mul multiplies component by component.
func (v Vec3) Mul(w Vec3) Vec3 {
	return Vec3{float32(v.X * w.X), float32(v.Y * w.Y), float32(v.Z * w.Z)}
}

// Dot returns v · w.
func (v Vec3) Dot(w Vec3) float32 {
	return float32(v.X*w.X) + float32(v.Y*w.Y) + float32(v.Z*w.Z)
}

// Cross returns v × w.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		float32(v.Y*w.Z) - float32(v.Z*w.Y),
		float32(v.Z*w.X) - float32(v.X*w.Z),
		float32(v.X*w.Y) - float32(v.Y*w.X),
	}
}

// LengthSq returns v · v.
func (v Vec3) LengthSq() float32 { return v.Dot(v) }

// Length returns the Euclidean length.
func (v Vec3) Length() float32 { return Sqrt(v.Dot(v)) }

// Normalize returns v at unit length, or the zero vector if v is too short to have a direction.
func (v Vec3) Normalize() Vec3 {
	lengthSq := v.Dot(v)
	if lengthSq < shortestSq {
		return Vec3{}
	}
	return v.Scale(1 / Sqrt(lengthSq))
}

// shortestSq keeps squared lengths clear of the denormal range, where they lose precision.
const shortestSq = 1e-36

// Perpendicular returns a unit vector at right angles to v, which must not be zero.
func (v Vec3) Perpendicular() Vec3 {
	if Abs(v.X) > Abs(v.Z) {
		return Vec3{-v.Y, v.X, 0}.Normalize()
	}
	return Vec3{0, -v.Z, v.Y}.Normalize()
}

// Lerp returns v at t = 0 and w at t = 1.
func (v Vec3) Lerp(w Vec3, t float32) Vec3 { return v.AddScaled(w.Sub(v), t) }

// Abs returns the magnitude of each component.
func (v Vec3) Abs() Vec3 { return Vec3{Abs(v.X), Abs(v.Y), Abs(v.Z)} }

// Min returns the lesser of each pair of components.
func (v Vec3) Min(w Vec3) Vec3 { return Vec3{min(v.X, w.X), min(v.Y, w.Y), min(v.Z, w.Z)} }

// Max returns the greater of each pair of components.
func (v Vec3) Max(w Vec3) Vec3 { return Vec3{max(v.X, w.X), max(v.Y, w.Y), max(v.Z, w.Z)} }

// At returns X, Y or Z for an axis of 0, 1 or 2.
func (v Vec3) At(axis int) float32 {
	switch axis {
	case 0:
		return v.X
	case 1:
		return v.Y
	}
	return v.Z
}

// IsFinite reports whether no component is NaN or infinite.
func (v Vec3) IsFinite() bool { return IsFinite(v.X) && IsFinite(v.Y) && IsFinite(v.Z) }

// IsFinite reports whether x is neither NaN nor infinite.
func IsFinite(x float32) bool { return Abs(x) <= math.MaxFloat32 }
