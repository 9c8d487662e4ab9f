package kernel

import "github.com/archipelago-physics/archipelago/geom"

// Width is the number of lanes in a batch, on every back end.
const Width = 8

// Lanes is a float in each lane.
type Lanes [Width]float32

// Vec3Lanes is a vector in each lane.
type Vec3Lanes struct{ X, Y, Z Lanes }

// At returns the vector in a lane.
func (v *Vec3Lanes) At(lane int) geom.Vec3 {
	return geom.Vec3{X: v.X[lane], Y: v.Y[lane], Z: v.Z[lane]}
}

// Set puts a vector in a lane.
func (v *Vec3Lanes) Set(lane int, to geom.Vec3) {
	v.X[lane], v.Y[lane], v.Z[lane] = to.X, to.Y, to.Z
}

// QuatLanes is a quaternion in each lane.
type QuatLanes struct{ X, Y, Z, W Lanes }

// At returns the quaternion in a lane.
func (q *QuatLanes) At(lane int) geom.Quat {
	return geom.Quat{X: q.X[lane], Y: q.Y[lane], Z: q.Z[lane], W: q.W[lane]}
}

// Set puts a quaternion in a lane.
func (q *QuatLanes) Set(lane int, to geom.Quat) {
	q.X[lane], q.Y[lane], q.Z[lane], q.W[lane] = to.X, to.Y, to.Z, to.W
}
