package ldl

import "github.com/archipelago-physics/archipelago/internal/base/vec64"

// Block is a 3×3 matrix, by its rows. It is passed by pointer, since Go would copy it through memory.
type Block [3]vec64.Vec

// Times returns b·v.
func (b *Block) Times(v vec64.Vec) vec64.Vec {
	return vec64.Vec{X: b[0].Dot(v), Y: b[1].Dot(v), Z: b[2].Dot(v)}
}

// Combine returns bᵀ·v: the rows, weighted by v.
func (b *Block) Combine(v vec64.Vec) vec64.Vec {
	return b[0].Scale(v.X).AddScaled(b[1], v.Y).AddScaled(b[2], v.Z)
}

// SetProduct sets b to p·qᵀ.
func (b *Block) SetProduct(p, q *Block) {
	for i := range b {
		v := p[i]
		b[i].X, b[i].Y, b[i].Z = v.Dot(q[0]), v.Dot(q[1]), v.Dot(q[2])
	}
}

// subtractProduct subtracts p·qᵀ.
func (b *Block) subtractProduct(p, q *Block) {
	for i := range b {
		v := p[i]
		b[i].X -= v.Dot(q[0])
		b[i].Y -= v.Dot(q[1])
		b[i].Z -= v.Dot(q[2])
	}
}

// subtractLower subtracts the lower half of p·qᵀ.
func (b *Block) subtractLower(p, q *Block) {
	b[0].X -= p[0].Dot(q[0])
	b[1].X -= p[1].Dot(q[0])
	b[1].Y -= p[1].Dot(q[1])
	b[2].X -= p[2].Dot(q[0])
	b[2].Y -= p[2].Dot(q[1])
	b[2].Z -= p[2].Dot(q[2])
}

// Diagonal returns the elements on the diagonal.
func (b *Block) Diagonal() vec64.Vec { return vec64.Vec{X: b[0].X, Y: b[1].Y, Z: b[2].Z} }

// AddDiagonal adds to them.
func (b *Block) AddDiagonal(v vec64.Vec) {
	b[0].X += v.X
	b[1].Y += v.Y
	b[2].Z += v.Z
}

// Mirror makes the block symmetric, from its lower half.
func (b *Block) Mirror() { b[0].Y, b[0].Z, b[1].Z = b[1].X, b[2].X, b[2].Y }

// invert inverts a symmetric block, given by its lower half. A row whose pivot is not above its
// floor is left out: its row and column of the inverse are zero. It reports whether any row is left.
func (b *Block) invert(floor *vec64.Vec) bool {
	over := func(pivot, floor float64) float64 {
		if pivot > floor {
			return 1 / pivot
		}
		return 0
	}
	d0 := over(b[0].X, floor.X)
	l10, l20 := float64(b[1].X*d0), float64(b[2].X*d0)
	d1 := over(b[1].Y-float64(l10*b[1].X), floor.Y)
	k21 := b[2].Y - float64(l20*b[1].X)
	l21 := float64(k21 * d1)
	d2 := over(b[2].Z-float64(l20*b[2].X)-float64(l21*k21), floor.Z)

	m20 := float64(l10*l21) - l20
	xz, yz := float64(m20*d2), -float64(l21*d2)
	xy := float64(m20*yz) - float64(l10*d1)
	b[0] = vec64.Vec{X: d0 + float64(l10*l10*d1) + float64(m20*xz), Y: xy, Z: xz}
	b[1] = vec64.Vec{X: xy, Y: d1 - float64(l21*yz), Z: yz}
	b[2] = vec64.Vec{X: xz, Y: yz, Z: d2}
	return d0+d1+d2 != 0
}
