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

// maxAbsRowsVek folds the rows into a few, so that each float stays in its place of a row.
func maxAbsRowsVek(largest, rows []float32) {
	var folded, magnitudes [512]float32
	span := len(folded) / len(largest) * len(largest)
	for at := 0; at < len(rows); at += span {
		n := copy(magnitudes[:span], rows[at:])
		vek32.Abs_Inplace(magnitudes[:n])
		vek32.Maximum_Inplace(folded[:n], magnitudes[:n])
	}
	maxAbsRows(largest, folded[:min(span, len(rows))])
}
