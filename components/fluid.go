package components

import "github.com/archipelago-physics/archipelago/geom"

// Fluid is a liquid. The zero value is none. It is a setting of a body, and not a component.
type Fluid struct {
	// Density is in kg/m³; water's is 1000.
	Density float32
	// Drag makes the spin of a wholly submerged body, and its velocity through the liquid, decay as
	// exp(−Drag·t). For a partly submerged one, Drag is scaled by the share of its volume.
	Drag float32
	// Flow is the liquid's velocity in world axes, in m/s. It acts through Drag.
	Flow geom.Vec3
}

// FluidSurface is a liquid that fills all beneath a plane, for one body: the sea where that body
// is. With a zero Fluid it is none.
type FluidSurface struct {
	// Point is on the surface, in the world. Normal points out of the liquid and may have any
	// length; zero means +Y.
	Point, Normal geom.Vec3
	Fluid         Fluid
}
