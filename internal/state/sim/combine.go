package sim

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// Combine returns the friction or the restitution of two materials together.
func Combine(rule components.Combine, a, b float32) float32 {
	switch rule {
	case components.CombineGeometricMean:
		return geom.Sqrt(a * b)
	case components.CombineAverage:
		return (a + b) / 2
	case components.CombineMin:
		return min(a, b)
	case components.CombineMultiply:
		return a * b
	}
	return max(a, b)
}
