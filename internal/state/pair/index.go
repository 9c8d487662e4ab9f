package pair

import "github.com/archipelago-physics/archipelago/broadphase"

// shards is how many workers may change the index at once, and as many more the bodies' lists.
const shards = 8

// index finds pairs by their colliders.
type index [shards]struct {
	broadphase.PairSet
	_ [24]byte // keeps neighbours off one cache line
}

func shardOf(a, b int32) int { return int(uint32(a+b) * 0x9e3779b9 >> 16 % shards) }

func (x *index) of(a, b int32) *broadphase.PairSet { return &x[shardOf(a, b)].PairSet }

func (x *index) len() (n int) {
	for i := range x {
		n += x[i].Len()
	}
	return n
}

func (x *index) reserve(n int) {
	const least = 128 // a few pairs spread unevenly
	for i := range x {
		x[i].Reserve(max(n/shards, least))
	}
}
