package ldl

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// banded returns a positive definite matrix with some blocks under each of its diagonal, and its
// product with x as the right-hand side.
func banded(r *rand.Rand, width int, x []vec64.Vec) Matrix {
	random := func() (b Block) {
		for i := range b {
			b[i] = vec64.Vec{X: r.Float64() - 0.5, Y: r.Float64() - 0.5, Z: r.Float64() - 0.5}
		}
		return b
	}
	m := make(Matrix, len(x))
	for j := range m {
		c := &m[j]
		c.Diagonal = random()
		c.Diagonal.Mirror()
		c.Diagonal.AddDiagonal(vec64.Vec{X: 2, Y: 3, Z: 4}.Scale(float64(1 + 2*width)))
		c.X = c.X.Add(c.Diagonal.Times(x[j]))
		for row := j + 1; row <= min(j+width, len(m)-1); row++ {
			e := Entry{random(), int32(row)}
			c.Below, c.X, m[row].X = append(c.Below, e), c.X.Add(e.Combine(x[row])), m[row].X.Add(e.Times(x[j]))
		}
	}
	return m
}

func TestSolveFindsTheUnknowns(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for width := range 5 {
		x := make([]vec64.Vec, 12)
		for i := range x {
			x[i] = vec64.Vec{X: r.Float64(), Y: r.Float64(), Z: r.Float64()}
		}
		// The rows that drop out are those whose unknowns are zero anyway.
		x[3].Y, x[7] = 0, vec64.Vec{}
		m := banded(r, width, x)
		m[3].Floor.Y, m[3].X.Y = math.Inf(1), 1e9
		m[7].Floor, m[7].X.X = vec64.Vec{X: 1e9, Y: 1e9, Z: 1e9}, -1e9
		m.Factor()
		m.SolveRange(0, len(m))
		for i := range m {
			if off := m[i].X.Sub(x[i]).Length(); !(off < 1e-12) {
				t.Errorf("width %d: unknown %d is %v, want %v", width, i, m[i].X, x[i])
			}
		}
	}
}
