package kernel

import "unsafe"

// Columns holds the passes over whole columns of floats.
type Columns struct {
	// MaxColumn returns the largest element, or 0 if x is empty. NaN counts as −∞, and −0 as 0.
	MaxColumn func(x []float32) float32
	// AddColumn and SubColumn change x by a column of its length, and ScaleColumn by a factor.
	AddColumn, SubColumn func(x, y []float32)
	ScaleColumn          func(x []float32, factor float32)
	// MaxAbsRows raises each of largest to the greatest magnitude in its place of any row. The rows
	// are as long as it is, up to 32 floats, and hold no NaN.
	MaxAbsRows func(largest, rows []float32)
}

// Floats returns the memory of rows that hold nothing but float32.
func Floats[Row any](rows []Row) []float32 {
	var row Row
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*int(unsafe.Sizeof(row)/4))
}
