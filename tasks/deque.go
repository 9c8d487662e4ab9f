package tasks

import "sync/atomic"

// deque holds the indices from front up to back, packed in one word so that a single
// compare-and-swap claims from either end.
//
// The word is its whole state. So a slow worker's swap that succeeds in a later loop than it was
// meant for is simply a valid claim in that loop.
type deque struct{ ends atomic.Uint64 }

func pack(front, back uint32) uint64          { return uint64(back)<<32 | uint64(front) }
func unpack(ends uint64) (front, back uint32) { return uint32(ends), uint32(ends >> 32) }

func (d *deque) fill(front, back uint32) { d.ends.Store(pack(front, back)) }

func (d *deque) takeFront() (index int, ok bool) {
	for {
		ends := d.ends.Load()
		front, back := unpack(ends)
		if front == back {
			return 0, false
		}
		if d.ends.CompareAndSwap(ends, pack(front+1, back)) {
			return int(front), true
		}
	}
}

func (d *deque) takeBack() (index int, ok bool) {
	for {
		ends := d.ends.Load()
		front, back := unpack(ends)
		if front == back {
			return 0, false
		}
		if d.ends.CompareAndSwap(ends, pack(front, back-1)) {
			return int(back - 1), true
		}
	}
}

func (d *deque) takeAll() (count int) {
	front, back := unpack(d.ends.Swap(0))
	return int(back - front)
}
