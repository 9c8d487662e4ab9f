package components

import "github.com/archipelago-physics/archipelago/geom"

// MassDistribution replaces the centre of mass and the inertia that follow from a body's shape. The
// zero value replaces neither. It is a setting of a body, and not a component.
type MassDistribution struct {
	// Center is the centre of mass, in the body's axes. Zero means the shape's, unless CenterAtOrigin is set.
	Center         geom.Vec3
	CenterAtOrigin bool
	// Inertia holds the principal moments about the centre of mass, in kg·m². Zero means those that
	// the shape has about its own centre.
	Inertia geom.Vec3
	// Axes turns the axes of Inertia into the body's. The zero quaternion stands for no rotation.
	Axes geom.Quat
}

// MassProperties is how much a body weighs, and where. Mass and Inertia are zero unless it is dynamic.
type MassProperties struct {
	Mass float32 // kg
	// Center is the centre of mass in the body's axes, and WorldCenter in the world.
	Center, WorldCenter geom.Vec3
	// Inertia holds the principal moments about the centre of mass, in kg·m², and Axes turns their
	// axes into the body's.
	Inertia geom.Vec3
	Axes    geom.Quat
}
