// Package cow has a sparse array whose copies share memory until one of them is written.
//
// It is a radix tree with counted references. A copy takes constant time, a write copies one path,
// and a comparison skips what is shared. The counts only serve to reuse nodes: an array that is
// simply dropped is collected as usual.
package cow

const (
	bits   = 4
	fanout = 1 << bits
	levels = 6
	// Len bounds the indices.
	Len = 1 << (bits * levels)
)

// node is a leaf if it has items.
type node[T any] struct {
	holders  int
	children [fanout]*node[T]
	items    *[fanout]item[T]
}

type item[T any] struct {
	// write numbers the Set that stored the value, from 1.
	write uint64
	value T
}

// Array is a sparse array. The zero value is empty. Copy it with [Family.Copy] only.
type Array[T any] struct{ root *node[T] }

// Family is what arrays that share memory have in common. The zero value is ready.
type Family[T any] struct {
	writes           uint64
	branches, leaves []*node[T]
}

func digit(index int32, level int) int32 { return index >> (bits * level) % fanout }

// Get returns an element, which must not be written, or nil if it was never set.
func (a *Array[T]) Get(index int32) *T {
	n := a.root
	for level := levels - 1; level > 0 && n != nil; level-- {
		n = n.children[digit(index, level)]
	}
	if n == nil || n.items[digit(index, 0)].write == 0 {
		return nil
	}
	return &n.items[digit(index, 0)].value
}

// Set stores an element of a, and of no copy of a.
func (f *Family[T]) Set(a *Array[T], index int32, value *T) {
	link := &a.root
	for level := levels - 1; level > 0; level-- {
		link = &f.own(link, false).children[digit(index, level)]
	}
	f.writes++
	f.own(link, true).items[digit(index, 0)] = item[T]{f.writes, *value}
}

// own makes link the only holder of its node.
func (f *Family[T]) own(link **node[T], leaf bool) *node[T] {
	old := *link
	if old != nil && old.holders == 1 {
		return old
	}
	n := f.take(leaf)
	switch {
	case old == nil && leaf:
		clear(n.items[:])
	case old == nil:
	case leaf:
		*n.items = *old.items
	default:
		n.children = old.children
		for _, child := range n.children {
			child.hold()
		}
	}
	f.release(old)
	*link = n
	return n
}

func (f *Family[T]) spares(leaf bool) *[]*node[T] {
	if leaf {
		return &f.leaves
	}
	return &f.branches
}

func (f *Family[T]) take(leaf bool) *node[T] {
	var n *node[T]
	if spares := f.spares(leaf); len(*spares) > 0 {
		last := len(*spares) - 1
		n, (*spares)[last], *spares = (*spares)[last], nil, (*spares)[:last]
	} else if n = new(node[T]); leaf {
		n.items = new([fanout]item[T])
	}
	n.holders = 1
	return n
}

func (n *node[T]) hold() {
	if n != nil {
		n.holders++
	}
}

func (f *Family[T]) release(n *node[T]) {
	if n == nil {
		return
	}
	if n.holders--; n.holders > 0 {
		return
	}
	for _, child := range n.children {
		f.release(child)
	}
	clear(n.children[:])
	spares := f.spares(n.items != nil)
	*spares = append(*spares, n)
}

// Copy makes to equal to from.
func (f *Family[T]) Copy(to, from *Array[T]) {
	from.root.hold()
	f.release(to.root)
	to.root = from.root
}

// Diff visits, in order, the indices whose elements in two arrays of one family were not stored
// by the same Set.
func Diff[T any](a, b *Array[T], visit func(index int32)) { diff(a.root, b.root, levels-1, 0, visit) }

func diff[T any](a, b *node[T], level int, prefix int32, visit func(int32)) {
	if a == b {
		return
	}
	for i := range int32(fanout) {
		if level > 0 {
			diff(a.child(i), b.child(i), level-1, prefix<<bits|i, visit)
		} else if a.write(i) != b.write(i) {
			visit(prefix<<bits | i)
		}
	}
}

func (n *node[T]) child(i int32) *node[T] {
	if n == nil {
		return nil
	}
	return n.children[i]
}

func (n *node[T]) write(i int32) uint64 {
	if n == nil {
		return 0
	}
	return n.items[i].write
}
