// Package ldl solves sparse symmetric systems of 3×3 blocks by LDLᵀ, in float64 and without pivoting.
// The caller chooses the order, and owns the memory.
package ldl

import "github.com/archipelago-physics/archipelago/internal/base/vec64"

// Column is one block column of a Matrix.
type Column struct {
	// Diagonal is the block on the diagonal. Factor replaces it with that of D⁻¹.
	Diagonal Block
	// Floor is the pivot at which a row drops out of the system: its unknown is then zero.
	Floor vec64.Vec
	// X is the right-hand side, which Solve replaces with the unknowns.
	X vec64.Vec
	// Below holds the blocks under the diagonal, by rising row. It must have room for the fill: of
	// any two of its rows, the greater is in the lesser's column.
	Below []Entry
}

// Entry is a block under the diagonal. Factor replaces it with that of L.
type Entry struct {
	Block
	Row int32
}

// Matrix is the lower half of a symmetric matrix.
type Matrix []Column

// Factor factors the matrix in place.
func (m Matrix) Factor() { m.Eliminate(len(m)) }

// Eliminate factors the first columns, and leaves their Schur complement in the rest.
func (m Matrix) Eliminate(columns int) {
	for j := range m[:columns] {
		c := &m[j]
		c.Diagonal.Invert(c.Floor)
		for i := range c.Below {
			e := &c.Below[i]
			var l Block
			l.SetProduct(&e.Block, &c.Diagonal)
			to := &m[e.Row]
			to.Diagonal.AddProduct(&e.Block, &l, -1)
			at := 0
			for k := i + 1; k < len(c.Below); k++ {
				for to.Below[at].Row != c.Below[k].Row {
					at++
				}
				to.Below[at].AddProduct(&c.Below[k].Block, &l, -1)
			}
			e.Block = l
		}
	}
}

// Solve solves a factored matrix for X.
func (m Matrix) Solve() {
	for j := range m {
		c := &m[j]
		for i := range c.Below {
			e := &c.Below[i]
			m[e.Row].X = m[e.Row].X.Sub(e.Times(c.X))
		}
	}
	for j := len(m) - 1; j >= 0; j-- {
		c := &m[j]
		x := c.Diagonal.Times(c.X)
		for i := range c.Below {
			e := &c.Below[i]
			x = x.Sub(e.Combine(m[e.Row].X))
		}
		c.X = x
	}
}
