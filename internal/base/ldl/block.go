package ldl

import "github.com/archipelago-physics/archipelago/internal/base/vec64"

// Block is a 3×3 matrix, by its rows. It is passed by pointer, since Go would copy it through memory.
type Block [3]vec64.Vec

// Times returns b·v.
func (b *Block) Times(v vec64.Vec) vec64.Vec {
	return vec64.Vec{
		X: float64(b[0].X*v.X) + float64(b[0].Y*v.Y) + float64(b[0].Z*v.Z),
		Y: float64(b[1].X*v.X) + float64(b[1].Y*v.Y) + float64(b[1].Z*v.Z),
		Z: float64(b[2].X*v.X) + float64(b[2].Y*v.Y) + float64(b[2].Z*v.Z),
	}
}

// Combine returns bᵀ·v: the rows, weighted by v.
func (b *Block) Combine(v vec64.Vec) vec64.Vec {
	return vec64.Vec{
		X: float64(b[0].X*v.X) + float64(b[1].X*v.Y) + float64(b[2].X*v.Z),
		Y: float64(b[0].Y*v.X) + float64(b[1].Y*v.Y) + float64(b[2].Y*v.Z),
		Z: float64(b[0].Z*v.X) + float64(b[1].Z*v.Y) + float64(b[2].Z*v.Z),
	}
}

// SetProduct sets b to p·qᵀ.
func (b *Block) SetProduct(p, q *Block) {
	for i := range b {
		v := p[i]
		b[i] = vec64.Vec{X: v.Dot(q[0]), Y: v.Dot(q[1]), Z: v.Dot(q[2])}
	}
}

// AddProduct adds s·p·qᵀ.
func (b *Block) AddProduct(p, q *Block, s float64) {
	for i := range b {
		v := p[i].Scale(s)
		b[i] = b[i].Add(vec64.Vec{X: v.Dot(q[0]), Y: v.Dot(q[1]), Z: v.Dot(q[2])})
	}
}

// Diagonal returns the elements on the diagonal.
func (b *Block) Diagonal() vec64.Vec { return vec64.Vec{X: b[0].X, Y: b[1].Y, Z: b[2].Z} }

// AddDiagonal adds to them.
func (b *Block) AddDiagonal(v vec64.Vec) {
	b[0].X += v.X
	b[1].Y += v.Y
	b[2].Z += v.Z
}

// Invert inverts a symmetric block. A row whose pivot is not above its floor is left out: its row
// and column of the inverse are zero.
func (b *Block) Invert(floor vec64.Vec) {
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
}
