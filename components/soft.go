package components

import "github.com/archipelago-physics/archipelago/geom"

// Air is what a soft body moves through. The zero value is a vacuum.
type Air struct {
	// Wind is in m/s.
	Wind geom.Vec3
	// Drag is the coefficient across the surface, in air of 1.2 kg/m³. Zero means 1 if there is a Wind.
	Drag float32
}

// SoftVertex is a vertex of a soft body, for drawing. Both fields are in the world's axes.
type SoftVertex struct {
	Position geom.Vec3
	// Normal has unit length, or none if no face is left there. On a rope it is the direction of the rope.
	Normal geom.Vec3
}
