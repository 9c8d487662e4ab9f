package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// Symmetric is a symmetric 3×3 matrix.
type Symmetric struct {
	// Diagonal is (xx, yy, zz) and Off is (yz, zx, xy).
	Diagonal, Off Vec3
}

func (s Symmetric) rows() Basis {
	d, o := s.Diagonal, s.Off
	return Basis{{X: d.X, Y: o.Z, Z: o.Y}, {X: o.Z, Y: d.Y, Z: o.X}, {X: o.Y, Y: o.X, Z: d.Z}}
}

// symmetric reads the upper triangle of rows.
func symmetric(rows Basis) Symmetric {
	return Symmetric{
		Diagonal: Vec3{X: rows[0].X, Y: rows[1].Y, Z: rows[2].Z},
		Off:      Vec3{X: rows[1].Z, Y: rows[0].Z, Z: rows[0].Y},
	}
}

func (s Symmetric) times(v Vec3) Vec3 { return s.rows().In(v) }

func (s Symmetric) add(t Symmetric) Symmetric {
	return Symmetric{s.Diagonal.Add(t.Diagonal), s.Off.Add(t.Off)}
}

// outer returns weight·v·vᵀ.
func outer(v Vec3, weight Float) Symmetric {
	w := v.Scale(weight)
	return symmetric(Basis{v.Scale(w.X), v.Scale(w.Y), v.Scale(w.Z)})
}
