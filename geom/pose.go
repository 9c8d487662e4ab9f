package geom

// Pose places a frame within another: a rotation, then a translation.
type Pose struct {
	Position Vec3
	Rotation Quat
}

// Apply takes a point from the pose's frame to the outer one.
func (p Pose) Apply(v Vec3) Vec3 { return p.Rotation.Rotate(v).Add(p.Position) }

// Unapply takes a point from the outer frame to the pose's.
func (p Pose) Unapply(v Vec3) Vec3 { return p.Rotation.Unrotate(v.Sub(p.Position)) }

// Mul takes a pose given in p's frame to the outer one.
func (p Pose) Mul(inner Pose) Pose {
	return Pose{p.Apply(inner.Position), p.Rotation.Mul(inner.Rotation)}
}

// Relative returns other as seen from p's frame. It subtracts first, and so stays precise far
// from the origin.
func (p Pose) Relative(other Pose) Pose {
	return Pose{p.Unapply(other.Position), p.Rotation.Inverse().Mul(other.Rotation)}
}

// Inverse returns the outer frame as seen from p's.
func (p Pose) Inverse() Pose { return p.Relative(Pose{Rotation: Identity()}) }
