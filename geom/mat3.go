package geom

// Mat3 is a 3×3 matrix. X, Y and Z are its columns: the images of the three axes.
type Mat3 struct{ X, Y, Z Vec3 }

// Diagonal returns the matrix that scales each axis by a component of d.
func Diagonal(d Vec3) Mat3 { return Mat3{Vec3{X: d.X}, Vec3{Y: d.Y}, Vec3{Z: d.Z}} }

// MulVec returns m·v.
func (m Mat3) MulVec(v Vec3) Vec3 { return m.X.Scale(v.X).AddScaled(m.Y, v.Y).AddScaled(m.Z, v.Z) }

// Mul returns m·n.
func (m Mat3) Mul(n Mat3) Mat3 { return Mat3{m.MulVec(n.X), m.MulVec(n.Y), m.MulVec(n.Z)} }

// Add returns m + n.
func (m Mat3) Add(n Mat3) Mat3 { return Mat3{m.X.Add(n.X), m.Y.Add(n.Y), m.Z.Add(n.Z)} }

// Scale returns s·m.
func (m Mat3) Scale(s float32) Mat3 { return Mat3{m.X.Scale(s), m.Y.Scale(s), m.Z.Scale(s)} }

// Transpose returns mᵀ.
func (m Mat3) Transpose() Mat3 {
	return Mat3{Vec3{m.X.X, m.Y.X, m.Z.X}, Vec3{m.X.Y, m.Y.Y, m.Z.Y}, Vec3{m.X.Z, m.Y.Z, m.Z.Z}}
}

// Determinant is the factor by which m scales volumes; it is negative if m mirrors.
func (m Mat3) Determinant() float32 { return m.X.Dot(m.Y.Cross(m.Z)) }

// Inverse returns m⁻¹, or the zero matrix if m is singular.
func (m Mat3) Inverse() Mat3 {
	det := m.Determinant()
	if det == 0 {
		return Mat3{}
	}
	return Mat3{m.Y.Cross(m.Z), m.Z.Cross(m.X), m.X.Cross(m.Y)}.Transpose().Scale(1 / det)
}
