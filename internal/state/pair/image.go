package pair

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/prefetch"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/tasks"
)

// imageParts is how many tasks share a copy, which is bound by memory.
const imageParts = 16

// Image is a copy of a Store, without what can be made again: the index and the bodies' lists.
type Image struct {
	taken moment
	// runs tells where the manifolds of each of all are.
	runs     []run
	all      []Pair
	cached   []kernel.CachedPose
	active   []Entry
	incoming []radix.Item
	unused   []int32
	retired  []int32
	unlisted []int32
	classes  []graph.Class
	free     freeRuns
	// composites is the length of Children.of.
	composites int
	parts      [imageParts]imagePart

	// store is the one being copied, but for its pairs whose stamps are below since.
	// The tasks are bound once, since a method value allocates.
	store                    *Store
	since                    uint32
	captureTask, restoreTask func(worker, part int)
}

type run struct{ first, count int32 }

// imagePart belongs to a range of pair numbers.
type imagePart struct {
	// manifolds holds only those in use.
	manifolds []kernel.Manifold
	children  childrenImage
	// replaced holds the numbers that a restore has given other bodies, with the bodies they had.
	replaced []ends
}

func share(n, part int) (first, end int) { return n * part / imageParts, n * (part + 1) / imageParts }

func copyShare[T any](to, from []T, part int) {
	first, end := share(len(from), part)
	copy(to[first:end], from[first:end])
}

// Capture copies the store.
func (s *Store) Capture(to *Image, pool *tasks.Pool) {
	if to.captureTask == nil {
		to.captureTask, to.restoreTask = to.capturePart, to.restorePart
	}
	n := len(s.All)
	if to.since = s.history.open(to.taken, cap(s.All)); n > min(cap(to.all), cap(to.cached), cap(to.runs)) {
		to.since = 0 // growing loses what they hold
	}
	to.all, to.cached, to.runs = buffer.Resize(to.all, n), buffer.Resize(to.cached, n), buffer.Resize(to.runs, n)
	to.taken = s.history.tick()
	to.active, to.composites = buffer.Resize(to.active, len(s.Active)), len(s.Children.of)
	buffer.Copy(&to.incoming, s.incoming)
	buffer.Copy(&to.unused, s.unused)
	buffer.Copy(&to.classes, s.Classes)
	to.free.copy(&s.free)
	buffer.Copy(&to.retired, s.retired)
	buffer.Copy(&to.unlisted, s.unlisted)
	to.store = s
	pool.For(imageParts, to.captureTask)
	to.store = nil
}

// eachChanged visits the stretches of pairs in a range whose stamps are not below m.since.
func (m *Image) eachChanged(first, end int, visit func(first, end int)) {
	stamps, since := m.store.history.stamps[:end], m.since
	for id := first; id < end; id++ {
		if stamps[id] >= since {
			for first = id; id < end && stamps[id] >= since; {
				id++
			}
			visit(first, id)
		}
	}
}

// eachRun visits the manifolds of a range of pairs. They lie anywhere, so they are fetched ahead.
func (m *Image) eachRun(first, end int, visit func([]kernel.Manifold)) {
	const lead = 4
	var bearing [256]run
	rows := m.store.Manifolds
	for runs := range slices.Chunk(m.runs[first:end], len(bearing)) {
		n := 0
		for _, r := range runs {
			bearing[uint8(n)] = r
			n += int(min(r.count, 1))
		}
		for i := -lead; i < n; i++ {
			if i+lead < n {
				prefetch.Row(&rows[bearing[i+lead].first])
			}
			if i >= 0 {
				visit(rows[bearing[i].first:][:bearing[i].count])
			}
		}
	}
}

func (m *Image) capturePart(_, part int) {
	s, manifolds := m.store, m.parts[part].manifolds[:0]
	first, end := share(len(s.All), part)
	m.eachChanged(first, end, func(first, end int) {
		copy(m.all[first:], s.All[first:end])
		copy(m.cached[first:], s.CachedPose[first:end])
		for id := first; id < end; id++ {
			m.runs[id] = run{s.All[id].First, s.All[id].Count}
		}
	})
	m.eachRun(first, end, func(run []kernel.Manifold) { manifolds = append(manifolds, run...) })
	m.parts[part].manifolds = manifolds
	s.Children.capture(&m.parts[part].children, first, end)
	copyShare(m.active, s.Active, part)
}

// Restore makes the store what it was.
func (s *Store) Restore(from *Image, pool *tasks.Pool) {
	n := len(from.all)
	s.Reserve(n)
	from.since = s.history.open(from.taken, cap(s.All))
	for id := n; id < len(s.All); id++ {
		s.relink(endsOf(id, &s.All[id]), false)
		if s.All[id].Composite {
			s.Children.Clear(int32(id))
		}
	}
	s.link(false)
	for len(s.All) < n {
		s.Note(int32(len(s.All)))
		s.All = append(s.All, Pair{A: -1, B: -1})
	}
	s.All, s.CachedPose = s.All[:n], buffer.Resize(s.CachedPose, n)
	s.Active = buffer.Resize(s.Active, len(from.active))
	s.ReserveRows(len(from.classes))
	s.setRows(len(from.classes))
	s.Children.of = buffer.Extend(s.Children.of, from.composites)
	from.store = s
	pool.For(imageParts, from.restoreTask)
	from.store = nil

	for part := range from.parts {
		for _, old := range from.parts[part].replaced {
			s.relink(old, false)
		}
	}
	s.link(false)
	for part := range from.parts {
		for _, old := range from.parts[part].replaced {
			s.relink(endsOf(int(old.id), &s.All[old.id]), true)
		}
	}
	s.link(true)
	buffer.Copy(&s.incoming, from.incoming)
	buffer.Copy(&s.unused, from.unused)
	buffer.Copy(&s.Classes, from.classes)
	s.free.copy(&from.free)
	buffer.Copy(&s.retired, from.retired)
	buffer.Copy(&s.unlisted, from.unlisted)
	s.merge.doubtful = true
	clear(s.leaving)
	for _, ids := range [...][]int32{s.retired, s.unlisted} {
		for _, id := range ids {
			s.leaving[id/64] |= 1 << (id % 64)
		}
	}
}

// relink has a pair linked or unlinked by the next link, unless its number is free.
func (s *Store) relink(e ends, adding bool) {
	if e.a < 0 {
		return
	}
	s.Of.Include(max(e.a, e.b))
	if s.batch.ends = append(s.batch.ends, e); len(s.batch.ends) == batchLength {
		s.link(adding)
	}
}

func (m *Image) restorePart(_, part int) {
	s, manifolds, replaced := m.store, m.parts[part].manifolds, m.parts[part].replaced[:0]
	first, end := share(len(m.all), part)
	m.eachChanged(first, end, func(first, end int) {
		for id := first; id < end; id++ {
			p, saved := &s.All[id], &m.all[id]
			if (p.A^saved.A)|(p.B^saved.B)|(p.ColliderA^saved.ColliderA)|(p.ColliderB^saved.ColliderB) != 0 {
				replaced = append(replaced, endsOf(id, p))
			}
			s.history.stamps[id] = s.history.clock
		}
		copy(s.All[first:], m.all[first:end])
		copy(s.CachedPose[first:], m.cached[first:end])
	})
	m.eachRun(first, end, func(run []kernel.Manifold) { manifolds = manifolds[copy(run, manifolds):] })
	m.parts[part].replaced = replaced
	s.Children.restore(m.parts[part].children, first, end)
	copyShare(s.Active, m.active, part)
}
