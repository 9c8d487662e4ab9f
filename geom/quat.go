package geom

// Quat is a rotation, as a quaternion of unit length.
type Quat struct{ X, Y, Z, W float32 }

// Identity returns the rotation that turns nothing.
func Identity() Quat { return Quat{W: 1} }

// AxisAngle returns a right-handed turn of angle radians about axis, which may have any length.
func AxisAngle(axis Vec3, angle float32) Quat {
	sin, cos := SinCos(angle / 2)
	v := axis.Normalize().Scale(sin)
	return Quat{v.X, v.Y, v.Z, cos}.Normalize()
}

// Between returns the shortest rotation that takes the unit vector from to the unit vector to.
func Between(from, to Vec3) Quat {
	half := from.Add(to)
	if half.LengthSq() < 1e-10 {
		half = from.Perpendicular()
	}
	v := from.Cross(half)
	return Quat{v.X, v.Y, v.Z, from.Dot(half)}.Normalize()
}

// Mul returns the rotation that applies r and then q.
func (q Quat) Mul(r Quat) Quat {
	return Quat{
		float32(q.W*r.X) + float32(q.X*r.W) + (float32(q.Y*r.Z) - float32(q.Z*r.Y)),
		float32(q.W*r.Y) + float32(q.Y*r.W) + (float32(q.Z*r.X) - float32(q.X*r.Z)),
		float32(q.W*r.Z) + float32(q.Z*r.W) + (float32(q.X*r.Y) - float32(q.Y*r.X)),
		float32(q.W*r.W) - (float32(q.X*r.X) + float32(q.Y*r.Y) + float32(q.Z*r.Z)),
	}
}

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Rotate turns v by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	u := Vec3{q.X, q.Y, q.Z}
	t := u.Cross(v)
	t = t.Add(t)
	return v.AddScaled(t, q.W).Add(u.Cross(t))
}

// Unrotate turns v by the inverse of q.
func (q Quat) Unrotate(v Vec3) Vec3 { return q.Inverse().Rotate(v) }

// Dot returns the cosine of half the angle between q and r, or its negative.
func (q Quat) Dot(r Quat) float32 {
	return float32(q.X*r.X) + float32(q.Y*r.Y) + float32(q.Z*r.Z) + float32(q.W*r.W)
}

// Normalize returns q at unit length. The zero quaternion becomes the identity.
func (q Quat) Normalize() Quat {
	lengthSq := q.Dot(q)
	if lengthSq < shortestSq {
		return Identity()
	}
	length := Sqrt(lengthSq)
	return Quat{q.X / length, q.Y / length, q.Z / length, q.W / length}
}

// Lerp blends from q at t = 0 to r at t = 1, the short way round.
func (q Quat) Lerp(r Quat, t float32) Quat {
	s := 1 - t
	if q.Dot(r) < 0 {
		t = -t
	}
	return Quat{
		float32(s*q.X) + float32(t*r.X), float32(s*q.Y) + float32(t*r.Y),
		float32(s*q.Z) + float32(t*r.Z), float32(s*q.W) + float32(t*r.W),
	}.Normalize()
}

// RotationVector returns the axis of q times its angle, which is at most π.
func (q Quat) RotationVector() Vec3 {
	v := Vec3{q.X, q.Y, q.Z}
	if q.W < 0 {
		v = v.Neg()
	}
	return v.Normalize().Scale(2 * Atan2(v.Length(), Abs(q.W)))
}

// Mat3 returns the rotation as a matrix.
func (q Quat) Mat3() Mat3 {
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float32(q.X*x2), float32(q.Y*y2), float32(q.Z*z2)
	xy, xz, yz := float32(q.X*y2), float32(q.X*z2), float32(q.Y*z2)
	wx, wy, wz := float32(q.W*x2), float32(q.W*y2), float32(q.W*z2)
	return Mat3{
		Vec3{1 - (yy + zz), xy + wz, xz - wy},
		Vec3{xy - wz, 1 - (xx + zz), yz + wx},
		Vec3{xz + wy, yz - wx, 1 - (xx + yy)},
	}
}

// IsFinite reports whether no component is NaN or infinite.
func (q Quat) IsFinite() bool { return Vec3{q.X, q.Y, q.Z}.IsFinite() && IsFinite(q.W) }
