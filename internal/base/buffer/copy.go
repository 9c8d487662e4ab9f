package buffer

// Copy makes *to equal to from, in its own memory if that is large enough.
func Copy[T any](to *[]T, from []T) {
	*to = Resize(*to, len(from))
	copy(*to, from)
}

// Each visits the elements of the pages that are in use, in order.
func (p *Paged[T]) Each(visit func(*T)) {
	for _, page := range p.pages {
		for i := 0; page != nil && i < pageSize; i++ {
			visit(&page[i])
		}
	}
}
