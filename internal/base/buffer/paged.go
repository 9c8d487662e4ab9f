package buffer

const pageSize = 256

// Paged is an array that takes memory only for the pages that are used, and never moves an element.
// The zero value is empty.
type Paged[T any] struct{ pages []*[pageSize]T }

// At returns an element, and makes its page if need be.
func (p *Paged[T]) At(i int32) *T {
	if element := p.Peek(i); element != nil {
		return element
	}
	p.pages = Extend(p.pages, int(i/pageSize)+1)
	p.pages[i/pageSize] = new([pageSize]T)
	return p.Peek(i)
}

// Cover makes the pages of all elements below n.
func (p *Paged[T]) Cover(n int32) {
	for i := int32(0); i < n; i += pageSize {
		p.At(i)
	}
}

// Peek returns an element, or nil if its page was never used.
func (p *Paged[T]) Peek(i int32) *T {
	if page := uint32(i) / pageSize; int(page) < len(p.pages) && p.pages[page] != nil {
		return &p.pages[page][uint32(i)%pageSize]
	}
	return nil
}

// Clear zeroes every element and keeps the memory.
func (p *Paged[T]) Clear() {
	for _, page := range p.pages {
		if page != nil {
			clear(page[:])
		}
	}
}

// Len returns an index above every element that is in use.
func (p *Paged[T]) Len() int32 { return int32(len(p.pages) * pageSize) }
