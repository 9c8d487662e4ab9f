package buffer

// Copy makes *to equal to from, in its own memory if that is large enough.
func Copy[T any](to *[]T, from []T) {
	*to = Resize(*to, len(from))
	copy(*to, from)
}
