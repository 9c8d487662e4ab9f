package simd

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

func plainColumns() kernel.Columns {
	return kernel.Columns{MaxColumn: maxColumn}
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
