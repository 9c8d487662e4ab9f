package broadphase

import "math/bits"

// table maps 64-bit keys other than zero to numbers, by linear probing. It is at most half full.
type table struct {
	buckets []bucket // a power of two of them
	count   int
	shift   uint8 // turns a hash into an index
}

// bucket holds its key in halves so as to take 12 bytes, not 16.
type bucket struct {
	low, high uint32
	value     int32
}

func (b *bucket) key() uint64 { return uint64(b.high)<<32 | uint64(b.low) }

// home is the bucket where the search for a key starts.
func (t *table) home(key uint64) int {
	const golden = 0x9e3779b97f4a7c15 // 2⁶⁴/φ
	key *= golden
	return int((key ^ key>>32) * golden >> (t.shift & 63))
}

// seek returns the index of the key's bucket, or else of the empty one where it belongs.
func (t *table) seek(key uint64) (index int, present bool) {
	for i := t.home(key); ; i = (i + 1) & (len(t.buckets) - 1) {
		switch t.buckets[i].key() {
		case 0:
			return i, false
		case key:
			return i, true
		}
	}
}

func (t *table) get(key uint64) (int32, bool) {
	if t.count == 0 {
		return 0, false
	}
	i, present := t.seek(key)
	return t.buckets[i].value, present
}

func (t *table) put(key uint64, value int32) {
	t.reserve(1)
	i, present := t.seek(key)
	if !present {
		if t.count++; 2*t.count > len(t.buckets) {
			t.reserve(t.count)
			i, _ = t.seek(key)
		}
	}
	t.buckets[i] = bucket{uint32(key), uint32(key >> 32), value}
}

// delete closes the gap by moving later keys back, so it leaves no tombstone to slow searches.
func (t *table) delete(key uint64) {
	if t.count == 0 {
		return
	}
	gap, present := t.seek(key)
	if !present {
		return
	}
	mask := len(t.buckets) - 1
	for i := (gap + 1) & mask; t.buckets[i].key() != 0; i = (i + 1) & mask {
		if (i-t.home(t.buckets[i].key()))&mask >= (i-gap)&mask {
			t.buckets[gap], gap = t.buckets[i], i
		}
	}
	t.buckets[gap] = bucket{}
	t.count--
}

func (t *table) reserve(count int) {
	if count > len(t.buckets)/2 {
		t.rehash(max(4, bits.Len(uint(count-1))+1))
	}
}

func (t *table) rehash(log2Size int) {
	old := t.buckets
	t.buckets, t.shift = make([]bucket, 1<<log2Size), uint8(64-log2Size)
	for _, b := range old {
		if b.key() != 0 {
			i, _ := t.seek(b.key())
			t.buckets[i] = b
		}
	}
}

func (t *table) clear() {
	clear(t.buckets)
	t.count = 0
}
