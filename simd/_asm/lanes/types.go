package lanes

// Vec3 is a vector in each lane.
type Vec3 struct{ X, Y, Z Float }

// Quat is a quaternion in each lane.
type Quat struct{ X, Y, Z, W Float }

// Opaque is four bytes of a row, a uint32 at run time, that kernels only preserve.
type Opaque struct{}
