package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// The zero Float stands for a term that is absent. These helpers leave such terms out while the
// kernel is generated, so that general matrix code costs no more than code written for the case.

func absent(a Float) bool { return a == Float{} }

func plus(a, b Float) Float {
	switch {
	case absent(a):
		return b
	case absent(b):
		return a
	}
	return a.Add(b)
}

func minus(a, b Float) Float {
	switch {
	case absent(b):
		return a
	case absent(a):
		return b.Neg()
	}
	return a.Sub(b)
}

func product(a, b Float) Float {
	if absent(a) || absent(b) {
		return Float{}
	}
	return a.Mul(b)
}

func sparseDot(v, w Vec3) Float {
	return plus(plus(product(v.X, w.X), product(v.Y, w.Y)), product(v.Z, w.Z))
}

func sparseCross(v, w Vec3) Vec3 {
	return Vec3{
		X: minus(product(v.Y, w.Z), product(v.Z, w.Y)),
		Y: minus(product(v.Z, w.X), product(v.X, w.Z)),
		Z: minus(product(v.X, w.Y), product(v.Y, w.X)),
	}
}

func sparseTimes(s Symmetric, v Vec3) Vec3 {
	rows := s.rows()
	return Vec3{X: sparseDot(rows[0], v), Y: sparseDot(rows[1], v), Z: sparseDot(rows[2], v)}
}
