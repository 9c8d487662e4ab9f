package components

import "github.com/archipelago-physics/archipelago/geom"

// Material is what a body, or a triangle of a mesh, is made of. Bodies refer to it by [MaterialID].
type Material struct {
	// Friction is Coulomb's coefficient.
	Friction float32
	// Restitution is the share of the approach speed that a bounce returns, from 0 to 1.
	Restitution float32
	// RollingResistance slows round shapes: the resisting torque is this times load times radius.
	// A pair uses the greater of its two.
	RollingResistance float32
	// Density is in kg/m³. Zero means 1000.
	Density float32
	// SurfaceVelocity makes the surface move like a conveyor belt, in m/s along the body's own axes.
	SurfaceVelocity geom.Vec3
	// FrictionRule and RestitutionRule say how a pair combines its two values. By default
	// friction takes the geometric mean and restitution the maximum.
	FrictionRule, RestitutionRule Combine
	// OneWay is a direction in the body's axes. The collider then holds only what lands on that side, and
	// what comes from behind passes right through.
	OneWay geom.Vec3
	// Editable has the collider's contacts offered to the world's contact editor. Neither it nor OneWay
	// means anything on a triangle.
	Editable bool
}

// DefaultMaterial returns the material of a collider that names none.
func DefaultMaterial() Material { return Material{Friction: 0.6, Density: 1000} }

// Combine is a rule that makes one value out of two materials'. Where their rules differ, the
// later one in this list wins.
type Combine uint8

// The rules, after the default.
const (
	CombineGeometricMean Combine = iota + 1
	CombineAverage
	CombineMin
	CombineMultiply
	CombineMax
)
