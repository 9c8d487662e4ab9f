package simd

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"

	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

func plainColumns() kernel.Columns {
	return kernel.Columns{MaxColumn: maxColumn, AddColumn: addColumn, SubColumn: subColumn, ScaleColumn: scaleColumn, MaxAbsRows: maxAbsRows}
}

func addColumn(x, y []float32) {
	for i := range x {
		x[i] += y[i]
	}
}

func subColumn(x, y []float32) {
	for i := range x {
		x[i] -= y[i]
	}
}

func scaleColumn(x []float32, factor float32) {
	for i := range x {
		x[i] *= factor
	}
}

func maxAbsRows(largest, rows []float32) {
	for ; len(rows) > 0; rows = rows[len(largest):] {
		for i, x := range rows[:len(largest)] {
			if x = geom.Abs(x); x > largest[i] {
				largest[i] = x
			}
		}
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
