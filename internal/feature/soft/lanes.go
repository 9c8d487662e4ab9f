package soft

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// No kernel crosses lanes, so these finish their sums.

// ordered keeps the order of floats in that of integers, whose minimum needs no branch. It undoes itself.
func ordered(bits int32) int32 { return bits ^ bits>>31&math.MaxInt32 }

func least(lanes *kernel.Lanes) float32 {
	found := int32(math.MaxInt32)
	for _, x := range lanes {
		found = min(found, ordered(int32(math.Float32bits(x))))
	}
	return math.Float32frombits(uint32(ordered(found)))
}

func most(lanes *kernel.Lanes) float32 {
	found := int32(math.MinInt32)
	for _, x := range lanes {
		found = max(found, ordered(int32(math.Float32bits(x))))
	}
	return math.Float32frombits(uint32(ordered(found)))
}

func total(v *kernel.Vec3Lanes) vec64.Vec {
	var sum geom.Vec3
	for lane := range kernel.Width {
		sum = sum.Add(v.At(lane))
	}
	return vec64.From(sum)
}
