package buffer

import (
	"math/bits"
	"sync"
	"unsafe"
)

// Pool lends short lists that grow and shrink, cut from a few large blocks, so that they seldom
// allocate. Its zero value is ready, and any goroutine may use it.
type Pool[T any] struct {
	mutex sync.Mutex
	// block is what is left of the last one. cut and lists count what has been taken from them all.
	block      []T
	cut, lists int
	// free heads a chain of links for each power of two, and spare that of the links not in use.
	// Links are numbered from 1.
	free  [bits.UintSize]int32
	spare int32
	links []link[T]
}

type link[T any] struct {
	list []T
	next int32
}

// Resize returns a list of length n in place of one that the pool lent, or of nil. Its contents are
// kept only if it stays in place. For a length of 0 it returns nil.
func (p *Pool[T]) Resize(list []T, n int) []T {
	if n <= cap(list) && (n > 0 || list == nil) {
		return list[:n]
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if cap(list) > 0 {
		p.takeBack(list)
	}
	if n == 0 {
		return nil
	}
	return p.lend(n)[:n]
}

// Set is Resize to a copy of items.
func (p *Pool[T]) Set(list, items []T) []T {
	list = p.Resize(list, len(items))
	copy(list, items)
	return list
}

func (p *Pool[T]) takeBack(list []T) {
	if p.spare == 0 {
		p.links = append(p.links, link[T]{})
		p.spare = int32(len(p.links))
	}
	p.move(&p.spare, &p.free[bits.Len(uint(cap(list)-1))]).list = list
}

func (p *Pool[T]) lend(n int) []T {
	const leastBytes = 256
	var item T
	order := bits.Len(uint(max(n, leastBytes/int(unsafe.Sizeof(item))) - 1))
	if p.free[order] != 0 {
		return p.move(&p.free[order], &p.spare).list
	}
	room := 1 << order
	if len(p.block) < room {
		p.block = make([]T, max(room, p.cut, least[T]()))
	}
	list := p.block[:room:room]
	p.block, p.cut, p.lists = p.block[room:], p.cut+room, p.lists+1
	p.links = Reserve(p.links, p.lists)
	return list
}

// move takes the first link of one chain to the head of another.
func (p *Pool[T]) move(from, to *int32) *link[T] {
	number := *from
	l := &p.links[number-1]
	*from, l.next, *to = l.next, *to, number
	return l
}
