package simd

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/kernel"
)

func plainColumns() kernel.Columns {
	return kernel.Columns{AddColumn: addColumn, ScaleColumn: scaleColumn, LerpColumn: lerpColumn, MaxColumn: maxColumn}
}

func addColumn(dst, src []float32) {
	checkLength(dst, src)
	for i, x := range src {
		dst[i] += x
	}
}

func scaleColumn(dst, src []float32, s float32) {
	checkLength(dst, src)
	for i, x := range src {
		dst[i] = x * s
	}
}

func lerpColumn(dst, from, to []float32, t float32) {
	checkLength(dst, from)
	checkLength(dst, to)
	for i, x := range from {
		dst[i] = float32((to[i]-x)*t) + x
	}
}

func maxColumn(column []float32) float32 {
	largest := float32(math.Inf(-1))
	for _, x := range column {
		if x > largest {
			largest = x
		}
	}
	// Which of two zeros wins would depend on the order of the comparisons.
	if len(column) == 0 || largest == 0 {
		return 0
	}
	return largest
}

func checkLength(dst, src []float32) {
	if len(dst) != len(src) {
		panic("simd: columns differ in length")
	}
}
