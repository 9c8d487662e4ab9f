package pbd

import "github.com/archipelago-physics/archipelago/internal/base/buffer"

const (
	// A block has at least leastBlock items, and a list at most mostBlocks.
	leastBlock, mostBlocks = 1024, 32
	// line is how many counts fill a cache line.
	line = 16
)

// dealer is a stable counting sort that workers share by blocks. Each block counts its items by
// bucket, sum turns the counts into places, and each block then deals its items out.
type dealer struct {
	items, buckets, blocks int
	counts                 []int32
	// ends holds where each bucket ends.
	ends []int32
}

// begin cuts a list into at most so many blocks.
func (d *dealer) begin(items, buckets, most int) {
	d.items, d.buckets = items, buckets
	d.blocks = max(1, min(most, items/max(leastBlock, buckets)))
	d.counts = buffer.Resize(d.counts, d.blocks*d.stride())
}

// reserve makes room for begin.
func (d *dealer) reserve(items, buckets, most int) {
	d.counts = buffer.Reserve(d.counts[:0], max(1, min(most, items/leastBlock))*(buckets+line))
	d.ends = buffer.Reserve(d.ends[:0], buckets)
}

func (d *dealer) stride() int { return buffer.Blocks(d.buckets, line) * line }

// block returns a block's items, and its counts or its next places.
func (d *dealer) block(block int) (first, end int, counts []int32) {
	return d.items * block / d.blocks, d.items * (block + 1) / d.blocks, d.counts[block*d.stride():][:d.buckets]
}

func (d *dealer) sum() {
	d.ends = buffer.Resize(d.ends, d.buckets)
	total, stride := int32(0), d.stride()
	for bucket := range d.ends {
		for i := bucket; i < len(d.counts); i += stride {
			d.counts[i], total = total, total+d.counts[i]
		}
		d.ends[bucket] = total
	}
}
