// Package radix sorts by integer keys, in place, several times as fast as by comparisons.
package radix

import "math/bits"

// Item is a key and what it stands for.
type Item struct {
	Key  uint64
	A, B int32
}

const (
	digitBits = 8
	digits    = 1 << digitBits
	// few is the length up to which insertion is faster.
	few = 32
)

// Sort orders items by key. Those with equal keys end in no particular order.
func Sort(items []Item) {
	if len(items) <= few {
		insert(items)
		return
	}
	var differing uint64
	sorted := true
	for i := 1; i < len(items); i++ {
		differing |= items[i].Key ^ items[0].Key
		sorted = sorted && items[i-1].Key <= items[i].Key
	}
	if sorted {
		return
	}
	first := int32(0)
	for _, end := range deal(items, max(bits.Len64(differing)-digitBits, 0)) {
		if end-first > 1 {
			Sort(items[first:end])
		}
		first = end
	}
}

// deal groups items by the digit at a bit position, and returns where each group ends.
func deal(items []Item, shift int) (ends [digits]int32) {
	digit := func(item Item) uint8 { return uint8(item.Key >> (shift & 63)) }
	for _, item := range items {
		ends[digit(item)]++
	}
	var next [digits]int32
	total := int32(0)
	for d, count := range ends {
		next[d], ends[d], total = total, total+count, total+count
	}
	for d := range next {
		for ; next[d] < ends[d]; next[d]++ {
			item := items[next[d]]
			for to := digit(item); int(to) != d; to = digit(item) {
				item, items[next[to]] = items[next[to]], item
				next[to]++
			}
			items[next[d]] = item
		}
	}
	return ends
}

func insert(items []Item) {
	for i, item := range items {
		for ; i > 0 && items[i-1].Key > item.Key; i-- {
			items[i] = items[i-1]
		}
		items[i] = item
	}
}
