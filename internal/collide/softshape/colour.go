package softshape

import (
	"math/bits"
	"slices"
)

// Coloured is constraints in runs, within which no two share a particle.
type Coloured[T any] struct {
	All []T
	// Ends holds where each colour stops.
	Ends []int
}

// colour gives each constraint the first colour that its particles lack.
func colour[T any](constraints []T, particles int, ends func(*T) []int32) (c Coloured[T]) {
	waiting, taken := make([]int32, len(constraints)), make([]uint64, particles)
	for i := range waiting {
		waiting[i] = int32(i)
	}
	// A round hands out 64 colours.
	for len(waiting) > 0 {
		var members [64][]int32
		clear(taken)
		waiting = slices.DeleteFunc(waiting, func(i int32) bool {
			var busy uint64
			for _, p := range ends(&constraints[i]) {
				busy |= taken[p]
			}
			free := bits.TrailingZeros64(^busy)
			if free == 64 {
				return false
			}
			for _, p := range ends(&constraints[i]) {
				taken[p] |= 1 << free
			}
			members[free] = append(members[free], i)
			return true
		})
		for _, run := range members {
			for _, i := range run {
				c.All = append(c.All, constraints[i])
			}
			if len(run) > 0 {
				c.Ends = append(c.Ends, len(c.All))
			}
		}
	}
	return c
}
