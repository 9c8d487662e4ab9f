package kernel

// Columns holds the passes over whole columns of floats.
type Columns struct {
	// MaxColumn returns the largest element, or 0 if x is empty. NaN counts as −∞, and −0 as 0.
	MaxColumn func(x []float32) float32
}
