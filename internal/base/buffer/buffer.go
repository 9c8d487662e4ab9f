// Package buffer grows the slices that a step reuses.
package buffer

import (
	"math/bits"
	"unsafe"
)

// least is the room that a slice starts with, so that a small scene never outgrows it.
func least[T any]() int {
	const elements, bytes = 512, 32 << 10
	var element T
	return min(elements, bytes/int(unsafe.Sizeof(element)))
}

// Resize returns s with length n. It keeps the contents only if it can do so in place. A slice
// that has to grow a second time gets room for as many again, so that a growing scene seldom
// allocates and a steady one wastes little.
func Resize[T any](s []T, n int) []T {
	switch {
	case n <= cap(s):
		return s[:n]
	case cap(s) == 0:
		return make([]T, n, max(n+n/256+8, least[T]()))
	}
	return make([]T, n, 2*n)
}

// Extend returns s with at least n elements, the new ones zero.
func Extend[T any](s []T, n int) []T {
	switch old := len(s); {
	case n > cap(s):
		// Unlike append, make need not touch fresh pages, so a high index costs little.
		longer := make([]T, n, n+n/8+256)
		copy(longer, s)
		return longer
	case n > old:
		s = s[:n]
		clear(s[old:])
	}
	return s
}

// Reserve returns s with room for n elements in all. A large first allocation is exact. Later
// ones are a power of two, so two slices that each reserve the other's capacity settle.
func Reserve[T any](s []T, n int) []T {
	switch {
	case n <= cap(s):
		return s
	case cap(s) == 0:
		return make([]T, 0, max(n, least[T]()))
	}
	return append(make([]T, 0, 1<<bits.Len(uint(n-1))), s...)
}

// Blocks returns how many blocks of the given size it takes to hold n items.
func Blocks(n, size int) int { return (n + size - 1) / size }

// Block returns the bounds of one of those blocks.
func Block(n, size, index int) (first, end int) { return index * size, min(n, (index+1)*size) }
