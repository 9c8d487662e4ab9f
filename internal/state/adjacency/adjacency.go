// Package adjacency lists the edges, such as pairs or joints, that meet at each body.
package adjacency

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

// Lists holds a doubly linked list of edge ends for each body. The zero value is empty.
type Lists struct {
	// An end is numbered 2·edge + side + 1, so that zero means none.
	first []int32
	links []link
}

type link struct{ next, previous int32 }

// Reserve makes room for edges numbered below n.
func (l *Lists) Reserve(n int) { l.links = buffer.Reserve(l.links, 2*n+1) }

// Include makes room for a body's list, so that a high number does not stall the step of its first edge.
func (l *Lists) Include(body int32) { l.first = buffer.Extend(l.first, int(body)+1) }

// Expect makes room for Attach to enter edges numbered below n.
func (l *Lists) Expect(n int) { l.links = buffer.Extend(l.links, 2*n+1) }

// Add enters an edge at its two bodies. A negative body is the world, which has no list.
func (l *Lists) Add(edge, a, b int32) {
	l.Expect(int(edge) + 1)
	l.Include(max(a, b))
	for side, body := range [2]int32{a, b} {
		if body >= 0 {
			l.Attach(edge, int32(side), body)
		}
	}
}

// Remove takes out an edge that was added with the same bodies.
func (l *Lists) Remove(edge, a, b int32) {
	for side, body := range [2]int32{a, b} {
		if body >= 0 {
			l.Detach(edge, int32(side), body)
		}
	}
}

// Attach is Add for side 0 or 1 of an edge, and makes no room. Workers may attach and detach at
// different bodies at once.
func (l *Lists) Attach(edge, side, body int32) {
	end, next := 2*edge+side+1, l.first[body]
	if l.links[end], l.first[body] = (link{next: next}), end; next != 0 {
		l.links[next].previous = end
	}
}

// Detach undoes Attach.
func (l *Lists) Detach(edge, side, body int32) {
	end := l.links[2*edge+side+1]
	if end.next != 0 {
		l.links[end.next].previous = end.previous
	}
	if end.previous == 0 {
		l.first[body] = end.next
	} else {
		l.links[end.previous].next = end.next
	}
}

// Any reports whether the body has an edge.
func (l *Lists) Any(body int32) bool { return int(body) < len(l.first) && l.first[body] != 0 }

// List is one body's edges.
type List struct {
	lists *Lists
	body  int32
}

// At returns a body's list.
func (l *Lists) At(body int32) List { return List{l, body} }

// Edges yields the list's edges. The one being visited may be removed. It is a method and not a
// returned closure, so that a loop over it allocates nothing whether it is inlined or not.
func (l List) Edges(yield func(int32) bool) {
	if !l.lists.Any(l.body) {
		return
	}
	for end := l.lists.first[l.body]; end != 0; {
		next := l.lists.links[end].next
		if !yield((end - 1) / 2) {
			return
		}
		end = next
	}
}
