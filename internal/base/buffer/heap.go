package buffer

// Heap is a priority queue. Unlike container/heap it boxes nothing.
type Heap[T any] struct {
	// Before reports whether a must come out ahead of b.
	Before func(a, b T) bool
	items  []T
}

// Len returns the number of items.
func (h *Heap[T]) Len() int { return len(h.items) }

// Push adds an item.
func (h *Heap[T]) Push(item T) {
	h.items = append(h.items, item)
	for i := len(h.items) - 1; i > 0 && h.Before(item, h.items[(i-1)/2]); i = (i - 1) / 2 {
		h.items[i], h.items[(i-1)/2] = h.items[(i-1)/2], item
	}
}

// Pop removes the first item, of which there must be one.
func (h *Heap[T]) Pop() T {
	first, n := h.items[0], len(h.items)-1
	h.items[0], h.items = h.items[n], h.items[:n]
	for i, child := 0, 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && h.Before(h.items[child+1], h.items[child]) {
			child++
		}
		if !h.Before(h.items[child], h.items[i]) {
			break
		}
		h.items[i], h.items[child] = h.items[child], h.items[i]
	}
	return first
}
