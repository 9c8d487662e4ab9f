package vec64

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
)

// Mat is a 3×3 matrix. X, Y and Z are its columns.
type Mat struct{ X, Y, Z Vec }

// FromMat3 widens m.
func FromMat3(m geom.Mat3) Mat { return Mat{From(m.X), From(m.Y), From(m.Z)} }

// Diagonal returns the matrix that scales each axis by a component of d.
func Diagonal(d Vec) Mat { return Mat{Vec{X: d.X}, Vec{Y: d.Y}, Vec{Z: d.Z}} }

// Outer returns v·vᵀ.
func Outer(v Vec) Mat { return Mat{v.Scale(v.X), v.Scale(v.Y), v.Scale(v.Z)} }

// Rotation returns the matrix of q, which may have any length but zero.
func Rotation(q geom.Quat) Mat {
	u, w := From(geom.V(q.X, q.Y, q.Z)), float64(q.W)
	twice := 2 / (u.Dot(u) + float64(w*w))
	turn := func(v Vec) Vec {
		t := u.Cross(v)
		return v.AddScaled(u.Cross(t).AddScaled(t, w), twice)
	}
	return Mat{turn(Vec{X: 1}), turn(Vec{Y: 1}), turn(Vec{Z: 1})}
}

// Round narrows m.
func (m Mat) Round() geom.Mat3 { return geom.Mat3{X: m.X.Round(), Y: m.Y.Round(), Z: m.Z.Round()} }

// MulVec returns m·v.
func (m Mat) MulVec(v Vec) Vec { return m.X.Scale(v.X).AddScaled(m.Y, v.Y).AddScaled(m.Z, v.Z) }

// Times is MulVec for hot loops, where that would copy m.
func (m *Mat) Times(v Vec) Vec { return m.X.Scale(v.X).AddScaled(m.Y, v.Y).AddScaled(m.Z, v.Z) }

// Mul returns m·n.
func (m Mat) Mul(n Mat) Mat { return Mat{m.MulVec(n.X), m.MulVec(n.Y), m.MulVec(n.Z)} }

// AddScaled returns m + s·n.
func (m Mat) AddScaled(n Mat, s float64) Mat {
	return Mat{m.X.AddScaled(n.X, s), m.Y.AddScaled(n.Y, s), m.Z.AddScaled(n.Z, s)}
}

// Transpose returns mᵀ.
func (m Mat) Transpose() Mat {
	return Mat{Vec{m.X.X, m.Y.X, m.Z.X}, Vec{m.X.Y, m.Y.Y, m.Z.Y}, Vec{m.X.Z, m.Y.Z, m.Z.Z}}
}

// Determinant is the factor by which m scales volumes; it is negative if m mirrors.
func (m Mat) Determinant() float64 { return m.X.Dot(m.Y.Cross(m.Z)) }

// Inverse returns m⁻¹. The matrix must not be singular.
func (m Mat) Inverse() Mat {
	det := m.Determinant()
	over := func(v Vec) Vec { return Vec{v.X / det, v.Y / det, v.Z / det} }
	return Mat{over(m.Y.Cross(m.Z)), over(m.Z.Cross(m.X)), over(m.X.Cross(m.Y))}.Transpose()
}

// Eigen diagonalises a symmetric matrix by Jacobi rotations: m = R·diag(values)·Rᵀ, where R is the
// rotation axes. A matrix that is already diagonal gets exactly the identity.
func (m Mat) Eigen() (values Vec, axes geom.Quat) {
	const maxSweeps, negligible = 16, 1e-12
	a := [3][3]float64{{m.X.X, m.X.Y, m.X.Z}, {m.X.Y, m.Y.Y, m.Y.Z}, {m.X.Z, m.Y.Z, m.Z.Z}}
	u, w := Vec{}, 1.0
	for step := range 3 * maxSweeps {
		k, p, q := step%3, (step+1)%3, (step+2)%3
		if math.Abs(a[p][q]) <= negligible*(math.Abs(a[p][p])+math.Abs(a[q][q])) {
			continue
		}
		// The lesser turn about axis k that clears a[p][q].
		cot := (a[p][p] - a[q][q]) / (a[p][q] + a[p][q])
		tan := math.Copysign(1, cot) / (math.Abs(cot) + math.Sqrt(float64(cot*cot)+1))
		cos := 1 / math.Sqrt(float64(tan*tan)+1)
		sin := float64(tan * cos)
		a[p][p] += float64(tan * a[p][q])
		a[q][q] -= float64(tan * a[p][q])
		a[k][p], a[k][q] = float64(cos*a[k][p])+float64(sin*a[k][q]), float64(cos*a[k][q])-float64(sin*a[k][p])
		a[p][k], a[q][k], a[p][q], a[q][p] = a[k][p], a[k][q], 0, 0

		halfCos := math.Sqrt((1 + cos) / 2)
		v := [3]Vec{{X: 1}, {Y: 1}, {Z: 1}}[k].Scale(sin / (halfCos + halfCos))
		u, w = u.Cross(v).AddScaled(u, halfCos).AddScaled(v, w), float64(w*halfCos)-u.Dot(v)
	}
	return Vec{a[0][0], a[1][1], a[2][2]}, geom.Quat{X: float32(u.X), Y: float32(u.Y), Z: float32(u.Z), W: float32(w)}
}
