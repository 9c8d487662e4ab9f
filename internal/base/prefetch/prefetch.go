// Package prefetch asks the processor for memory ahead of its use. It changes no result, and does
// nothing where there is no assembly.
package prefetch

import "unsafe"

// Row starts to bring all of *row into the cache.
func Row[T any](row *T) { lines(unsafe.Pointer(row), unsafe.Sizeof(*row)) }

// Rows starts to bring the first cache line of eight rows into the cache.
func Rows[T any](rows *[8]*T) { eight(unsafe.Pointer(rows)) }

// Slice starts to bring the first so many bytes of a slice into the cache.
func Slice[T any](s []T, bytes uintptr) {
	if len(s) > 0 {
		lines(unsafe.Pointer(&s[0]), min(bytes, uintptr(len(s))*unsafe.Sizeof(s[0])))
	}
}
