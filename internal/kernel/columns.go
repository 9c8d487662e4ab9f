package kernel

// Columns holds the passes over whole columns of floats. The slices of one call
// must have the same length, which may be zero. The destination may be one of
// the sources, but must not overlap one in any other way.
type Columns struct {
	// AddColumn computes dst += src.
	AddColumn func(dst, src []float32)
	// ScaleColumn computes dst = src·s.
	ScaleColumn func(dst, src []float32, s float32)
	// LerpColumn computes dst = from + (to − from)·t.
	LerpColumn func(dst, from, to []float32, t float32)
	// MaxColumn returns the largest element, or 0 if x is empty. NaN counts as −∞, and −0 as 0.
	MaxColumn func(x []float32) float32
}
