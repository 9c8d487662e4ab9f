// Package ldl solves sparse symmetric systems of 3×3 blocks by LDLᵀ, in float64 and without pivoting.
// The caller chooses the order, and owns the memory.
package ldl

import "github.com/archipelago-physics/archipelago/internal/base/vec64"

// Column is one block column of a Matrix.
type Column struct {
	// Diagonal is the block on the diagonal, of which the lower half is read. Factor replaces it
	// with that of D⁻¹.
	Diagonal Block
	// Floor is the pivot at which a row drops out of the system: its unknown is then zero.
	Floor vec64.Vec
	// X is the right-hand side, which SolveRange replaces with the unknowns.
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
func (m Matrix) Factor() {
	for j := range m {
		m.Eliminate(j)
	}
}

// Eliminate factors a column, once those before it are done, and leaves the Schur complement in
// those after it.
func (m Matrix) Eliminate(column int) {
	c := &m[column]
	if !c.Diagonal.invert(&c.Floor) {
		for i := range c.Below {
			c.Below[i].Block = Block{}
		}
		return
	}
	for i := range c.Below {
		e := &c.Below[i]
		was, to := e.Block, &m[e.Row]
		e.SetProduct(&was, &c.Diagonal)
		to.Diagonal.subtractLower(&was, &e.Block)
		at := 0
		for k := i + 1; k < len(c.Below); k++ {
			for to.Below[at].Row != c.Below[k].Row {
				at++
			}
			to.Below[at].subtractProduct(&c.Below[k].Block, &e.Block)
		}
	}
}

// SolveRange solves a factored matrix for X: the columns from first to before end, which must be coupled
// with no others. The products are written out, since Go inlines none so long.
func (m Matrix) SolveRange(first, end int) {
	for j := first; j < end; j++ {
		c := &m[j]
		x := c.X
		for i := range c.Below {
			e := &c.Below[i]
			to := &m[e.Row].X
			to.X -= e.Block[0].Dot(x)
			to.Y -= e.Block[1].Dot(x)
			to.Z -= e.Block[2].Dot(x)
		}
		c.X.X, c.X.Y, c.X.Z = c.Diagonal[0].Dot(x), c.Diagonal[1].Dot(x), c.Diagonal[2].Dot(x)
	}
	for j := end - 1; j >= first; j-- {
		c := &m[j]
		for i := range c.Below {
			e := &c.Below[i]
			x := &m[e.Row].X
			c.X = c.X.Sub(e.Block[0].Scale(x.X).AddScaled(e.Block[1], x.Y).AddScaled(e.Block[2], x.Z))
		}
	}
}
