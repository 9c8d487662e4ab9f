//go:build !purego

package simd

import (
	"math"

	"github.com/viterin/vek/vek32"
)

// These use only the calls of vek32 that round as the plain loops do.
// It refuses a destination that is also a source, so that case takes the loops.

// blockLength is how many floats go through all the calls of a pass before the
// next ones do, so that the later calls find them in the first-level cache.
const blockLength = 2048

func sameStart(a, b []float32) bool { return len(a) > 0 && &a[0] == &b[0] }

func addColumnVek(dst, src []float32) {
	checkLength(dst, src)
	if len(dst) == 0 || sameStart(dst, src) {
		addColumn(dst, src)
		return
	}
	vek32.Add_Inplace(dst, src)
}

func scaleColumnVek(dst, src []float32, s float32) {
	checkLength(dst, src)
	for start := 0; start < len(dst); start += blockLength {
		block := dst[start:min(start+blockLength, len(dst))]
		if !sameStart(dst, src) {
			copy(block, src[start:])
		}
		vek32.MulNumber_Inplace(block, s)
	}
}

func lerpColumnVek(dst, from, to []float32, t float32) {
	checkLength(dst, from)
	checkLength(dst, to)
	if sameStart(dst, from) {
		lerpColumn(dst, from, to, t)
		return
	}
	for start := 0; start < len(dst); start += blockLength {
		end := min(start+blockLength, len(dst))
		block := dst[start:end]
		copy(block, to[start:end])
		vek32.Sub_Inplace(block, from[start:end])
		vek32.MulNumber_Inplace(block, t)
		vek32.Add_Inplace(block, from[start:end])
	}
}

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
