//go:build (amd64 || arm64) && !purego

package prefetch

import "unsafe"

// lines prefetches each cache line that holds one of the size bytes at start.
//
//go:noescape
func lines(start unsafe.Pointer, size uintptr)

// eight prefetches what each of eight pointers points to.
//
//go:noescape
func eight(pointers unsafe.Pointer)
