package manifold

import "github.com/archipelago-physics/archipelago/internal/base/kernel"

// Angles, as cosines.
const (
	exactCos    = 0.9999995 // 0.06°: two normals are the same but for rounding
	snapCos     = 0.99985   // 1°: a normal this near a face's becomes the face's
	mergeCos    = 0.9995    // 1.8°: contacts of different pieces share a manifold
	creaseCos   = 0.995     // 5.7°: the widest wedge of normals over an inactive edge
	parallelCos = 0.985     // 10°: two edges may touch along a line
	previousCos = 0.985     // 10°: a normal continues one of the last call
	capCos      = 0.98      // 11°: the cap of a cylinder or a cone, or a face against it, is tried
	clearCos    = 0.966     // 15°: features this far from parallel touch at one point only
	cornerCos   = 0.866     // 30°: two faces meet in a corner, rather than a bend in one surface
	steepCos    = 0.3       // 73°: a face is too steep to measure heights over it
	sideCos     = 0.2       // 78°: a cylinder's side is tried
)

// Lengths, as fractions of the smaller shape's inner radius.
const (
	weldRatio    = 0.002 // points this near are one
	biasRatio    = 0.001 // by this much an axis must beat a face of A
	deepRatio    = 0.25  // beyond this depth a local search is not trusted
	shallowRatio = 0.1   // nor beyond this one the answer for a curved piece
	flatRatio    = 0.02  // the least radius of curvature in a Newton step
	lookRatio    = 0.25  // pieces are listed at least this far beyond the margin
	grazeRatio   = 0.15  // a body this far under a plane still grazes it
	hoverRatio   = 0.05  // how far outside the shapes refine keeps its target
)

// A step along a curved surface is the last if it is shorter than settledRatio of the radius, which is its turn in rad.
const settledRatio = 1e-3

// lookCalls is for how many calls a child's fat bounds should hold it, if it goes on as it did.
const lookCalls = 12

// Where there is no piece to gather, the search widens by this factor, at most this many times.
const widening, widenings = 3, 3

// Unbounded is the distance of nothing, in metres.
const Unbounded = 1e30

// Caps on those lengths, in metres.
const (
	maxWeld  = 0.001
	maxBias  = 0.0005
	maxGraze = 0.005
)

// lesser and greater differ from the builtins in ignoring NaN and the sign of zero, which makes
// them several times faster.
func lesser(a, b float32) float32 {
	if b < a {
		return b
	}
	return a
}

func greater(a, b float32) float32 {
	if b > a {
		return b
	}
	return a
}

func clamp(x, low, high float32) float32 { return lesser(greater(x, low), high) }

// Tolerances returns the thresholds for the kernels that collide plain shapes, of which this
// package is the twin.
func Tolerances(margin, recheckGap float32) kernel.Tolerances {
	return kernel.Tolerances{
		Margin: margin, RecheckGap: recheckGap, WeldRatio: weldRatio, MaxWeld: maxWeld, BiasRatio: biasRatio, MaxBias: maxBias,
		SnapCos: snapCos, ParallelCos: parallelCos, ClearCos: clearCos,
	}
}
