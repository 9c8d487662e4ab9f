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

// Matrix returns the pose as a 4 × 4 matrix in column-major order, as OpenGL and mathgl keep one:
// the translation is elements 12 to 14. The rotation is normalised, and zero stands for none.
func (p Pose) Matrix() [16]float32 {
	q, t := p.Rotation.Normalize(), p.Position
	x, y, z := q.Rotate(V(1, 0, 0)), q.Rotate(V(0, 1, 0)), q.Rotate(V(0, 0, 1))
	return [16]float32{x.X, x.Y, x.Z, 0, y.X, y.Y, y.Z, 0, z.X, z.Y, z.Z, 0, t.X, t.Y, t.Z, 1}
}
