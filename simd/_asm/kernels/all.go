// Package kernels defines the engine's kernels and the memory that they work on. The generator
// prints each as AVX2, NEON and portable Go. docs/solver.md derives the equations.
//
// Inside the solver, time is counted in substeps of length h: a velocity is a displacement δ = h·v,
// and a multiplier λ is an impulse times h.
package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// All lists every kernel.
func All() []Definition {
	all := append(bodyKernels(), pairKernels()...)
	all = append(all, childKernels()...)
	all = append(all, triangleKernels()...)
	all = append(all, contactKernels()...)
	all = append(all, boxKernels()...)
	all = append(all, sweepKernels()...)
	all = append(all, pointKernels()...)
	all = append(all, softKernels()...)
	return append(all, jointKernels()...)
}
