package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/kernel"
)

var columnLengths = []int{0, 1, 7, 8, 31, 33, 127, 512, 777, 2048, 4100}

func column(r *rand.Rand, n int, float func(*rand.Rand) float32) []float32 {
	c := make([]float32, n)
	for i := range c {
		c[i] = float(r)
	}
	return c
}

var columnPasses = []struct {
	name string
	run  func(table *kernel.Table, dst, a, b []float32)
	want func(dst, a, b float32) float32
}{
	{"Add", func(t *kernel.Table, dst, a, _ []float32) { t.AddColumn(dst, a) },
		func(dst, a, _ float32) float32 { return dst + a }},
	{"Scale", func(t *kernel.Table, dst, a, _ []float32) { t.ScaleColumn(dst, a, 0.3) },
		func(_, a, _ float32) float32 { return a * 0.3 }},
	{"Lerp", func(t *kernel.Table, dst, a, b []float32) { t.LerpColumn(dst, a, b, 0.3) },
		func(_, a, b float32) float32 { return a + float32((b-a)*0.3) }},
}

func TestColumnPasses(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for _, table := range tables(t) {
		for _, pass := range columnPasses {
			for _, n := range columnLengths {
				for target := range 3 { // a column of its own, or either source
					c := [][]float32{column(r, n, wild), column(r, n, wild), column(r, n, wild)}
					want := make([]float32, n)
					for i := range want {
						want[i] = pass.want(c[target][i], c[1][i], c[2][i])
					}
					pass.run(table, c[target], c[1], c[2])
					if !slices.EqualFunc(c[target], want, func(x, y float32) bool { return bits(x) == bits(y) }) {
						t.Errorf("%s %s: wrong for %d floats into column %d", table.Backend, pass.name, n, target)
					}
				}
			}
			long, short := make([]float32, 3), make([]float32, 2)
			if panicOf(func() { pass.run(table, long, short, short) }) == "" {
				t.Errorf("%s %s: accepted columns of different lengths", table.Backend, pass.name)
			}
		}
	}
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

func TestColumnPassesDoNotAllocate(t *testing.T) {
	dst, a, b := make([]float32, 3000), make([]float32, 3000), make([]float32, 3000)
	for _, table := range tables(t) {
		allocations := testing.AllocsPerRun(5, func() {
			for _, pass := range columnPasses {
				pass.run(table, dst, a, b)
			}
			table.MaxColumn(dst)
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations", table.Backend, allocations)
		}
	}
}

func BenchmarkColumns(b *testing.B) {
	const n = 30000
	r := rand.New(rand.NewPCG(3, 0))
	dst, from, to := column(r, n, tame), column(r, n, tame), column(r, n, tame)
	for _, table := range tables(b) {
		for _, pass := range columnPasses {
			b.Run(pass.name+"/"+table.Backend, func(b *testing.B) {
				for b.Loop() {
					pass.run(table, dst, from, to)
				}
			})
		}
		b.Run("Max/"+table.Backend, func(b *testing.B) {
			for b.Loop() {
				table.MaxColumn(from)
			}
		})
	}
}
