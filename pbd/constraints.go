package pbd

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/prefetch"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// Kernels write both ends of an edge, and no two workers may write one row. So every span has
// motions of its own for ends that are not dynamic: one at rest, one for unused lanes, and then
// one for each kinematic end.
const spareMotions = 2

// end is the rows of one of an edge's bodies.
type end struct {
	motion   *kernel.Motion
	pose     *kernel.Pose
	response *kernel.Response
}

func (s *span) batches() (first, end int) {
	return int(s.batch), int(s.batch) + buffer.Blocks(int(s.count), lanes)
}

func (r *run) edgesOf(s *span) []edge { return r.group.coloured[s.first : s.first+int32(s.count)] }

func (r *run) contactsOf(s *span) []kernel.ContactBatch {
	first, end := s.batches()
	return r.contactBatches[first:end]
}

func (r *run) jointsOf(s *span) []kernel.JointBatch {
	first, end := s.batches()
	return r.jointBatches[first:end]
}

// fixedEnd returns the rows of a body that is not dynamic. spare counts the span's motions in use.
func (r *run) fixedEnd(w *worker, s *span, slot int32, spare *int32) end {
	if slot == body.World {
		return end{&r.motions[s.spare], &w.origin, &w.infiniteMass}
	}
	c, row := r.graph.Bodies.At(slot)
	if r.graph.Bodies.Slots[slot].Kind == body.Static {
		return end{&r.motions[s.spare], &c.Pose[row], &w.infiniteMass}
	}
	v, h := &c.Velocity[row], r.tuning.Substep
	d := kernel.Displacement{Move: v.Linear.Scale(h), Turn: v.Angular.Scale(h)}
	motion := &r.motions[s.spare+*spare]
	*motion = kernel.Motion{Current: d, Committed: d}
	*spare++
	return end{motion, &c.Pose[row], &w.infiniteMass}
}

// side is where a batch and its links take the rows of one end of eight edges.
type side struct {
	motions   *[lanes]*kernel.Motion
	poses     *[lanes]*kernel.Pose
	responses *[lanes]*kernel.Response
}

func (r *run) prepare(w *worker, span int) {
	s := &r.group.spans[span]
	clear(r.motions[s.spare : s.spare+spareMotions])
	edges, spare := r.edgesOf(s), int32(spareMotions)
	if s.class.IsJoint() {
		batches := r.jointsOf(s)
		for i := range batches {
			prefetch.Row(&batches[i].MotionA)
			prefetch.Row(&batches[i].MotionB)
		}
		links := r.linkJoints(w, edges)
		for i := range batches {
			j, l := &batches[i], &links[i]
			r.linkEnds(w, s, edges[i*lanes:], &spare, side{&j.MotionA, &l.PoseA, &l.ResponseA}, side{&j.MotionB, &l.PoseB, &l.ResponseB})
		}
		r.jointKernels(s.class).prepare(batches, links, &r.tuning)
		return
	}
	batches := r.contactsOf(s)
	for i := range batches {
		prefetch.Row(&batches[i].MotionA)
		prefetch.Row(&batches[i].MotionB)
	}
	links := r.linkManifolds(w, edges)
	for i := range batches {
		c, l := &batches[i], &links[i]
		r.linkEnds(w, s, edges[i*lanes:], &spare, side{&c.MotionA, &l.PoseA, &l.ResponseA}, side{&c.MotionB, &l.PoseB, &l.ResponseB})
	}
	r.contacts[s.class].prepare(batches, links, &r.tuning)
}

// linkEnds points one batch at the bodies of the first eight edges.
func (r *run) linkEnds(w *worker, s *span, edges []edge, spare *int32, a, b side) {
	rows, poses := r.group.rows, r.graph.Bodies.Of[body.Awake].Pose
	motions, responses := r.motions[:len(rows)], r.responses[:len(rows)]
	edges = edges[:min(lanes, len(edges))]
	for lane := range edges {
		e := &edges[lane]
		if i := e.a; i >= 0 {
			a.motions[lane], a.poses[lane], a.responses[lane] = &motions[i], &poses[rows[i]], &responses[i]
		} else {
			a.set(lane, r.fixedEnd(w, s, r.graph.Edges[e.index].A, spare))
		}
		if i := e.b; i >= 0 {
			b.motions[lane], b.poses[lane], b.responses[lane] = &motions[i], &poses[rows[i]], &responses[i]
		} else {
			b.set(lane, r.fixedEnd(w, s, r.graph.Edges[e.index].B, spare))
		}
	}
	for lane := len(edges); lane < lanes; lane++ {
		unused := end{&r.motions[s.spare+1], &w.origin, &w.infiniteMass}
		a.set(lane, unused)
		b.set(lane, unused)
	}
}

func (s side) set(lane int, e end) {
	s.motions[lane], s.poses[lane], s.responses[lane] = e.motion, e.pose, e.response
}

func (r *run) linkManifolds(w *worker, edges []edge) []kernel.ContactLinks {
	for i := range buffer.Blocks(len(edges), lanes) {
		linkRows(&w.contactLinks[i].Manifold, r.graph.Manifolds, edges[i*lanes:], &w.padding.manifold)
	}
	return w.contactLinks[:]
}

func (r *run) linkJoints(w *worker, edges []edge) []kernel.JointLinks {
	for i := range buffer.Blocks(len(edges), lanes) {
		linkRows(&w.jointLinks[i].Joint, r.graph.Joints, edges[i*lanes:], &w.padding.joint)
	}
	return w.jointLinks[:]
}

// linkRows points lanes at the rows of the first eight edges.
func linkRows[T any](to *[lanes]*T, rows []T, edges []edge, padding *T) {
	for lane := range to {
		if lane < len(edges) {
			to[lane] = &rows[edges[lane].row]
		} else {
			to[lane] = padding
		}
	}
}

func (r *run) project(_ *worker, span int) {
	switch s := &r.group.spans[span]; {
	case s.class.IsJoint():
		r.jointKernels(s.class).project(r.jointsOf(s), &r.tuning)
	case r.group.level > 0:
		r.contacts[s.class].ease(r.contactsOf(s), &r.tuning)
	default:
		r.contacts[s.class].project(r.contactsOf(s), &r.tuning)
	}
}

func (r *run) relax(_ *worker, span int) {
	if s := &r.group.spans[span]; s.class.IsJoint() {
		r.jointKernels(s.class).relax(r.jointsOf(s), &r.tuning)
	} else {
		r.contacts[s.class].relax(r.contactsOf(s), &r.tuning)
	}
}

// relaxAndFinish stores a span's results while its batches are still in the cache.
func (r *run) relaxAndFinish(w *worker, span int) {
	r.relax(w, span)
	s := &r.group.spans[span]
	edges, outcomes := r.edgesOf(s), r.graph.Outcomes
	if s.class.IsJoint() {
		batches := r.jointsOf(s)
		r.jointKernels(s.class).finish(batches, r.linkJoints(w, edges), &r.tuning)
		for i, e := range edges {
			record(&outcomes[e.index], graph.Broken*bit(batches[i/lanes].Broken, i))
			r.graph.Report(e.index, e.row, s.class)
		}
		return
	}
	batches := r.contactsOf(s)
	r.contacts[s.class].finish(batches, r.linkManifolds(w, edges), &r.tuning)
	for b := range batches {
		batch := &batches[b]
		if batch.Changed|batch.Hit == 0 {
			continue
		}
		for i, e := range edges[b*lanes : min(len(edges), (b+1)*lanes)] {
			record(&outcomes[e.index], graph.Changed*bit(batch.Changed, i)|graph.Hit*bit(batch.Hit, i))
		}
	}
}

func bit(mask uint8, i int) graph.Outcome { return mask >> (i % lanes) & 1 }

// record writes only what is not zero already, so that workers seldom contend for a cache line.
func record(to *graph.Outcome, outcome graph.Outcome) {
	if outcome != 0 {
		*to = outcome
	}
}
