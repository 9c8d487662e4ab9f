//go:build !purego

package simd

import (
	"math"

	"github.com/viterin/vek/vek32"
)

// maxColumnVek folds the column into a short one: vek32.Max promises nothing about NaN or infinity.
func maxColumnVek(column []float32) float32 {
	var largest [128]float32
	if len(column) < 4*len(largest) {
		return maxColumn(column)
	}
	for i := range largest {
		largest[i] = float32(math.Inf(-1))
	}
	for len(column) > 0 {
		n := min(len(column), len(largest))
		vek32.Maximum_Inplace(largest[:n], column[:n])
		column = column[n:]
	}
	return maxColumn(largest[:])
}
