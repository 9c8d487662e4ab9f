// Package handle has a table whose numbers are never given out twice, so that an old one cannot be
// mistaken for a new one. It takes memory for the entries that it holds, not for those that it has held.
//
// A table is a value: an edit copies one path of a trie, and leaves every copy of the table as it was.
package handle

import "math"

// The trie takes a handle's digits from the lowest up, so that small handles have short paths.
const (
	bits   = 4
	fanout = 1 << bits
)

// Entry is what a handle stands for. The zero value is that of one which is freed, or yet to be issued.
type Entry[T any] struct {
	Value *T
	// Removed is set if the handle lasts only for those who have it already.
	Removed bool
}

// Usable reports whether the handle may be put to a new use.
func (e Entry[T]) Usable() bool { return e.Value != nil && !e.Removed }

type node[T any] struct {
	Entry[T]
	children [fanout]*node[T]
}

// Table maps handles to entries. The zero value is empty.
type Table[T any] struct {
	root *node[T]
	// Last is the latest handle that was issued. They count from 1.
	Last uint32
}

// At returns a handle's entry.
func (t Table[T]) At(h uint32) Entry[T] {
	for n := t.root; n != nil; n, h = n.children[h%fanout], h>>bits {
		if h == 0 {
			return n.Entry
		}
	}
	return Entry[T]{}
}

// Add issues a handle for a value. It returns 0 if they have run out.
func (t *Table[T]) Add(value *T) uint32 {
	if t.Last == math.MaxUint32 {
		return 0
	}
	t.Last++
	t.Set(t.Last, Entry[T]{Value: value})
	return t.Last
}

// Set replaces a handle's entry.
func (t *Table[T]) Set(h uint32, e Entry[T]) { t.root = t.root.with(h, e) }

func (n *node[T]) with(h uint32, e Entry[T]) *node[T] {
	edited := n.orEmpty()
	if h == 0 {
		edited.Entry = e
	} else {
		edited.children[h%fanout] = edited.children[h%fanout].with(h>>bits, e)
	}
	if edited == (node[T]{}) {
		return nil
	}
	return &edited
}

func (n *node[T]) orEmpty() node[T] {
	if n == nil {
		return node[T]{}
	}
	return *n
}

// Diff visits the handles whose entries differ, in no useful order. It skips what the tables share.
func Diff[T any](from, to Table[T], visit func(h uint32, was, now Entry[T])) {
	diff(from.root, to.root, 0, 0, visit)
}

func diff[T any](from, to *node[T], h uint32, shift uint, visit func(uint32, Entry[T], Entry[T])) {
	if from == to {
		return
	}
	was, now := from.orEmpty(), to.orEmpty()
	if was.Entry != now.Entry {
		visit(h, was.Entry, now.Entry)
	}
	for digit := range uint32(fanout) {
		diff(was.children[digit], now.children[digit], h|digit<<shift, shift+bits, visit)
	}
}

// Each visits the entries that are not freed, in no useful order.
func (t Table[T]) Each(visit func(h uint32, e Entry[T])) {
	Diff(Table[T]{}, t, func(h uint32, _, e Entry[T]) { visit(h, e) })
}
