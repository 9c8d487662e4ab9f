// Package kernel declares what the SIMD kernels work on, and the [Table] through
// which they are called. Package simd fills the table.
//
// A batch holds [Width] items as a struct of arrays; a row holds one. Both are
// printed from the structs in simd/_asm/kernels, into the files named *_gen.go.
package kernel
