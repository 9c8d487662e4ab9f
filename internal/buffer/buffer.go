// Package buffer grows the slices that a step reuses.
package buffer

import "slices"

// Resize returns s with length n. It keeps the contents if it can do so in place; otherwise it
// leaves room for as many again, so that a slowly growing scene seldom allocates.
func Resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, 2*n)
	}
	return s[:n]
}

// Extend returns s with at least n elements, the new ones zero.
func Extend[T any](s []T, n int) []T {
	if old := len(s); n > old {
		s = slices.Grow(s, n-old)[:n]
		clear(s[old:])
	}
	return s
}

// Reserve returns s with room for n elements in all. If it must grow, it at least doubles.
func Reserve[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s
	}
	return append(make([]T, 0, max(n, 2*cap(s))), s...)
}

// Blocks returns how many blocks of the given size it takes to hold n items.
func Blocks(n, size int) int { return (n + size - 1) / size }

// Block returns the bounds of one of those blocks.
func Block(n, size, index int) (first, end int) { return index * size, min(n, (index+1)*size) }
