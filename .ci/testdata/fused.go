// Package fused holds what .ci/no-fma must be able to find.
package fused

// MultiplyAdd is fused wherever the processor can.
func MultiplyAdd(a, b, c float32) float32 { return a*b + c }
