package graph

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/spline"
)

// The classes of the linkages: joints that have no kernels, and are always solved directly.
const (
	Generic = Classes + iota
	Gear
	Pulley
	Path
)

// IsLinkage reports whether a joint has a Linkage beside its row.
func (c Class) IsLinkage() bool { return c >= Generic }

// Linkages finds the linkage of a joint's slot, or nil. It is valid until the joints change.
type Linkages interface{ Find(slot int32) *Linkage }

// Linkage is what a joint needs beyond a kernel.Joint. Its class says which fields count.
type Linkage struct {
	Class Class
	// Axes are a generic joint's moves along X, Y and Z, and its turns about them. Its rotation is
	// three turns in a row, about the axes in Order: the first is fixed to A, and the last to B.
	Axes  [6]Axis
	Order [3]uint8
	// Ratio is a gear's or a pulley's.
	Ratio float32
	// Meshed are a gear's joints. Until it has Engaged, their Last means nothing.
	Meshed  [2]Meshed
	Engaged bool
	// Over are a pulley's fixed points, and Rope its length when it was made.
	Over [2]geom.Vec3
	Rope float32
	// Curve is a path's. If B Follows it, Bearing is frame B as seen from the curve's own.
	Curve   *spline.Spline
	Follows bool
	Bearing geom.Quat
}

// Axis is one of a generic joint's six.
type Axis struct {
	Free        bool
	Drive       kernel.JointDrive
	Multipliers kernel.FreeMultipliers
	Coordinate  float32
}

// Meshed is a hinge or a slider that a gear couples.
type Meshed struct {
	Edge
	// Last is its coordinate when the gear last looked, without whole turns.
	Last float32
}
