package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var columnLengths = []int{0, 1, 7, 8, 31, 33, 127, 512, 777, 2048, 4100}

func column(r *rand.Rand, n int, float func(*rand.Rand) float32) []float32 {
	c := make([]float32, n)
	for i := range c {
		c[i] = float(r)
	}
	return c
}

func TestMaxColumn(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	nan := float32(math.NaN())
	notPositive := func(r *rand.Rand) float32 { return -max(wild(r), 0) }
	sparse := func(r *rand.Rand) float32 { return []float32{nan, nan, signed(r)}[r.IntN(3)] }
	for _, table := range tables(t) {
		for _, n := range columnLengths {
			for i, float := range []func(*rand.Rand) float32{signed, wild, notPositive, sparse, func(*rand.Rand) float32 { return nan }} {
				x := column(r, n, float)
				numbers := slices.DeleteFunc(slices.Clone(x), func(x float32) bool { return math.IsNaN(float64(x)) })
				want := slices.Max(append(numbers, float32(math.Inf(-1))))
				if n == 0 || want == 0 {
					want = 0
				}
				if got := table.MaxColumn(x); bits(got) != bits(want) {
					t.Errorf("%s, %d floats of kind %d: got %v, want %v", table.Backend, n, i, got, want)
				}
			}
		}
	}
}

func TestColumnPassesGiveTheScalarBits(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 0))
	for _, table := range tables(t) {
		for _, n := range columnLengths {
			x, y, factor := column(r, n, signed), column(r, n, signed), signed(r)
			got := slices.Clone(x)
			table.SubColumn(got, y)
			table.ScaleColumn(got, factor)
			table.AddColumn(got, y)
			for i := range got {
				if want := float32((x[i]-y[i])*factor) + y[i]; bits(got[i]) != bits(want) {
					t.Fatalf("%s, float %d of %d: got %v, want %v", table.Backend, i, n, got[i], want)
				}
			}
			for _, width := range []int{1, 7, 12} {
				largest, want := make([]float32, width), make([]float32, width)
				rows := x[:n/width*width]
				for i, v := range rows {
					want[i%width] = max(want[i%width], v, -v)
				}
				if table.MaxAbsRows(largest, rows); !slices.Equal(largest, want) {
					t.Errorf("%s, %d floats in rows of %d: got %v, want %v", table.Backend, n, width, largest, want)
				}
			}
		}
	}
}

func TestColumnPassesDoNotAllocate(t *testing.T) {
	x, largest := make([]float32, 3000), make([]float32, 12)
	for _, table := range tables(t) {
		allocations := testing.AllocsPerRun(5, func() {
			table.MaxColumn(x)
			table.MaxAbsRows(largest, x)
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations", table.Backend, allocations)
		}
	}
}

func BenchmarkColumns(b *testing.B) {
	const n = 30000
	r := rand.New(rand.NewPCG(3, 0))
	from := column(r, n, tame)
	for _, table := range tables(b) {
		b.Run("Max/"+table.Backend, func(b *testing.B) {
			for b.Loop() {
				table.MaxColumn(from)
			}
		})
	}
}
