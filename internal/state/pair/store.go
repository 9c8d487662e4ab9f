// Package pair keeps the pairs of colliders whose fat bounds overlap, with their manifolds.
package pair

import (
	"context"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/base/sieve"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
	"github.com/archipelago-physics/archipelago/internal/state/adjacency"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/tasks"
)

// Pair is two colliders that may touch.
type Pair struct {
	// A and B are their bodies' slots. A is the one that the manifolds' planes are fixed to.
	A, B int32
	// ColliderA and ColliderB are their numbers. That of a body's own is its slot.
	ColliderA, ColliderB int32
	// First is where its Count manifolds start in Store.Manifolds. order gives its Room; with none, First means nothing.
	First, Count int32
	order        uint8
	// Composite is set if a body has a compound, a mesh or a heightfield. The pair then has children.
	Composite bool
	// Sensor is set if one of the bodies is a sensor. Such a pair has no manifolds.
	Sensor, SensorIsB bool
	// Touching is set from a begin or enter event until the one that closes it.
	Touching bool
	// Listed is set if the pair will be in Store.Active after the next Merge.
	Listed bool
	// Cache is that of two convex shapes.
	Cache manifold.Cache
}

// Entry is a pair in the active list, with copies of the fields that every step reads.
type Entry struct {
	Key               uint64
	Pair, A, B, First int32
	Count             int32
	Change            Change
	// Attached is set unless both colliders are their bodies' own.
	Attached bool
}

// Change is what the narrow phase found that the rest of the step must act on.
type Change uint8

// The changes.
const (
	Same      Change = iota
	Reclassed        // only the classes of the manifolds changed
	Dirty            // their number did, or a sensor's overlap
	Parted           // the fat bounds no longer overlap
	Lapsed           // the same, of bodies' own convex colliders that have no manifold and do not touch
)

// Store holds all pairs.
type Store struct {
	// All and CachedPose are indexed by pair number. Whoever writes to either calls Note.
	All        []Pair
	CachedPose []kernel.CachedPose
	// Manifolds and Classes are indexed by row. A pair's are in rising order of LeafB, but for those
	// that members share.
	Manifolds []kernel.Manifold
	Classes   []graph.Class
	Children  Children
	// Of lists each body's pairs.
	Of adjacency.Lists
	// Active holds the pairs that have a moving body, by key, as of the last Merge. It may hold
	// removed pairs, whose Count is then 0, and from Unlist on, idle ones.
	Active []Entry

	index index
	// incoming holds the keys of the pairs due to enter Active, with their numbers as A.
	incoming []radix.Item
	// unused holds the free pair numbers.
	unused []int32
	free   freeRuns
	// retired pairs were removed, and become unused once Merge has dropped their entries. The unlisted
	// only leave the list. leaving has a bit for each pair number, which is set for both.
	retired, unlisted []int32
	leaving           []uint64

	pool    *tasks.Pool
	labels  *context.Context
	merge   merge
	lending lending
	batch   batch
	history history
	idle    *sieve.Sieve
}

// Init must come before any other call. labels points at the profiler labels of the moment, and
// bodies tells Unlist which pairs are idle.
func (s *Store) Init(pool *tasks.Pool, labels *context.Context, bodies *body.Table) {
	s.pool, s.labels = pool, labels
	s.lending.tickets, s.lending.unused = make([]tickets, pool.Workers()), make([]int32, 0, ticketsAtOnce*pool.Workers())
	s.merge.countTask, s.merge.copyTask = s.countBlock, s.copyBlock
	s.batch.fillTask, s.batch.emptyTask, s.batch.linkTask = s.fill, s.empty, s.linkPart
	s.idle = sieve.New(pool, labels, func(first, end int) (idle uint64) {
		entries, slots := s.Active[first:end], bodies.Slots
		for i := range entries {
			if e := &entries[i]; !slots[e.B].Moving && !slots[e.A].Moving {
				idle |= 1 << (i % 64)
			}
		}
		return idle
	})
}

func (s *Store) each(n int, task func(worker, index int)) { s.pool.ForLabelled(*s.labels, n, task) }

// Len returns the number of pairs.
func (s *Store) Len() int { return s.index.len() }

// Find returns the number of the pair of two colliders.
func (s *Store) Find(a, b int32) (int32, bool) { return s.index.of(a, b).Get(a, b) }

// Prefetch starts to fetch what a Find or an Add of two bodies will read.
func (s *Store) Prefetch(a, b int32) { s.index.of(a, b).Prefetch(a, b) }

// Reserve makes room for n pairs.
func (s *Store) Reserve(n int) {
	if n <= cap(s.All) {
		return
	}
	s.All = grow(s, s.All, n)
	n = cap(s.All)
	s.leaving = buffer.Extend(s.leaving, n/64+1)
	s.CachedPose = grow(s, s.CachedPose, n)
	s.Active, s.incoming = grow(s, s.Active, n), buffer.Reserve(s.incoming, n/8)
	s.unused, s.retired = buffer.Reserve(s.unused, n), buffer.Reserve(s.retired, n/4)
	s.unlisted = buffer.Reserve(s.unlisted, n/4)
	s.merge.into = buffer.Reserve(s.merge.into[:0], n)
	s.Of.Reserve(n)
	s.index.reserve(n)
	s.idle.Reserve(n)
	s.history.reserve(n)
	s.batch.ends = buffer.Reserve(s.batch.ends, min(n, batchLength))
}

// Add makes a pair that is not listed yet. describe is as for AddAll.
func (s *Store) Add(colliderA, colliderB int32, describe func(to *Pair, colliderA, colliderB int32)) int32 {
	id := s.claim()
	p := s.blank(id)
	if describe(p, colliderA, colliderB); p.Composite {
		s.Children.of = buffer.Extend(s.Children.of, cap(s.All))
	}
	s.Of.Add(id, p.A, p.B)
	s.index.of(colliderA, colliderB).Put(colliderA, colliderB, id)
	return id
}

// claim returns a free pair number.
func (s *Store) claim() (id int32) {
	if last := len(s.unused) - 1; last >= 0 {
		id, s.unused = s.unused[last], s.unused[:last]
		return id
	}
	id = int32(len(s.All))
	s.Reserve(len(s.All) + 1)
	s.All, s.CachedPose = append(s.All, Pair{}), s.CachedPose[:id+1]
	return id
}

func (s *Store) blank(id int32) *Pair {
	p := &s.All[id]
	s.Note(id)
	*p, s.CachedPose[id] = Pair{}, kernel.CachedPose{Budget: -1}
	return p
}

// Remove forgets a pair. If it is listed, its entry stays until the next Merge.
func (s *Store) Remove(id int32) {
	p := &s.All[id]
	s.Of.Remove(id, p.A, p.B)
	s.index.of(p.ColliderA, p.ColliderB).Delete(p.ColliderA, p.ColliderB)
	if p.Composite {
		s.Children.Clear(id)
	}
	s.Note(id)
	p.A, p.B, p.Count = -1, -1, 0
	s.freeRun(p)
	s.retire(id)
}

func (s *Store) retire(id int32) {
	s.leaving[id/64] |= 1 << (id % 64)
	s.retired, s.merge.doubtful = append(s.retired, id), s.merge.doubtful || s.HasIncoming()
}

// Live reports whether the number belongs to a pair.
func (p *Pair) Live() bool { return p.A >= 0 }

// Bears reports whether either body may rest on the other. A soft body touches without manifolds.
func (p *Pair) Bears() bool { return p.Count > 0 || p.Touching && !p.Sensor }

// IsAttached reports whether either collider is not its body's own.
func (p *Pair) IsAttached() bool { return p.ColliderA != p.A || p.ColliderB != p.B }

// Other returns the body at the pair's other end.
func (p *Pair) Other(body int32) int32 { return p.A + p.B - body }

// SensorBody returns which of a sensor pair's bodies is the sensor.
func (p *Pair) SensorBody() int32 {
	if p.SensorIsB {
		return p.B
	}
	return p.A
}

// SensorFirst returns the colliders, with the sensor first if there is one.
func (p *Pair) SensorFirst() (a, b int32) {
	if p.SensorIsB {
		return p.ColliderB, p.ColliderA
	}
	return p.ColliderA, p.ColliderB
}

// ManifoldsOf returns the manifolds that a pair has now.
func (s *Store) ManifoldsOf(p *Pair) []kernel.Manifold {
	return s.Manifolds[p.First : p.First+p.Count]
}

// ClassOf returns the cheapest class that can solve a manifold.
func ClassOf(m *kernel.Manifold) graph.Class {
	switch {
	case m.Material.Rolling > 0 || m.Belt != (geom.Vec3{}):
		return graph.General
	case m.Count > 2:
		return graph.Patch
	case m.Count == 2:
		return graph.Line
	}
	return graph.Point
}
