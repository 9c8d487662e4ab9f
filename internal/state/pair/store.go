// Package pair keeps the pairs of bodies whose fat bounds overlap, with their manifolds.
package pair

import (
	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
	"github.com/archipelago-physics/archipelago/internal/state/adjacency"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// Pair is two bodies that may touch.
type Pair struct {
	// A and B are slots. A is the one that the manifolds' planes are fixed to.
	A, B int32
	// First is where its manifolds start in Store.Manifolds; it has room for Room and uses Count.
	First       int32
	Room, Count uint8
	// Classes holds two bits a manifold.
	Classes Classes
	// Sensor is set if one of the bodies is a sensor. Such a pair has no manifolds.
	Sensor, SensorIsB bool
	// Touching is set from a begin or enter event until the one that closes it.
	Touching bool
	// Listed is set while the pair is in Store.Active or due to enter it.
	Listed bool
	Cache  manifold.Cache
}

// Classes packs the classes of a pair's manifolds.
type Classes uint16

// At returns the class of one manifold.
func (c Classes) At(i int) graph.Class { return graph.Class(c >> (2 * i) & 3) }

// Entry is a pair in the active list, with copies of the fields that every step reads.
type Entry struct {
	Key               uint64
	Pair, A, B, First int32
	Classes           Classes
	Count             uint8
	Change            Change
}

// Change is what the narrow phase found that the rest of the step must act on.
type Change uint8

// The changes.
const (
	Same   Change = iota
	Dirty         // the number or the classes of the manifolds changed, or a sensor's overlap did
	Parted        // the fat bounds no longer overlap
)

// Store holds all pairs. The zero value is empty.
type Store struct {
	// All and CachedPose are indexed by pair number.
	All        []Pair
	CachedPose []kernel.CachedPose
	Manifolds  []kernel.Manifold
	// Of lists each body's pairs.
	Of adjacency.Lists
	// Active holds the pairs that have a moving body, by key, as of the last Merge. It may hold
	// removed pairs, whose Count is then 0.
	Active []Entry

	index broadphase.PairSet
	// incoming holds the keys of the pairs due to enter Active, with their numbers as A.
	incoming []radix.Item
	// unused holds the free pair numbers: those with room for one manifold, and for the most.
	unused [2][]int32
	// retired pairs were removed, and become unused once Merge has dropped their entries.
	// isRetired has a bit for each pair number.
	retired   []int32
	isRetired []uint64
	merge     merge
}

// Len returns the number of pairs.
func (s *Store) Len() int { return s.index.Len() }

// Find returns the number of the pair of two bodies.
func (s *Store) Find(a, b int32) (int32, bool) { return s.index.Get(a, b) }

// Prefetch starts to fetch what a Find or an Add of two bodies will read.
func (s *Store) Prefetch(a, b int32) { s.index.Prefetch(a, b) }

// Reserve makes room for n pairs.
func (s *Store) Reserve(n int) {
	if n <= cap(s.All) {
		return
	}
	s.All = buffer.Reserve(s.All, n)
	n = cap(s.All)
	s.isRetired = buffer.Extend(s.isRetired, n/64+1)
	s.CachedPose, s.Manifolds = buffer.Reserve(s.CachedPose, n), buffer.Reserve(s.Manifolds, n)
	s.Active, s.incoming = buffer.Reserve(s.Active, n), buffer.Reserve(s.incoming, n/8)
	s.unused[0], s.retired = buffer.Reserve(s.unused[0], n), buffer.Reserve(s.retired, n/4)
	s.merge.into = buffer.Reserve(s.merge.into[:0], n)
	s.Of.Reserve(n)
	s.index.Reserve(n)
}

// Add makes a pair that is not listed yet. A concave one gets room for several manifolds.
func (s *Store) Add(a, b int32, concave bool) int32 {
	room := uint8(1)
	if concave {
		room = manifold.MaxManifolds
	}
	id, first := int32(len(s.All)), int32(len(s.Manifolds))
	if unused := s.unusedWith(room); len(*unused) > 0 {
		last := len(*unused) - 1
		id, *unused = (*unused)[last], (*unused)[:last]
		first = s.All[id].First
	} else {
		s.Reserve(len(s.All) + 1)
		s.All, s.CachedPose = s.All[:id+1], s.CachedPose[:id+1]
		s.Manifolds = buffer.Reserve(s.Manifolds, int(first)+int(room))[:int(first)+int(room)]
	}
	s.All[id] = Pair{A: a, B: b, First: first, Room: room}
	s.CachedPose[id] = kernel.CachedPose{Budget: -1}
	s.Of.Add(id, a, b)
	s.index.Put(a, b, id)
	return id
}

func (s *Store) unusedWith(room uint8) *[]int32 { return &s.unused[min(room-1, 1)] }

// Remove forgets a pair. If it is listed, its entry stays until the next Merge.
func (s *Store) Remove(id int32) {
	p := &s.All[id]
	s.Of.Remove(id, p.A, p.B)
	s.index.Delete(p.A, p.B)
	p.A, p.B, p.Count = -1, -1, 0
	s.retired = append(s.retired, id)
	s.isRetired[id/64] |= 1 << (id % 64)
}

// Live reports whether the number belongs to a pair.
func (p *Pair) Live() bool { return p.A >= 0 }

// Other returns the body at the pair's other end.
func (p *Pair) Other(body int32) int32 { return p.A + p.B - body }

// SensorBody returns which of a sensor pair's bodies is the sensor.
func (p *Pair) SensorBody() int32 {
	if p.SensorIsB {
		return p.B
	}
	return p.A
}

// ManifoldsOf returns the manifolds that a pair has now.
func (s *Store) ManifoldsOf(p *Pair) []kernel.Manifold {
	return s.Manifolds[p.First : p.First+int32(p.Count)]
}
