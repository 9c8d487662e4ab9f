// Package basis does the arithmetic of geom.Mat3 through pointers, with the same bits. The compiler keeps
// no value that large in registers, so geom's methods copy it through the stack.
package basis

import "github.com/archipelago-physics/archipelago/geom"

// Out returns m·v.
func Out(m *geom.Mat3, v geom.Vec3) geom.Vec3 {
	return m.X.Scale(v.X).AddScaled(m.Y, v.Y).AddScaled(m.Z, v.Z)
}

// In returns mᵀ·v.
func In(m *geom.Mat3, v geom.Vec3) geom.Vec3 { return geom.V(m.X.Dot(v), m.Y.Dot(v), m.Z.Dot(v)) }

// SetProduct sets to, which may be either of them, to outer·inner.
func SetProduct(to, outer, inner *geom.Mat3) {
	x, y, z := outer.X, outer.Y, outer.Z
	to.X = x.Scale(inner.X.X).AddScaled(y, inner.X.Y).AddScaled(z, inner.X.Z)
	to.Y = x.Scale(inner.Y.X).AddScaled(y, inner.Y.Y).AddScaled(z, inner.Y.Z)
	to.Z = x.Scale(inner.Z.X).AddScaled(y, inner.Z.Y).AddScaled(z, inner.Z.Z)
}

// SetRotation sets m to q.Mat3().
func SetRotation(m *geom.Mat3, q geom.Quat) {
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float32(q.X*x2), float32(q.Y*y2), float32(q.Z*z2)
	xy, xz, yz := float32(q.X*y2), float32(q.X*z2), float32(q.Y*z2)
	wx, wy, wz := float32(q.W*x2), float32(q.W*y2), float32(q.W*z2)
	m.X = geom.V(1-(yy+zz), xy+wz, xz-wy)
	m.Y = geom.V(xy-wz, 1-(xx+zz), yz+wx)
	m.Z = geom.V(xz+wy, yz-wx, 1-(xx+yy))
}
