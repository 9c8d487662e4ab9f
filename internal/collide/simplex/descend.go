package simplex

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

const (
	// MaxIterations bounds a descent. Polytopes need a handful, curved shapes a few dozen.
	MaxIterations = 64
	// Precision is the relative error at which a distance or depth is final.
	Precision = 1e-6
	// rounding is the relative error of a float32 support point.
	rounding = 1.2e-7
)

// Convex is a shape known by its farthest point in any direction.
type Convex = interface {
	Support(dir geom.Vec3) geom.Vec3
}

// Vertex is a point W of B − A with the two points that it came from.
type Vertex struct {
	W    vec64.Vec
	A, B geom.Vec3
}

// Set makes v the point of B − A that lies least far along the unit vector axis.
func (v *Vertex) Set(a, b Convex, axis vec64.Vec) {
	dir := axis.Round()
	v.A, v.B = a.Support(dir), b.Support(dir.Neg())
	v.W = vec64.From(v.B).Sub(vec64.From(v.A))
}

// Noise returns the length below which v says nothing. It follows the point nearer the origin:
// a far one belongs to a large flat face or long edge, whose other ends are just as exact.
func (v *Vertex) Noise() float64 {
	lengthSq := v.A.LengthSq()
	if other := v.B.LengthSq(); other < lengthSq {
		lengthSq = other
	}
	return float64(rounding*math.Sqrt(float64(lengthSq))) + 1e-10
}

// Outcome says how a descent ended.
type Outcome uint8

// The outcomes of a descent.
const (
	Apart    Outcome = iota // the distance is final
	Beyond                  // the distance is a lower bound above the limit
	Touching                // the simplex holds the origin, to within rounding
)

// Descend restarts the simplex from the guess axis and walks it to the point of B − A nearest the
// origin. It returns the distance and the unit direction from A to B.
func (s *Simplex) Descend(a, b Convex, axis vec64.Vec, limit float64) (float64, vec64.Vec, Outcome) {
	var v Vertex
	s.Count = 0
	axis = axis.Unit()
	distance := math.MaxFloat64
	// Rounding can tilt the last axis of a curved shape; the best is the one that separates most.
	bestAxis, bestGap := axis, -math.MaxFloat64
	for range MaxIterations {
		v.Set(a, b, axis)
		gap, noise := v.W.Dot(axis), v.Noise()
		if gap > limit {
			s.Count = 0
			s.Push(&v)
			s.Reduce()
			return gap, axis, Beyond
		}
		if distance-gap <= float64(Precision*distance)+noise || !s.Push(&v) {
			return distance, axis, Apart
		}
		if gap > bestGap {
			bestAxis, bestGap = axis, gap
		}
		s.Reduce()
		nearer := s.Nearest.Length()
		if nearer <= noise {
			return 0, axis, Touching
		}
		if !(nearer < distance) {
			break
		}
		distance, axis = nearer, s.Nearest.Scale(1/nearer)
	}
	return distance, bestAxis, Apart
}
