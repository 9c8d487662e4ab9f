// Package simd chooses how the engine's hot loops run: with AVX2, with NEON or
// in portable Go. Every back end gives the same bits, so the choice affects
// only speed. The build tag purego leaves the assembly out.
//
// The loops, called kernels, are written once in _asm/kernels; the generator in
// _asm prints the files named *_gen*. See docs/kernels.md.
package simd
